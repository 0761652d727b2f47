#include "fzt/reduce/framing_internal.h"

namespace fzt::reducer {
namespace {

std::optional<Record> read_unsized(ByteView bytes, Span within, std::size_t tag_end, Shape shape) {
  std::size_t end = tag_end;
  if (shape == Shape::varint) {
    const std::optional<Number> value = read_number(bytes, {tag_end, within.end}, {Notation::varint});
    if (!value) return std::nullopt;
    end = value->at.end;
  } else if (shape >= Shape::fixed1) {
    end += std::size_t{1} << (static_cast<int>(shape) - static_cast<int>(Shape::fixed1));
  }
  if (shape == Shape::unknown || end > within.end) return std::nullopt;
  return Record{{within.begin, end}, {.at = {tag_end, tag_end}}, {tag_end, end}};
}

}  // namespace

std::optional<Record> read_record(ByteView bytes, Span within, const Framing& framing) {
  std::size_t tag_end = within.begin + framing.lead;
  if (framing.shape_bits != 0) {
    // A tag that holds its shape in a few bits holds a number in the rest, which may take more bytes.
    const Notation notation = framing.shape_bits == 0xff ? kNotations[0] : Notation{Notation::varint};
    const std::optional<Number> tag = read_number(bytes, within, notation);
    if (!tag || tag->at.size() > 3) return std::nullopt;
    tag_end = tag->at.end;
    const Shape shape = framing.shapes[tag->value & framing.shape_bits];
    if (shape != Shape::sized) return read_unsized(bytes, within, tag_end, shape);
  }
  const std::optional<Number> length = read_number(bytes, {tag_end, within.end}, framing.notation);
  if (!length || length->value > within.size()) return std::nullopt;
  const std::size_t end = length->at.end + length->value + framing.extra;
  const std::size_t padding =
      -(framing.aligns_record ? end - within.begin : length->value) & (framing.align - 1);
  if (end < length->at.end || end > within.end || end + padding > within.end) return std::nullopt;
  return Record{{within.begin, end + padding}, *length, {length->at.end, end}};
}

Field length_field(const Record& record, const Framing& framing) {
  return {.number = record.length,
          .covers = record.body,
          .align = framing.align,
          .padding = framing.align > 1 ? record.whole.end - record.body.end : 0};
}

}  // namespace fzt::reducer
