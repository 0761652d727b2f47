#include <algorithm>
#include <map>
#include <tuple>

#include "fzt/reduce/chain_internal.h"

namespace fzt::reducer {
namespace {

/// Guesses are compared on their first records; the best are then followed further.
constexpr std::size_t kRecordsToJudge = 48;
constexpr std::size_t kRecordsToFollow = 1 << 15;
constexpr std::size_t kChainsToKeep = 12;
constexpr Evidence kLeastEvidence = bits(-10);

/// The cost of supposing that records start `header` bytes into their region.
Evidence cost_of_header(std::size_t header) { return header == 0 ? 0 : bits(1.5) + bits_to_pick(header); }

Evidence cost_of_notation(Notation notation) {
  return notation.width == 3 || notation.width == 8 || notation.coding == Notation::hex ? bits(5) : bits(3);
}

Evidence cost_of_lead(int lead) {
  if (lead == 1) return bits(1);
  return lead == 0 || lead == 2 || lead == 4 ? bits(2) : bits(5);
}

Evidence cost_of_extra(const Framing& framing) {
  const int extra = +framing.extra;
  const int width = std::max<int>(framing.notation.width, 1);
  if (extra == 0) return framing.notation.is_text() ? bits(3) : bits(0.5);
  if (extra == -width || extra == -width - framing.lead) return bits(3);
  if (extra < 0) return bits(8);
  return extra == 1 || extra == 2 || extra == 4 || extra == 8 ? bits(3.5) : bits(6);
}

/// One chain's claim, before its records are listed.
struct Lead {
  Framing framing;
  std::size_t begin;
  Evidence prior;
  Evidence evidence;
};

struct Trail {
  Evidence evidence = bits(-1000);
  std::size_t records = 0;
  std::size_t end = 0;
};

/// Reads records from `within.begin` on, and returns the most convincing place to stop.
Trail follow(const Noise& noise, Span within, const Framing& framing, Evidence prior, std::size_t most,
             Chain* chain = nullptr) {
  Trail best;
  std::optional<Record> record = read_record(noise.bytes(), within, framing);
  if (!record) return best;
  Tally tally(framing, prior);
  for (; record; record = read_record(noise.bytes(), within, framing)) {
    tally.add(noise, *record);
    within.begin = record->whole.end;
    if (chain != nullptr) chain->records.push_back(*record);
    const Evidence evidence = tally.at_end(within.size());
    if (evidence >= best.evidence) best = {evidence, tally.records(), within.begin};
    if (tally.records() == most || tally.hopeless() || tally.so_far() < best.evidence - bits(40)) break;
  }
  if (chain != nullptr) {
    chain->records.resize(best.records);
    chain->framing.tags = tally.tags();
    chain->evidence = best.evidence;
  }
  return best;
}

class ChainFinder {
 public:
  ChainFinder(const Noise& noise, Span region) : noise_(noise), bytes_(noise.bytes()), region_(region) {}

  void try_known(const Framing& framing) {
    for (std::size_t header = 0; header < std::min<std::size_t>(region_.size(), 64); ++header) {
      consider(framing, region_.begin + header, cost_of_header(header));
    }
    if (framing.shape_bits != 0) learn_shapes(framing, 0);
  }

  /// Tries each layout around each of the first numbers that could be a length.
  void try_notation(Notation notation) {
    const std::vector<std::size_t> lengths = possible_lengths(notation);
    if (lengths.empty()) return;
    const Evidence most_cost = notation.is_narrow() ? bits(8.5) : bits(12);
    Framing framing{notation};
    for (const int lead : {0, 1, 2, 3, 4, 5, 6, 8, 12}) {
      framing.lead = lead;
      for (int extra = -lead - std::max<int>(notation.width, 1); extra <= 16; ++extra) {
        framing.extra = static_cast<std::int8_t>(extra);
        for (const int align : {1, 2, 4, 8, -2, -4, -8}) {
          framing.align = std::abs(align);
          framing.aligns_record = align < 0;
          const Evidence cost = cost_of_lead(lead) + cost_of_extra(framing) + (align == 1 ? 0 : bits(4.5));
          const bool repeats = align < 0 && (lead + notation.width + extra) % align == 0;
          if (cost > most_cost || repeats || (align != 1 && notation.width == 0)) continue;
          for (const std::size_t at : lengths) {
            if (at < region_.begin + lead) continue;
            consider(framing, at - lead,
                     cost_of_notation(notation) + cost + cost_of_header(at - lead - region_.begin));
          }
        }
      }
    }
  }

