#include <algorithm>
#include <map>
#include <tuple>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/chain_internal.h"

namespace fzt::reducer {
namespace {

/// Guesses are compared on the same first bytes of their region; the best are then followed further.
constexpr std::size_t kBytesToJudge = 2048;
constexpr std::size_t kRecordsToJudge = 256;
constexpr std::size_t kChainsToKeep = 12;

/// The cost of supposing that records start `header` bytes into their region.
Evidence cost_of_header(std::size_t header) {
  return header == 0 ? 0 : bits(0.5) + bits_to_pick(header) * 3 / 2;
}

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
  bool fills_region;
};

struct Trail {
  Evidence evidence = bits(-1000);
  std::size_t records = 0;
  std::size_t end = 0;
  /// There may be more records.
  bool goes_on = false;
};

/// Reads records from `begin` on, and returns the most convincing place to stop. Only with a `chain` to
/// fill does it read further than judging needs.
Trail follow(const Noise& noise, Span region, std::size_t begin, const Framing& framing, Evidence prior,
             Chain* chain = nullptr) {
  Span within{begin, region.end};
  Trail best;
  std::optional<Record> record = read_record(noise.bytes(), within, framing);
  if (!record) return best;
  Tally tally(framing, prior);
  for (; record; record = read_record(noise.bytes(), within, framing)) {
    tally.add(noise, *record);
    within.begin = record->whole.end;
    if (chain != nullptr) chain->records.push_back(*record);
    const Evidence evidence = tally.at_end(within.size());
    const bool enough = chain != nullptr
                            ? tally.records() == kRecordsToFollow
                            : tally.records() == kRecordsToJudge ||
                                  (tally.records() >= 8 && within.begin >= region.begin + kBytesToJudge);
    if (evidence >= best.evidence) best = {evidence, tally.records(), within.begin, enough};
    if (enough || tally.hopeless() || tally.so_far() < best.evidence - bits(40)) break;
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
    for (std::size_t header = 0; header < std::min<std::size_t>(region_.size() / 2, 17); ++header) {
      const Evidence cost = prior + cost_of_header(header);
      beam.push_back({framing, Tally(framing, cost), region_.begin + header, region_.begin + header, cost});
    }
    std::vector<Step> steps;
    std::vector<std::pair<Evidence, std::size_t>> ranking;
    std::vector<Learner> next;
    for (std::size_t round = 0; round < 96 && !beam.empty(); ++round) {
      steps.clear();
      ranking.clear();
      next.clear();
      for (Learner& learner : beam) branch(learner, steps);
      for (std::size_t i = 0; i < steps.size(); ++i) ranking.emplace_back(-steps[i].tally.so_far(), i);
      std::ranges::sort(ranking);
      ranking.resize(std::min<std::size_t>(ranking.size(), round < 12 ? 64 : 12));
      for (const auto& [against, index] : ranking) {
        if (against > ranking.front().first + bits(14)) break;
        const Step& step = steps[index];
        next.push_back(
            {step.from->framing, step.tally, step.from->begin, step.end, step.from->prior + step.cost});
        shape_at(next.back().framing, step.from->at) = step.shape;
      }
      beam.swap(next);
    }
    for (const Learner& learner : beam) consider(learner.framing, learner.begin, learner.prior);
  }

  /// Whether some chain is so good that a wider search would be wasted.
  bool convinced(Evidence enough) const {
    return std::ranges::any_of(leads_, [&](const auto& entry) {
      return entry.second.evidence >= enough && entry.second.fills_region;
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
      follow(noise_, region_, lead->begin, lead->framing, lead->prior, &chain);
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

  /// A learner, one record further.
  struct Step {
    const Learner* from;
    Shape shape;
    Evidence cost;
    Tally tally;
    std::size_t end;
  };

  Shape& shape_at(Framing& framing, std::size_t tag) const {
    return framing.shapes[bytes_[tag] & framing.shape_bits];
  }

  /// Reads one more record in every way that its tag allows. A learner that cannot go on is judged.
  void branch(Learner& learner, std::vector<Step>& steps) {
    const std::size_t before = steps.size();
    const auto step = [&](Shape shape, Evidence cost) {
      shape_at(learner.framing, learner.at) = shape;
      const std::optional<Record> record = read_record(bytes_, {learner.at, region_.end}, learner.framing);
      if (!record) return;
      Tally tally = learner.tally;
      tally.charge(cost);
      tally.add(noise_, *record);
      if (!tally.hopeless()) steps.push_back({&learner, shape, cost, tally, record->whole.end});
    };
    if (learner.at < region_.end) {
      if (const Shape known = shape_at(learner.framing, learner.at); known != Shape::unknown) {
        step(known, 0);
      } else {
        step(Shape::sized, bits(1.5));
        step(Shape::varint, bits(2.5));
        for (const Shape fixed :
             {Shape::fixed4, Shape::fixed8, Shape::fixed1, Shape::fixed2, Shape::nothing}) {
          step(fixed, bits(3.5));
        }
        shape_at(learner.framing, learner.at) = Shape::unknown;
      }
    }
    if (steps.size() == before && learner.tally.at_end(region_.end - learner.at) >= kLeastEvidence) {
      consider(learner.framing, learner.begin, learner.prior);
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
    const Trail trail = follow(noise_, region_, begin, framing, prior);
    if (trail.evidence < kLeastEvidence) return;
    const std::optional<Record> first = read_record(bytes_, {begin, region_.end}, framing);
    if (!first) return;
    const Lead lead{framing, begin, prior, trail.evidence, trail.goes_on || trail.end == region_.end};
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

/// A fixed trailer passes for the start of the next record's tag, and so the chain stops just short of its
/// region's end. Returns the framing that puts it right.
std::optional<Framing> with_trailer(ByteView bytes, Span region, const Chain& chain) {
  const ByteView rest = Span{chain.span().end, region.end}.of(bytes);
  Framing framing = chain.framing;
  if (rest.empty() || rest.size() > framing.lead || framing.shape_bits != 0 || framing.align > 1 ||
      chain.records.size() < 2 || !chain.records.back().whole.of(bytes).starts_with(rest)) {
    return std::nullopt;
  }
  framing.lead -= rest.size();
  framing.extra = static_cast<std::int8_t>(framing.extra + rest.size());
  return framing;
}

}  // namespace

std::vector<Chain> find_chains(const Noise& noise, Span region, const std::vector<Framing>& known,
                               Effort effort) {
  const bool thorough = effort == Effort::thorough;
  const bool text = is_all_text(region.of(noise.bytes()).substr(0, 256));
  ChainFinder finder(noise, region);
  for (const Framing& framing : known) finder.try_known(framing);
  if (thorough || !finder.convinced(bits(16))) {
    for (const Notation notation : kNotations) {
      if (!text || notation.is_text()) finder.try_notation(notation);
    }
  }
  // Shapes can only be learned from many records, and text has none.
  if (region.size() >= 32 && !text && !finder.convinced(bits(thorough ? 100 : 40))) {
    finder.learn_shapes({.notation = {Notation::varint}, .lead = 1, .shape_bits = 0x07}, bits(2));
    for (const Notation notation : kNotations) {
      if (!thorough || region.size() < 64 || notation.is_text() || cost_of_notation(notation) > bits(3))
        continue;
      finder.learn_shapes({.notation = notation, .lead = 1, .shape_bits = 0xff}, bits(5));
    }
  }
  std::vector<Chain> chains = finder.chains();
  if (const auto better = chains.empty() ? std::nullopt : with_trailer(noise.bytes(), region, chains[0])) {
    ChainFinder again(noise, region);
    again.try_known(*better);
    if (std::vector<Chain> found = again.chains(); !found.empty()) {
      found[0].evidence = chains[0].evidence + bits(4);
      chains.push_back(std::move(found[0]));
    }
  }
  if (thorough) add_scattered_chains(noise, region, chains);
  std::ranges::stable_sort(chains, std::greater{}, &Chain::evidence);
  return chains;
}

std::vector<Record> descendant_records(const Noise& noise, const Record& parent, const Framing& framing) {
  std::vector<Record> found = nested_records(noise, parent, framing);
  for (std::size_t i = 0; i < found.size() && found.size() < 512; ++i) {
    const std::vector<Record> children = nested_records(noise, found[i], framing);
    found.insert(found.end(), children.begin(), children.end());
  }
  return found;
}

std::vector<Record> nested_records(const Noise& noise, const Record& parent, const Framing& framing) {
  if (!parent.is_sized()) return {};
  const Span body = parent.body;
  const std::size_t longest_trailer = std::max<int>(framing.extra, 0);
  Evidence best = bits(-2);
  std::optional<std::size_t> best_header;
  for (std::size_t header = 0; header < std::min<std::size_t>(body.size(), 17); ++header) {
    const Trail trail = follow(noise, body, body.begin + header, framing, cost_of_header(header));
    const bool fills = body.end - trail.end <= longest_trailer || trail.goes_on;
    if (fills && trail.evidence > best) std::tie(best, best_header) = std::pair(trail.evidence, header);
  }
  Chain chain;
  if (best_header) follow(noise, body, body.begin + *best_header, framing, 0, &chain);
  return std::move(chain.records);
}

}  // namespace fzt::reducer
