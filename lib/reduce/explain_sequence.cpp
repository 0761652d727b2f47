#include <algorithm>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/experiment_internal.h"
#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

using ByteSet = std::bitset<256>;

/// While no more bytes than this matter, each gets the full set of probes.
constexpr std::size_t kFewBytes = 256;
/// So many ranges are tried with all 256 values; later ones list only the probes that reproduced.
constexpr std::size_t kExactRanges = 12;
/// One byte of each common class.
constexpr ByteView kClassProbes{"\0\n 0Aa\x80\xff", 8};

std::string measure_name(const Field& field) {
  if (field.is_checksum()) return std::string(field.sum->name);
  return field.kind == Field::count || field.unit > 1 ? "count" : "length";
}

/// Text has a few bytes that end a string or a name; that aside, anything goes.
bool is_free_text(const ByteSet& allowed) {
  std::size_t refused = 0;
  for (char byte = ' '; byte <= '~'; ++byte) {
    if (allowed[byte]) continue;
    if (is_word(byte)) return false;
    ++refused;
  }
  return refused <= 8;
}

class SequenceExplainer {
 public:
  explicit SequenceExplainer(Experiment& experiment)
      : experiment_(experiment),
        bytes_(experiment.bytes()),
        is_text_(is_mostly_text(bytes_)),
        matters_(bytes_.size()) {}

  ArgumentCondition run() {
    fields_ = confirm_checksums(experiment_);
    find_what_matters();
    confirm_lengths(experiment_, matters_, fields_);
    ArgumentCondition condition{
        .value = experiment_.value(), .spans = divide(), .open_at_end = is_open_at(bytes_.size())};
    std::size_t ranges = 0;
    for (SpanCondition& span : condition.spans) {
      if (span.role == Role::range && ++ranges <= kExactRanges) find_allowed(span);
    }
    join_equal_neighbours(condition.spans);
    for (SpanCondition& span : condition.spans) {
      if (span.role == Role::free) span.needed = needed_of(span.span);
    }
    return condition;
  }

 private:
  /// Overwrites a span, except for its checksums, which are repaired.
  template <class Change>
  Edit overwrite(Span span, const Change& changed) const {
    Edit edit{{span}};
    std::vector<Span> checksums;
    for (const Field& field : fields_) {
      if (field.is_checksum() && field.number.at.overlaps(span)) checksums.push_back(field.number.at);
    }
    std::ranges::sort(checksums, {}, &Span::begin);
    for (const Span checksum : checksums) {
      edit.back().span.end = std::max(checksum.begin, edit.back().span.begin);
      edit.push_back({{std::min(checksum.end, span.end), span.end}});
    }
    for (Splice& splice : edit) {
      splice.with = splice.span.of(bytes_);
      for (char& byte : splice.with) byte = static_cast<char>(changed(byte));
    }
    return edit;
  }

  Edit fill(Span span, int value) const {
    return overwrite(span, [&](char) { return value; });
  }