  /// A beam search for what follows each kind of tag.
  void learn_shapes(const Framing& framing, Evidence prior) {
    std::vector<Learner> beam;
    for (std::size_t header = 0; header < std::min<std::size_t>(region_.size(), 17); ++header) {
      const Evidence cost = prior + cost_of_header(header);
      beam.push_back({framing, Tally(framing, cost), region_.begin + header, region_.begin + header, cost});
    }
    for (std::size_t step = 0; step < 2 * kRecordsToJudge && !beam.empty(); ++step) {
      std::vector<Learner> next;
      for (Learner& learner : beam) branch(learner, next);
      std::vector<const Learner*> ranked;
      ranked.reserve(next.size());
      for (const Learner& learner : next) ranked.push_back(&learner);
      std::ranges::stable_sort(ranked, std::greater{}, [](auto* learner) { return learner->tally.so_far(); });
      ranked.resize(std::min<std::size_t>(ranked.size(), step < 12 ? 96 : 16));
      beam.clear();
      for (const Learner* learner : ranked) beam.push_back(*learner);
    }
    for (const Learner& learner : beam) consider(learner.framing, learner.begin, learner.prior);
  }

  /// Whether some chain is so good that a wider search would be wasted.
  bool convinced(Evidence enough) const {
    return std::ranges::any_of(leads_, [&](const auto& entry) {
      const Lead& lead = entry.second;
      const auto [begin, end, records, low_byte] = entry.first;
      return lead.evidence >= enough && (end == region_.end || records == kRecordsToJudge);
    });
  }

  std::vector<Chain> chains() const {
    std::vector<const Lead*> ranked;
    ranked.reserve(leads_.size());
    for (const auto& entry : leads_) ranked.push_back(&entry.second);
    std::ranges::stable_sort(ranked, std::greater{}, &Lead::evidence);
    std::vector<Chain> chains;
    for (const Lead* lead : ranked) {
      // The same records, less the first few, are no news.
      const auto shares_start = [&](const Chain& chain) {
        return chain.framing.same_layout(lead->framing) && chain.framing.shapes == lead->framing.shapes;
      };
      if (std::ranges::count_if(chains, shares_start) >= 3) continue;
      Chain& chain = chains.emplace_back(Chain{lead->framing});
      follow(noise_, {lead->begin, region_.end}, lead->framing, lead->prior, kRecordsToFollow, &chain);
      if (chains.size() == kChainsToKeep) break;
    }
    return chains;
  }

 private:
  struct Learner {
    Framing framing;
    Tally tally;
    std::size_t begin;
    std::size_t at;
    Evidence prior;
  };

  /// Extends a learner by one record, in every way that its tag allows.
  void branch(Learner& learner, std::vector<Learner>& next) {
    const auto extend = [&](Evidence cost) {
      const std::optional<Record> record = read_record(bytes_, {learner.at, region_.end}, learner.framing);
      if (!record) return;
      Tally tally = learner.tally;
      tally.charge(cost);
      tally.add(noise_, *record);
      if (tally.hopeless()) return;
      next.push_back({learner.framing, tally, learner.begin, record->whole.end, learner.prior + cost});
    };
    // Each set of shapes is judged once, when it is about to be outgrown.
    const auto judge = [&] {
      if (learner.tally.at_end(region_.end - learner.at) < kLeastEvidence) return;
      consider(learner.framing, learner.begin, learner.prior);
    };
    if (learner.at == region_.end) return judge();
    Shape& shape = learner.framing.shapes[bytes_[learner.at] & learner.framing.shape_bits];
    if (shape != Shape::unknown) {
      const std::size_t before = next.size();
      extend(0);
      if (next.size() == before) judge();
      return;
    }
    judge();
    for (const Shape guess : {Shape::sized, Shape::varint, Shape::fixed4, Shape::fixed8, Shape::fixed1,
                              Shape::fixed2, Shape::nothing}) {
      shape = guess;
      extend(guess == Shape::sized ? bits(1.5) : guess == Shape::varint ? bits(2.5) : bits(3.5));
    }
  }

  std::vector<std::size_t> possible_lengths(Notation notation) const {
    constexpr std::size_t most = 24;
    constexpr std::size_t near = 32;
    const std::size_t reach = std::min(region_.size(), notation.is_narrow() ? near : 1024);
    std::vector<std::size_t> found;
    for (std::size_t at = region_.begin; at < region_.begin + reach && found.size() < most; ++at) {
      const std::optional<Number> number = read_number(bytes_, {at, region_.end}, notation);
      if (!number) continue;
      if (number->value <= region_.size() && (number->value > 0 || at < region_.begin + near)) {
        found.push_back(at);
      }
      if (notation.is_text()) at = number->at.end;
    }
    return found;
  }

