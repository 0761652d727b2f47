#include <algorithm>
#include <set>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// Every number that is small enough to count the bytes after it. Of two that overlap, the smaller stays.
std::vector<Number> lengths_in(ByteView bytes, Notation notation) {
  constexpr std::size_t most = 1024;
  std::vector<Number> lengths;
  for (std::size_t at = 0; at < bytes.size() && lengths.size() < most; ++at) {
    const std::optional<Number> number = read_number(bytes, {at, bytes.size()}, notation);
    if (!number || number->value == 0 || number->value > bytes.size() - at) continue;
    if (lengths.empty() || !lengths.back().at.overlaps(number->at)) {
      lengths.push_back(*number);
    } else if (number->value < lengths.back().value) {
      lengths.back() = *number;
    }
  }
  return lengths;
}

/// Takes all the numbers for lengths at once. Those that are not mostly turn out to be values, which bear a
/// change.
class NestingReducer {
 public:
  NestingReducer(Draft& draft, const std::vector<Number>& lengths) : draft_(draft), lengths_(lengths) {}

  /// `inclusive`: the lengths that hold others count themselves.
  void run(bool inclusive) {
    Knowledge& knowledge = draft_.knowledge();
    const Fields before = knowledge.fields;
    for (const Number& length : lengths_) {
      add_field(knowledge.fields, {Field::length, length, {length.at.end, end_of(length, inclusive)}});
      edges_.insert({length.at.end, end_of(length, false), end_of(length, true)});
    }
    draft_.set_patience(100);
    for (std::size_t index = 0; index < lengths_.size() && draft_.patience() > 0; ++index) {
      const Number& length = lengths_[index];
      if (draft_.intact(length.at) && !drop(length) && !empty(length)) hoist_into(index, inclusive);
    }
    if (draft_.accepted() == 0) {
      knowledge.fields = before;
    } else {
      knowledge.doubtful = true;
    }
  }

 private:
  /// A length may count itself.
  std::size_t end_of(const Number& length, bool inclusive) const {
    return std::clamp((inclusive ? length.at.begin : length.at.end) + length.value, length.at.end,
                      draft_.bytes().size());
  }

  /// The header that holds a length is not understood, but it starts where something else ends.
  bool drop(const Number& length) {
    constexpr std::size_t most_starts = 5;
    std::vector<Edit> edits;
    auto start = edges_.upper_bound(length.at.begin);
    for (std::size_t tried = 0; tried < most_starts && start != edges_.begin(); ++tried) {
      --start;
      for (const bool inclusive : {false, true}) edits.push_back(cut({*start, end_of(length, inclusive)}));
    }
    return draft_.first(edits).has_value();
  }

  /// All but a terminator, if that must stay.
  bool empty(const Number& length) {
    return draft_
        .first(4,
               [&](std::size_t index) -> std::optional<Proposal> {
                 const Span payload{length.at.end, end_of(length, index % 2 != 0)};
                 if (payload.size() <= index / 2) return std::nullopt;
                 return Proposal(cut({payload.begin, payload.end - index / 2}),
                                 {{Field::length, length, payload}});
               })
        .has_value();
  }

  void hoist_into(std::size_t index, bool inclusive) {
    const Span whole{lengths_[index].at.begin, end_of(lengths_[index], inclusive)};
    std::vector<Span> parts;
    for (std::size_t inner = index + 1; inner < lengths_.size(); ++inner) {
      const Span part{lengths_[inner].at.begin, end_of(lengths_[inner], inclusive)};
      if (whole.contains(part) && draft_.intact(part)) parts.push_back(part);
    }
    hoist(draft_, whole, parts);
  }

  Draft& draft_;
  const std::vector<Number>& lengths_;
  /// Where a length, or what it counts, may end.
  std::set<std::size_t> edges_;
};

}  // namespace

void reduce_nested_lengths(Draft& draft) {
  // A short input is cheap for the passes that try every position.
  if (draft.bytes().size() <= 64 || is_all_text(draft.bytes())) return;
  for (const Notation notation :
       {Notation{Notation::little, 4}, {Notation::big, 4}, {Notation::little, 2}, {Notation::big, 2}}) {
    const std::vector<Number> lengths = lengths_in(draft.bytes(), notation);
    const Fields& known = draft.knowledge().fields;
    const auto is_known = [&](const Number& length) {
      return std::ranges::any_of(known, [&](const Field& field) { return field.number.at == length.at; });
    };
    const bool explained =
        !draft.knowledge().doubtful && 2 * std::ranges::count_if(lengths, is_known) >= std::ssize(lengths);
    if (explained && !lengths.empty()) return;
    if (lengths.size() < 2) continue;
    const bool first_counts_itself = lengths[0].at.end + lengths[0].value > draft.bytes().size();
    for (const bool inclusive : {first_counts_itself, !first_counts_itself}) {
      NestingReducer(draft, lengths).run(inclusive);
      if (draft.accepted() > 0) return;
    }
  }
}

}  // namespace fzt::reducer