  /// Halves blocks until each survives every kind of overwriting, or is a single byte that does not.
  void find_what_matters() {
    using Change = int (*)(char);
    const Change changes[] = {[](char byte) { return ~byte; }, [](char) { return 0; },
                              [](char) { return 0xff; }, [](char byte) { return byte ^ 0x21; }};
    std::vector<Span> blocks;
    if (!bytes_.empty()) blocks.push_back({0, bytes_.size()});
    while (!blocks.empty()) {
      std::vector<Span> halves;
      for (const Change change : changes) {
        const std::vector<bool> survives = experiment_.each(
            blocks.size(), fields_, [&](std::size_t index) { return overwrite(blocks[index], change); });
        std::vector<Span> left;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
          const auto [begin, end] = blocks[i];
          if (survives[i]) {
            left.push_back(blocks[i]);
          } else if (end - begin == 1) {
            matters_[begin] = true;
          } else {
            halves.insert(halves.end(), {{begin, (begin + end) / 2}, {(begin + end) / 2, end}});
          }
        }
        blocks = std::move(left);
      }
      blocks = std::move(halves);
    }
  }

  /// The values of one byte that reproduce, out of a few telling ones.
  ByteSet probe(std::size_t at, bool thoroughly) {
    const auto value = static_cast<std::uint8_t>(bytes_[at]);
    std::vector<int> probes{(value + 1) & 0xff, (value - 1) & 0xff};
    if (thoroughly) {
      for (const char byte : kClassProbes) probes.push_back(static_cast<std::uint8_t>(byte));
      for (const int bit : {0x02, 0x04, 0x20, 0x80}) probes.push_back(value ^ bit);
    }
    std::erase(probes, value);
    const std::vector<bool> reproduces = experiment_.each(probes.size(), fields_, [&](std::size_t index) {
      return fill({at, at + 1}, probes[index]);
    });
    ByteSet allowed;
    allowed[value] = true;
    for (std::size_t i = 0; i < probes.size(); ++i) allowed[probes[i]] = reproduces[i];
    return allowed;
  }

  bool is_open_at(std::size_t at) {
    // Text may take letters where it takes nothing else.
    return experiment_.reproduces({insertion(at, "x")}, fields_) &&
           experiment_.reproduces({insertion(at, is_text_ ? "other" : "\x93\x01other")}, fields_);
  }

  /// Gives each byte a role, and joins neighbours that are alike.
  std::vector<SpanCondition> divide() {
    const bool few = static_cast<std::size_t>(std::ranges::count(matters_, true)) <= kFewBytes;
    Fields by_place = fields_;
    std::ranges::sort(by_place, std::greater{}, [](const Field& field) { return field.number.at.begin; });
    std::vector<SpanCondition> spans;
    for (std::size_t at = 0; at < bytes_.size(); at = spans.back().span.end) {
      SpanCondition next{.span = {at, at + 1}};
      if (!by_place.empty() && by_place.back().number.at.begin == at) {
        const Field& field = by_place.back();
        next = {.span = field.number.at,
                .role = Role::length,
                .measure = measure_name(field),
                .measured = field.covers};
        by_place.pop_back();
      } else if (matters_[at]) {
        next.allowed = probe(at, few);
        next.role = next.allowed.count() > 1 ? Role::range : Role::fixed;
        next.open_before = few && next.role == Role::fixed && is_open_at(at);
      } else {
        next.role = Role::free;
        next.allowed.set();
        const std::size_t limit = by_place.empty() ? bytes_.size() : by_place.back().number.at.begin;
        while (next.span.end < limit && !matters_[next.span.end]) ++next.span.end;
      }
      if (!spans.empty() && continues(spans.back(), next)) {
        spans.back().span.end = next.span.end;
        spans.back().allowed |= next.allowed;
      } else {
        spans.push_back(std::move(next));
      }
    }
    return spans;
  }

  /// Ranges are joined where they take the same broad classes, as the bytes of a name or a string do.
  static bool continues(const SpanCondition& last, const SpanCondition& next) {
    if (last.role != next.role || next.open_before) return false;
    if (last.role != Role::range) return last.role == Role::fixed;
    const auto agrees = [&](std::uint8_t byte) { return last.allowed[byte] == next.allowed[byte]; };
    return std::ranges::all_of(kClassProbes, agrees) && (next.allowed['0'] || next.allowed['a']);
  }

  /// Tries every value in all of a span's bytes at once.
  void find_allowed(SpanCondition& span) {
    const std::vector<bool> reproduces = experiment_.each(
        256, fields_, [&](std::size_t value) { return fill(span.span, static_cast<int>(value)); });
    // Bytes that depend on each other may refuse even their own values, if all get the same one.
    for (std::size_t value = 0; value < 256; ++value) span.allowed[value] = reproduces[value];
    for (const char byte : span.span.of(bytes_)) span.allowed[static_cast<std::uint8_t>(byte)] = true;
    if (is_text_ && is_free_text(span.allowed)) span.role = Role::free;
  }

  static void join_equal_neighbours(std::vector<SpanCondition>& spans) {
    std::vector<SpanCondition> joined;
    for (SpanCondition& span : spans) {
      const bool loose = span.role == Role::range || span.role == Role::free;
      if (loose && !joined.empty() && joined.back().role == span.role &&
          joined.back().allowed == span.allowed) {
        joined.back().span.end = span.span.end;
      } else {
        joined.push_back(std::move(span));
      }
    }
    spans = std::move(joined);
  }

  std::size_t needed_of(Span span) {
    const auto first_of = [&](const std::vector<std::uint64_t>& amounts) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < amounts.size(); ++i) {
        if (experiment_.reproduces(cut({span.end - amounts[i], span.end}), fields_)) return i;
      }
      return std::nullopt;
    };
    return span.size() - furthest(span.size(), first_of);
  }

  Experiment& experiment_;
  ByteView bytes_;
  bool is_text_;
  Fields fields_;
  /// For each byte, whether some change to it loses the bug.
  std::vector<bool> matters_;
};

}  // namespace

ArgumentCondition explain_sequence(Experiment& experiment) { return SequenceExplainer(experiment).run(); }

}  // namespace fzt::reducer
