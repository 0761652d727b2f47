#include <algorithm>
#include <set>
#include <utility>

#include "fzt/reduce/checksum_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/reading_internal.h"
#include "fzt/reduce/search_internal.h"
#include "fzt/reduce/sum_rule_internal.h"

namespace fzt::reducer {
namespace {

/// Works down from the whole input. A region is read only once its record has proved to be needed.
class RecordReducer {
 public:
  RecordReducer(Draft& draft, Effort effort)
      : draft_(draft), fields_(draft.knowledge().fields), noise_(draft.bytes()), effort_(effort) {}

  void run() {
    const Fields inherited = fields_;
    explore(adopt_checksums(draft_.all(), draft_.all()), 0);
    for (const Field& field : inherited) {
      const bool unread = field.kind == Field::length && !visited_.contains(field.number.low_byte());
      if (unread && draft_.intact(field.covers)) explore(field.covers, 1);
    }
  }

 private:
  static constexpr int kDeepest = 48;

  /// Looks for checksums of `whole`, and returns what they leave of `body`.
  Span adopt_checksums(Span whole, Span body) {
    if (const auto checksum = sum_rule_ ? sum_rule_->field_in(draft_.bytes(), whole) : std::nullopt) {
      add_field(fields_, *checksum);
      return without_trailing_checksum(body, {*checksum});
    }
    // A format that sums its records shows that soon.
    if (checksums_ == 0 && ++checksum_searches_ > 12) return body;
    const Fields checksums = checksums_around(draft_.bytes(), whole);
    for (const Field& checksum : checksums) add_field(fields_, checksum);
    checksums_ += checksums.size();
    return without_trailing_checksum(body, checksums);
  }

  /// Tries the readings of a region until one leads to a smaller input.
  bool explore(Span region, int depth) {
    if (region.size() < 2 || depth > kDeepest || draft_.patience() == 0) return false;
    std::vector<Reading> readings = find_readings(noise_, region, draft_.knowledge().framings, effort_);
    // A doubtful guess inside a doubtful guess is not worth the runs.
    const std::size_t most = unproven_ > 0 ? 2 : effort_ == Effort::quick ? 4 : 8;
    readings.resize(std::min(readings.size(), most));
    for (const Reading& reading : readings) {
      if (!try_reading(reading, depth)) continue;
      const Span chain = reading.chain->span();
      explore({chain.end, region.end}, depth + 1);
      // A header is a region too, but one that holds a measure of this chain has been read.
      if (reading.measures.empty() && chain.begin - region.begin > 8)
        explore({region.begin, chain.begin}, depth + 1);
      return true;
    }
    return false;
  }

  bool try_reading(const Reading& reading, int depth) {
    const Knowledge before = draft_.knowledge();
    const std::size_t accepted = draft_.accepted();
    const std::size_t checksums = checksums_;
    const std::size_t patience = draft_.patience();
    const std::size_t allowance =
        std::min<std::size_t>(patience, std::clamp(reading.evidence / bits(1), 0, 40) * 2 + 24);
    draft_.set_patience(allowance);
    for (const Field& measure : reading.measures) suppose(measure);
    const bool familiar = !reading.chain->scattered && learn(reading.chain->framing);
    reduce_chain(reading, depth);
    if (draft_.accepted() > accepted) {
      if (effort_ == Effort::thorough || (!familiar && reading.evidence < bits(30)))
        draft_.knowledge().doubtful = true;
      return true;
    }
    draft_.set_patience(patience - (allowance - draft_.patience()));
    // A record with a good checksum is real, even if none of it can go.
    if (checksums_ == checksums) {
      draft_.knowledge() = before;
    } else {
      std::erase_if(fields_, [&](const Field& field) {
        return field.number.at.end <= reading.chain->span().begin && !field.is_checksum();
      });
      for (const Field& field : before.fields) add_field(fields_, field);
    }
    return false;
  }

  /// A length that is known to reach the end is not narrowed.
  void suppose(const Field& field) {
    const auto is_wider = [&](const Field& known) {
      return known.number.at == field.number.at && known.kind == Field::length &&
             known.covers.end == draft_.bytes().size() && field.covers.end + field.padding < known.covers.end;
    };
    if (field.kind != Field::length || std::ranges::none_of(fields_, is_wider)) add_field(fields_, field);
  }

  /// Returns whether it was known already.
  bool learn(const Framing& framing) {
    constexpr std::size_t most_framings = 4;
    std::vector<Framing>& known = draft_.knowledge().framings;
    const bool familiar =
        0 < std::erase_if(known, [&](const Framing& other) { return other.same_layout(framing); });
    known.insert(known.begin(), framing);
    known.resize(std::min(known.size(), most_framings));
    return familiar;
  }