  void consider(const Framing& framing, std::size_t begin, Evidence prior) {
    const Span within{begin, region_.end};
    const Trail trail = follow(noise_, within, framing, prior, kRecordsToJudge);
    if (trail.evidence < kLeastEvidence) return;
    const std::optional<Record> first = read_record(bytes_, within, framing);
    if (!first) return;
    const Lead lead{framing, begin, prior, trail.evidence};
    Lead& rival =
        leads_.try_emplace({begin, trail.end, trail.records, first->length.low_byte()}, lead).first->second;
    if (lead.evidence > rival.evidence) rival = lead;
  }

  const Noise& noise_;
  ByteView bytes_;
  Span region_;
  /// Of the framings that cut the region alike, only the best is kept.
  std::map<std::tuple<std::size_t, std::size_t, std::size_t, std::size_t>, Lead> leads_;
};

/// Lengths with their payloads, among bytes that are not understood. `after` follows a length in digits.
Chain scattered_chain(const Noise& noise, Span region, Notation notation, ByteView after) {
  const ByteView bytes = noise.bytes();
  Chain chain{{notation, 0, static_cast<std::int8_t>(after.size())}, {}, bits(-12), true};
  for (std::size_t at = region.begin; at < region.end && chain.records.size() < kRecordsToFollow;) {
    std::optional<Record> record = read_record(bytes, {at, region.end}, chain.framing);
    const Evidence evidence = record ? noise.of_number(record->length) : 0;
    if (!record || !record->body.of(bytes).starts_with(after) ||
        (after.empty() && (evidence < bits(3) || record->length.value == 0))) {
      ++at;
      continue;
    }
    if (!chain.records.empty()) chain.records.back().whole.end = at;
    chain.records.push_back(*record);
    chain.evidence += after.empty() ? evidence / 4 : bits(3);
    at = record->whole.end;
  }
  return chain;
}

void add_scattered_chains(const Noise& noise, Span region, std::vector<Chain>& chains) {
  region.end = std::min(region.end, region.begin + (1 << 20));
  const auto add = [&](Notation notation, ByteView after) {
    Chain chain = scattered_chain(noise, region, notation, after);
    if (chain.records.size() >= 3 && chain.evidence >= kLeastEvidence) chains.push_back(std::move(chain));
  };
  for (const Notation notation : kNotations) {
    if (notation.width == 2 || notation.width == 4) add(notation, "");
  }
  for (const ByteView after : {":", ":\"", "\r\n"}) add({Notation::decimal}, after);
}

}  // namespace

std::vector<Chain> find_chains(const Noise& noise, Span region, const std::vector<Framing>& known,
                               Effort effort) {
  const bool thorough = effort == Effort::thorough;
  ChainFinder finder(noise, region);
  for (const Framing& framing : known) finder.try_known(framing);
  if (thorough || !finder.convinced(bits(16))) {
    for (const Notation notation : kNotations) finder.try_notation(notation);
  }
  if (!finder.convinced(bits(thorough ? 200 : 40))) {
    finder.learn_shapes({.notation = {Notation::varint}, .lead = 1, .shape_bits = 0x07}, bits(2));
    for (const Notation notation : kNotations) {
      if (!thorough || notation.is_text() || cost_of_notation(notation) > bits(3)) continue;
      finder.learn_shapes({.notation = notation, .lead = 1, .shape_bits = 0xff}, bits(5));
    }
  }
  std::vector<Chain> chains = finder.chains();
  if (thorough) add_scattered_chains(noise, region, chains);
  std::ranges::stable_sort(chains, std::greater{}, &Chain::evidence);
  return chains;
}

std::vector<Record> nested_records(const Noise& noise, const Record& parent, const Framing& framing) {
  if (!parent.is_sized()) return {};
  const Span body = parent.body;
  const std::size_t longest_trailer = std::max<int>(framing.extra, 0);
  Evidence best = bits(-2);
  std::optional<std::size_t> best_header;
  for (std::size_t header = 0; header < std::min<std::size_t>(body.size(), 17); ++header) {
    const Trail trail =
        follow(noise, {body.begin + header, body.end}, framing, cost_of_header(header), kRecordsToJudge);
    const bool fills = body.end - trail.end <= longest_trailer || trail.records == kRecordsToJudge;
    if (fills && trail.evidence > best) std::tie(best, best_header) = std::pair(trail.evidence, header);
  }
  Chain chain;
  if (best_header) follow(noise, {body.begin + *best_header, body.end}, framing, 0, kRecordsToFollow, &chain);
  return std::move(chain.records);
}

}  // namespace fzt::reducer
