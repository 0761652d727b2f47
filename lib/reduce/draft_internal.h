#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "fzt/reduce/engine_internal.h"
#include "fzt/reduce/framing_internal.h"

namespace fzt::reducer {

/// What has been learned of one string or []byte, and is handed from pass to pass.
struct Knowledge {
  Fields fields;
  /// Some fields rest on slight evidence. If false, they may be standing in the way of other cuts.
  bool doubtful = false;
  /// Doubt has already cost the one-byte fields; next time, all go.
  bool narrowed = false;
  std::vector<Framing> framings;
  /// Some edit has been accepted.
  bool edited = false;
  /// The input has been tested for a checksum that covers all of it.
  bool summing_known = false;
  /// The sizes at which passes that need not repeat themselves last ran.
  std::size_t size_made_plain = 0;
  std::size_t size_measured = 0;
};

struct Proposal {
  Edit edit;
  /// Fields to repair besides the known ones. They become known if the proposal is accepted.
  Fields supposed;

  Proposal(Edit edit, Fields supposed = {}) : edit(std::move(edit)), supposed(std::move(supposed)) {}
};

/// One pass's work on one string or []byte. Accepted edits pile up against the bytes that the pass started
/// with, so the positions it has worked out stay good. Every candidate has its known fields repaired, and is
/// tested only if it is shorter than the best so far, or as long and plainer.
class Draft {
 public:
  using Proposer = std::function<std::optional<Proposal>(std::size_t index)>;

  /// Borrows the argument's bytes until finish().
  Draft(Engine& engine, Values& values, std::size_t argument, Knowledge& knowledge);
  /// Puts the best bytes back, and moves the known fields to their new places.
  void finish();

  ByteView bytes() const { return base_; }
  Span all() const { return {0, base_.size()}; }
  Knowledge& knowledge() { return knowledge_; }
  /// No accepted edit has touched these bytes.
  bool intact(Span span) const;
  std::size_t accepted() const { return accepted_; }

  /// Accepts the first of `count` proposals that reproduces. Engine::Maker's rules hold for `propose`.
  std::optional<std::size_t> first(std::size_t count, const Proposer& propose);
  std::optional<std::size_t> first(const std::vector<Edit>& edits);
  bool attempt(const Edit& edit) { return first({edit}).has_value(); }

  /// Lets `search` reduce `contents`, which the bytes hold in another form. `put_back` gives the edit that
  /// stores other contents. Such searches nest a few deep.
  void reduce_contents(const Bytes& contents, const std::function<Edit(ByteView)>& put_back,
                       Values (*search)(Engine&, Values));

  /// How many more proposals will be heard, unless one is accepted. This bounds the cost of a pass on an
  /// input that it cannot shrink.
  std::size_t patience() const { return patience_; }
  void set_patience(std::size_t proposals) { patience_ = std::min(proposals, renewed_patience_); }
  /// For a pass that must finish: patience never runs out, except within other contents.
  void persist();

 private:
  std::optional<Values> candidate(Proposal proposal) const;
  void accept(Proposal proposal, Values result);

  Engine& engine_;
  Values& values_;
  std::size_t argument_;
  Knowledge& knowledge_;
  Bytes base_;
  /// All accepted edits, and what they give.
  Edit edit_;
  Bytes best_;
  std::size_t accepted_ = 0;
  std::size_t renewed_patience_ = 2000;
  std::size_t patience_ = renewed_patience_;
};

}  // namespace fzt::reducer
