#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fzt/reduce/edit_internal.h"

namespace fzt::reducer {

/// Text with a few stray bytes counts, since that is what fuzzers make of text.
bool is_mostly_text(ByteView bytes);

/// Text between matching delimiters.
struct Group {
  /// The first byte: a bracket, a quote, or '<' for an element.
  char opener = 0;
  Span whole;
  Span inner;
  /// What follows the name in an element's opening tag.
  Span attributes;

  bool is_quote() const { return opener == '"' || opener == '\'' || opener == '`'; }
};

/// The groups in these stretches of `bytes`, in order of their start.
std::vector<Group> find_groups(ByteView bytes, const std::vector<Span>& texts);

/// A stretch of text, divided at its strongest separators.
struct List {
  enum Separator : std::uint8_t { nothing, space, comma, semicolon, line, statement_line };

  Separator separator = nothing;
  std::vector<Span> items;

  /// What to cut so that a range of items goes and the rest stay properly separated.
  Span extent(Span range) const;
};

/// The nesting of the text in an input, by rules that most languages share. Delimiters that do not match
/// are ordinary punctuation.
class Outline {
 public:
  explicit Outline(ByteView bytes);

  /// The whole input, or the stretches of text in a binary one.
  const std::vector<Span>& texts() const { return texts_; }
  /// In order of their start, so each is followed by its descendants.
  const std::vector<Group>& groups() const { return groups_; }
  std::span<const Group> groups_within(Span span) const;
  /// The group that is exactly `span`, or null.
  const Group* group_at(Span span) const;

  /// The texts, and the insides of all groups but quotes; outer before inner.
  std::vector<Span> levels() const;
  /// The words, groups and punctuation marks of `span`, without the space between them.
  std::vector<Span> tokens(Span span) const;
  List split(Span span) const;
  /// Every word, at any depth.
  std::vector<Span> words() const;

  /// Replaces `span`, with a space wherever two words would otherwise run together.
  Splice replace(Span span, Bytes with = {}) const;

 private:
  /// The first token in `span`; empty if there is none.
  Span first_token(Span span) const;

  ByteView bytes_;
  std::vector<Span> texts_;
  std::vector<Group> groups_;
};

}  // namespace fzt::reducer