  void reduce_chain(const Reading& reading, int depth) {
    const Chain& chain = *reading.chain;
    const std::size_t per_item = reading.records_per_item;
    const std::size_t accepted = draft_.accepted();
    const auto drop = [&](Span items) {
      return cut({chain.records[items.begin * per_item].whole.begin,
                  chain.records[items.end * per_item - 1].whole.end});
    };
    std::vector<Record> needed;
    for (const Span kept : thin(draft_, chain.records.size() / per_item, {drop})) {
      std::copy_if(chain.records.data() + kept.begin * per_item, chain.records.data() + kept.end * per_item,
                   std::back_inserter(needed), std::mem_fn(&Record::is_sized));
    }
    if (!sum_rule_ && unproven_ == 0) learn_sum_rule(chain);
    if (needed.size() > 3) empty_most(needed, chain.framing);
    for (const Record& record : needed) {
      if (draft_.patience() == 0) break;
      const int unproven = std::exchange(unproven_, draft_.accepted() > accepted ? 0 : unproven_ + 1);
      if (draft_.intact(record.body)) reduce_record(record, chain, depth);
      unproven_ = unproven;
    }
  }

  void learn_sum_rule(const Chain& chain) {
    constexpr std::size_t most_samples = 5;
    constexpr std::size_t longest_sample = 1024;
    std::vector<Span> samples;
    for (const Record& record : chain.records) {
      if (record.is_sized() && record.whole.size() <= longest_sample)
        samples.push_back({record.whole.begin, record.body.end});
      if (samples.size() == most_samples) break;
    }
    // The search starts from the first, which must be long enough to show every kind of rule.
    std::ranges::stable_sort(samples, std::greater{}, &Span::size);
    if (samples.size() > 1) sum_rule_ = common_sum_rule(draft_.bytes(), samples);
  }

  /// Where many records must stay, their payloads may still go in bulk.
  void empty_most(const std::vector<Record>& records, const Framing& framing) {
    std::vector<Edit> edits;
    for (const Record& record : records) {
      if (edits.size() == 4096) break;
      const Span body = adopt(record, framing);
      const std::size_t payload = std::min<std::size_t>(body.size(), record.length.value);
      if (payload > 0) edits.push_back(cut({body.end - payload, body.end}));
    }
    accept_most(draft_, edits);
  }

  /// Makes a record's fields known, and returns its body less any checksum.
  Span adopt(const Record& record, const Framing& framing) {
    suppose(length_field(record, framing));
    visited_.insert(record.length.low_byte());
    return adopt_checksums({record.whole.begin, record.body.end}, record.body);
  }

  void reduce_record(Record record, const Chain& chain, int depth) {
    const Framing& framing = chain.framing;
    Span body = adopt(record, framing);
    while (!empty(record, body)) {
      const std::vector<Record> inside =
          chain.scattered ? std::vector<Record>{} : descendant_records(noise_, record, framing);
      std::vector<Span> parts(inside.size());
      std::ranges::transform(inside, parts.begin(), &Record::whole);
      if (const auto hoisted = hoist(draft_, record.whole, parts)) {
        record = inside[*hoisted];
        if (!record.is_sized()) return;
        body = adopt(record, framing);
        continue;
      }
      if (!explore(body, depth + 1)) thin_bytes(draft_, body, 4);
      const std::vector<Record> children = nested_records(noise_, record, framing);
      if (children.size() > 1) {
        draft_.attempt(keep_only(record.whole, {children.front().whole.begin, children.back().whole.end}));
      }
      return;
    }
  }

  /// What the length does not count may lie before the payload or after it.
  bool empty(const Record& record, Span body) {
    const std::size_t payload = std::min<std::size_t>(body.size(), record.length.value);
    if (payload == 0) return true;
    std::vector<Edit> edits;
    const std::size_t uncounted = body.size() - payload;
    for (const std::size_t before : {uncounted, uncounted / 2, std::size_t{0}}) {
      edits.push_back(cut({body.begin + before, body.begin + before + payload}));
    }
    return draft_.first(edits).has_value();
  }

  Draft& draft_;
  Fields& fields_;
  Noise noise_;
  Effort effort_;
  /// The lengths whose records have been read, by their low byte.
  std::set<std::size_t> visited_;
  std::optional<SumRule> sum_rule_;
  std::size_t checksums_ = 0;
  std::size_t checksum_searches_ = 0;
  /// How many enclosing readings have yet to remove a byte.
  int unproven_ = 0;
};

}  // namespace

void reduce_records(Draft& draft) { RecordReducer(draft, Effort::quick).run(); }

void reduce_doubtful_records(Draft& draft) { RecordReducer(draft, Effort::thorough).run(); }

}  // namespace fzt::reducer
