#include <algorithm>
#include <utility>

#include "fzt/base/utf8_internal.h"
#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/outline_internal.h"

namespace fzt::reducer {
namespace {

std::vector<Span> find_texts(ByteView bytes) {
  constexpr std::size_t shortest = 6;
  if (is_mostly_text(bytes)) return {{0, bytes.size()}};
  // Noise holds short runs of text by chance, and the more of it there is, the longer they get.
  const std::size_t least = bytes.size() > 256 ? 4 * shortest : shortest;
  std::vector<Span> texts;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::size_t begin = at;
    while (at < bytes.size() && is_ascii_text(bytes[at])) ++at;
    if (at - begin >= least) texts.push_back({begin, at});
  }
  return texts;
}

/// How firmly two neighbouring tokens are parted. Of two line breaks, the one less indented is firmer.
using Parting = std::pair<List::Separator, std::ptrdiff_t>;

/// In a `table`, a comma at the end of a line marks an empty cell rather than a list that goes on.
Parting parting_between(ByteView bytes, Span left, Span right, bool table) {
  const ByteView gap = Span{left.end, right.begin}.of(bytes);
  const char last = bytes[left.end - 1];
  const char next = bytes[right.begin];
  const std::size_t line_break = gap.rfind('\n');
  const auto indent = static_cast<std::ptrdiff_t>(gap.size() - line_break);
  const bool ends_statement = last == ';' || (last == '}' && is_word(next));
  if (table && line_break != ByteView::npos && !ends_statement) return {List::line, -indent};
  if (next == ';' || (next == ',' && last != ',')) return {List::nothing, 0};
  if (last == ',') return {List::comma, 0};
  if (line_break != ByteView::npos)
    return ends_statement ? Parting{List::statement_line, 0} : Parting{List::line, -indent};
  if (ends_statement) return {List::semicolon, 0};
  const bool binds = last == ':' || last == '=' || next == ':' || next == '=';
  const bool element = (last == '>' && left.size() > 1) || (next == '<' && right.size() > 1);
  return {element || (!gap.empty() && !binds) ? List::space : List::nothing, 0};
}

}  // namespace

bool is_mostly_text(ByteView bytes) {
  const ByteView sample = bytes.substr(0, 1 << 16);
  std::size_t odd = 0;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    if (is_ascii_text(sample[at])) continue;
    if (const std::size_t length = first_rune(sample.substr(at)).length; length > 1) {
      at += length - 1;
    } else {
      odd += sample[at] == 0 ? 3 : 1;
    }
  }
  return odd * 4 <= sample.size();
}

Span List::extent(Span range) const {
  if (range.end < items.size()) return {items[range.begin].begin, items[range.end].begin};
  return {range.begin > 0 ? items[range.begin - 1].end : items.front().begin, items.back().end};
}

Outline::Outline(ByteView bytes)
    : bytes_(bytes), texts_(find_texts(bytes)), groups_(find_groups(bytes, texts_)) {}

std::span<const Group> Outline::groups_within(Span span) const {
  const auto start = [](const Group& group) { return group.whole.begin; };
  return {std::ranges::lower_bound(groups_, span.begin, {}, start),
          std::ranges::lower_bound(groups_, span.end, {}, start)};
}

const Group* Outline::group_at(Span span) const {
  const std::span<const Group> groups = groups_within(span);
  return !groups.empty() && groups.front().whole == span ? groups.data() : nullptr;
}

std::vector<Span> Outline::levels() const {
  std::vector<Span> levels = texts_;
  for (const Group& group : groups_) {
    if (!group.attributes.empty()) levels.push_back(group.attributes);
    if (!group.is_quote() && !group.inner.empty()) levels.push_back(group.inner);
  }
  return levels;
}

Span Outline::first_token(Span span) const {
  while (!span.empty() && is_space(bytes_[span.begin])) ++span.begin;
  if (span.empty()) return span;
  std::size_t end = span.begin + 1;
  if (is_word(bytes_[span.begin])) {
    while (end < span.end && is_word(bytes_[end])) ++end;
  } else if (const std::span<const Group> group = groups_within({span.begin, end}); !group.empty()) {
    end = std::min(group.front().whole.end, span.end);
  }
  return {span.begin, end};
}

std::vector<Span> Outline::tokens(Span span) const {
  std::vector<Span> tokens;
  for (Span token = first_token(span); !token.empty(); token = first_token({token.end, span.end})) {
    tokens.push_back(token);
  }
  return tokens;
}

List Outline::split(Span span) const {
  Span token = first_token(span);
  if (token.empty()) return {};
  const std::size_t begin = token.begin;
  Parting firmest{List::nothing, 0};
  const bool table = std::ranges::binary_search(texts_, span.begin, {}, &Span::begin);
  std::vector<Span> items{token};
  for (Span next = first_token({token.end, span.end}); !next.empty();
       next = first_token({next.end, span.end})) {
    const Parting parting = parting_between(bytes_, token, next, table);
    if (parting > firmest) {
      firmest = parting;
      items = {{begin, token.end}};
    }
    if (parting == firmest) {
      if (firmest.first == List::comma) --items.back().end;
      items.push_back(next);
    }
    items.back().end = next.end;
    token = next;
  }
  if (firmest.first <= List::comma && token.of(bytes_) == "," && token.begin > begin) {
    if (firmest.first < List::comma) items = {{begin, token.end}};
    --items.back().end;
    items.push_back({token.end, token.end});
    firmest.first = List::comma;
  }
  return {firmest.first, std::move(items)};
}

std::vector<Span> Outline::words() const {
  std::vector<Span> words;
  for (const Span text : texts_) {
    for (std::size_t at = text.begin; at < text.end; ++at) {
      const std::size_t begin = at;
      while (at < text.end && is_word(bytes_[at])) ++at;
      if (at > begin) words.push_back({begin, at});
    }
  }
  return words;
}

Splice Outline::replace(Span span, Bytes with) const {
  const bool word_before = span.begin > 0 && is_word(bytes_[span.begin - 1]);
  const bool word_after = span.end < bytes_.size() && is_word(bytes_[span.end]);
  if (with.empty()) return {span, word_before && word_after && !span.empty() ? " " : ""};
  if (word_before && is_word(with.front())) with.insert(0, " ");
  if (word_after && is_word(with.back())) with += ' ';
  return {span, std::move(with)};
}

}  // namespace fzt::reducer
