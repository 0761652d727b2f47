#include <algorithm>
#include <vector>

#include "fzt/reduce/packed_internal.h"

namespace fzt::reducer {
namespace {

/// `values` bytes from `first` on, each its own number; or else one byte, and a number of `width` bytes.
struct HeadForm {
  unsigned first;
  Head::Kind kind;
  unsigned width;
  unsigned values = 1;
};

std::vector<HeadForm> cbor_forms() {
  std::vector<HeadForm> forms;
  unsigned major = 0;
  for (const Head::Kind kind :
       {Head::atom, Head::atom, Head::blob, Head::text, Head::list, Head::map, Head::tag, Head::atom}) {
    forms.push_back({major, kind, 0, 24});
    for (unsigned power = 0; power < 4; ++power) forms.push_back({major + 24 + power, kind, 1U << power});
    if (kind != Head::atom && kind != Head::tag) forms.push_back({major + 31, Head::open, 0});
    major += 32;
  }
  forms.push_back({0xff, Head::stop, 0});
  return forms;
}

std::vector<HeadForm> message_pack_forms() {
  std::vector<HeadForm> forms = {
      {0, Head::atom, 0, 128}, {0x80, Head::map, 0, 16}, {0x90, Head::list, 0, 16}, {0xa0, Head::text, 0, 32},
      {0xc0, Head::atom, 0},   {0xc2, Head::atom, 0, 2}, {0xe0, Head::atom, 0, 32}};
  unsigned next = 0xc4;
  const auto add = [&](Head::Kind kind, std::initializer_list<unsigned> widths) {
    for (const unsigned width : widths) forms.push_back({next++, kind, width});
  };
  add(Head::blob, {1, 2, 4});
  add(Head::extension, {1, 2, 4});
  add(Head::atom, {4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17});
  add(Head::text, {1, 2, 4});
  add(Head::list, {2, 4});
  add(Head::map, {2, 4});
  return forms;
}

/// The narrower of two forms of a kind comes first.
const std::vector<HeadForm>& forms_of(Notation notation) {
  static const std::vector<HeadForm> cbor = cbor_forms();
  static const std::vector<HeadForm> message_pack = message_pack_forms();
  return notation.coding == Notation::cbor ? cbor : message_pack;
}

const HeadForm* form_of(char byte, Notation notation) {
  const std::vector<HeadForm>& forms = forms_of(notation);
  const auto found = std::ranges::find_if(forms, [&](const HeadForm& form) {
    return static_cast<std::uint8_t>(byte) - form.first < form.values;
  });
  return found == forms.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Head> read_head(ByteView bytes, Span within, Notation notation) {
  const HeadForm* form = within.begin < within.end ? form_of(bytes[within.begin], notation) : nullptr;
  if (form == nullptr || form->width >= within.size()) return std::nullopt;
  const std::uint64_t value =
      form->width == 0 ? static_cast<std::uint8_t>(bytes[within.begin]) - form->first
                       : load_uint(bytes.substr(within.begin + 1, std::min(form->width, 8U)), ByteOrder::big);
  return Head{form->kind, {notation, {within.begin, within.begin + 1 + form->width}, value}};
}

std::optional<Bytes> rewrite_head(char first, Notation notation, std::uint64_t value) {
  const HeadForm* old = form_of(first, notation);
  if (old == nullptr) return std::nullopt;
  for (const HeadForm& form : forms_of(notation)) {
    if (form.kind != old->kind) continue;
    if (form.width == 0 && value < form.values) return Bytes(1, static_cast<char>(form.first + value));
    if (form.width >= 8 || (form.width > 0 && value >> (8 * form.width) == 0))
      return static_cast<char>(form.first) + store_uint(value, form.width, ByteOrder::big);
  }
  return std::nullopt;
}

}  // namespace fzt::reducer
