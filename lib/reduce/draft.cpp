#include <algorithm>
#include <utility>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/draft_internal.h"

namespace fzt::reducer {
namespace {

/// The order in which every accepted candidate descends, so that reduction ends.
bool is_simpler(ByteView a, ByteView b) {
  if (a.size() != b.size()) return a.size() < b.size();
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a != a.end() && oddness(*in_a) < oddness(*in_b);
}

/// Checksums follow the other bytes, and have no say in which input is simpler.
Bytes without_checksums(Bytes bytes, const Fields& fields) {
  for (const Field& field : fields) {
    const Span at = field.number.at;
    if (field.is_checksum()) bytes.replace(at.begin, at.size(), at.size(), '\0');
  }
  return bytes;
}

}  // namespace

Draft::Draft(Engine& engine, Values& values, std::size_t argument, Knowledge& knowledge)
    : engine_(engine),
      values_(values),
      argument_(argument),
      knowledge_(knowledge),
      base_(std::exchange(values[argument].data, {})) {
  // Under a lens a candidate costs work in step with its size, and may never get as far as a run.
  constexpr std::size_t bytes_for_a_pass = 16 << 20;
  if (!engine_.lenses.empty())
    patience_ = renewed_patience_ =
        std::clamp<std::size_t>(bytes_for_a_pass / (base_.size() + 1), 16, patience_);
}

void Draft::persist() {
  if (engine_.lenses.empty()) patience_ = renewed_patience_ = SIZE_MAX;
}

void Draft::finish() {
  if (accepted_ > 0) {
    Fields carried;
    // Fields supposed since the last accepted edit may not agree with it.
    if (repaired(base_, edit_, knowledge_.fields, &carried) != best_) carried.clear();
    knowledge_.fields = std::move(carried);
    knowledge_.edited = true;
  }
  values_[argument_].data = std::move(accepted_ > 0 ? best_ : base_);
}

bool Draft::intact(Span span) const {
  const auto next = std::ranges::partition_point(
      edit_, [&](const Splice& splice) { return splice.span.end <= span.begin; });
  return next == edit_.end() || next->span.begin >= span.end;
}

std::optional<Values> Draft::candidate(Proposal proposal) const {
  const Fields* fields = &knowledge_.fields;
  Fields more;
  if (!proposal.supposed.empty()) {
    more = knowledge_.fields;
    for (Field& field : proposal.supposed) add_field(more, std::move(field));
    fields = &more;
  }
  const bool only_cuts =
      std::ranges::all_of(proposal.edit, [](const Splice& splice) { return splice.with.empty(); });
  std::optional<Bytes> bytes = repaired(base_, combine(edit_, std::move(proposal.edit)), *fields);
  const Bytes& best = accepted_ > 0 ? best_ : base_;
  // A cut that padding makes up for would seem to confirm lengths that it never changed.
  if (!bytes || (only_cuts && bytes->size() == best.size())) return std::nullopt;
  const bool only_overwritten = bytes->size() == base_.size() && best.size() == base_.size();
  if (only_overwritten && !fields->empty()
          ? !is_simpler(without_checksums(*bytes, *fields), without_checksums(best, *fields))
          : !is_simpler(*bytes, best)) {
    return std::nullopt;
  }
  Values values = values_;
  values[argument_].data = std::move(*bytes);
  return values;
}

std::optional<std::size_t> Draft::first(std::size_t count, const Proposer& propose) {
  count = std::min(count, patience_);
  std::optional<Engine::Found> found = engine_.first(count, [&](std::size_t index) {
    std::optional<Proposal> proposal = propose(index);
    return proposal ? candidate(std::move(*proposal)) : std::nullopt;
  });
  if (!found) {
    patience_ -= count;
    return std::nullopt;
  }
  if (std::optional<Proposal> proposal = propose(found->index))
    accept(std::move(*proposal), std::move(found->values));
  return found->index;
}

void Draft::accept(Proposal proposal, Values result) {
  edit_ = combine(edit_, std::move(proposal.edit));
  for (Field& field : proposal.supposed) add_field(knowledge_.fields, std::move(field));
  std::erase_if(knowledge_.fields, [&](const Field& field) { return !intact(field.number.at); });
  best_ = std::move(result[argument_].data);
  ++accepted_;
  patience_ = renewed_patience_;
}

void Draft::reduce_contents(const Bytes& contents, const std::function<Edit(ByteView)>& put_back,
                            Values (*search)(Engine&, Values)) {
  constexpr std::size_t deepest = 3;
  if (engine_.lenses.size() == deepest || patience_ == 0) return;
  const std::size_t found = engine_.found();
  const std::size_t size = (accepted_ > 0 ? best_ : base_).size();
  // Where something around the contents is not repaired, nothing that changes their stored size can work.
  std::size_t patience = 1000;
  engine_.lenses.emplace_back([&](const Values& inner) -> std::optional<Values> {
    if (engine_.found() == found && (patience == 0 || --patience == 0)) return std::nullopt;
    std::optional<Values> values = candidate(put_back(inner[0].data));
    return values && (*values)[argument_].data.size() < size ? values : std::nullopt;
  });
  const Bytes reduced = search(engine_, {Value::of_bytes(contents)})[0].data;
  engine_.lenses.pop_back();
  if (reduced == contents) return set_patience(patience_ - std::min(patience_, renewed_patience_ / 4));
  const Edit edit = put_back(reduced);
  if (std::optional<Values> result = candidate(edit)) accept(edit, std::move(*result));
}

std::optional<std::size_t> Draft::first(const std::vector<Edit>& edits) {
  return first(edits.size(), [&](std::size_t index) { return edits[index]; });
}

}  // namespace fzt::reducer
