#include <algorithm>
#include <utility>

#include "fzt/reduce/checksum_internal.h"
#include "fzt/reduce/field_internal.h"

namespace fzt::reducer {
namespace {

/// The items of a count that lie wholly inside a cut.
std::size_t items_cut(const Field& count, const Edit& settled) {
  std::size_t items = 0;
  for (const Splice& splice : settled) {
    const auto edges = std::ranges::upper_bound(count.edges, splice.span.end) -
                       std::ranges::lower_bound(count.edges, splice.span.begin);
    if (splice.with.empty() && edges > 1) items += edges - 1;
  }
  return items;
}

/// Works out the splices that make lengths and counts agree with an edit.
class Mender {
 public:
  /// A field that outlives the edit, as it will be, but still at its old position.
  struct Survivor {
    const Field* field;
    std::uint64_t value;
    std::size_t width, covered, padding;
  };

  Mender(ByteView bytes, const Edit& settled) : bytes_(bytes), edit_(settled), shift_(settled) {}

  /// False if the field cannot hold its new value.
  bool mend(const Field& field) {
    if (shift_.touches(field.number.at)) return true;
    Survivor now{&field, field.number.value, field.number.at.size(), new_size(field.covers), field.padding};
    const auto growth = static_cast<std::int64_t>(now.covered - field.covers.size());
    const auto unit = static_cast<std::int64_t>(field.unit);
    std::int64_t change = 0;
    if (field.kind == Field::count) change = -static_cast<std::int64_t>(items_cut(field, edit_));
    if (field.kind == Field::length) {
      if (growth % unit != 0) return false;
      change = growth / unit;
    }
    if (change != 0) {
      if (std::cmp_greater(-change, now.value)) return false;
      now.value += change;
      std::optional<Bytes> written = rewrite_number(bytes_, field.number, now.value);
      if (!written) return false;
      now.width = written->size();
      repairs.push_back({field.number.at, std::move(*written)});
      if (field.align > 1) now.padding = pad(field, growth);
    }
    survivors.push_back(now);
    return true;
  }

  Edit repairs;
  std::vector<Survivor> survivors;

 private:
  std::size_t new_size(Span span) const {
    std::size_t size = shift_.new_size(span);
    for (const Splice& repair : repairs) {
      if (span.contains(repair.span) && repair.span.end > span.begin) {
        size += repair.with.size() - repair.span.size();
      }
    }
    return size;
  }

  std::size_t pad(const Field& field, std::int64_t growth) {
    const Span old{field.covers.end, field.covers.end + field.padding};
    if (shift_.touches(old)) return 0;
    const std::size_t padding = (field.padding - growth) % field.align;
    repairs.push_back({old, Bytes(padding, '\0')});
    return padding;
  }

  ByteView bytes_;
  const Edit& edit_;
  Shift shift_;
};

Field moved_field(const Mender::Survivor& now, const Shift& shift, std::size_t total) {
  Field field = *now.field;
  const std::size_t at = shift.moved(field.number.at.begin);
  const std::size_t begin = shift.moved(field.covers.begin);
  field.number.at = {at, at + now.width};
  field.number.value = now.value;
  field.covers = {begin, std::min(begin + now.covered, total)};
  field.padding = std::min(now.padding, total - field.covers.end);
  for (std::size_t& edge : field.edges) edge = shift.moved(edge);
  field.edges.erase(std::unique(field.edges.begin(), field.edges.end()), field.edges.end());
  return field;
}

}  // namespace

void add_field(Fields& fields, Field field) {
  const auto clashes = [&](const Field& other) { return other.number.at.overlaps(field.number.at); };
  const auto standing = [](const Field& of) { return of.certain ? 2 : of.is_checksum() ? 1 : 0; };
  const auto prevails = [&](const Field& other) {
    return clashes(other) && standing(other) > standing(field);
  };
  if (std::ranges::any_of(fields, prevails)) return;
  std::erase_if(fields, clashes);
  const auto rank = [](const Field& of) { return std::pair(of.is_checksum(), of.covers.size()); };
  const auto place = std::ranges::upper_bound(fields, rank(field), {}, rank);
  fields.insert(place, std::move(field));
}

std::optional<Bytes> repaired(ByteView bytes, const Edit& settled, const Fields& fields, Fields* carried) {
  if (fields.empty()) return edited(bytes, settled);
  Mender mender(bytes, settled);
  for (const Field& field : fields) {
    if (!mender.mend(field)) return std::nullopt;
  }
  const Edit whole = combine(settled, std::move(mender.repairs));
  Bytes result = edited(bytes, whole);
  const Shift shift(whole);
  for (const Mender::Survivor& survivor : mender.survivors) {
    if (carried == nullptr && !survivor.field->is_checksum()) continue;
    Field field = moved_field(survivor, shift, result.size());
    if (field.is_checksum()) write_checksum(result, field);
    if (carried != nullptr) carried->push_back(std::move(field));
  }
  return result;
}

}  // namespace fzt::reducer
