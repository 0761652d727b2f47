#include <algorithm>
#include <charconv>
#include <map>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// The edits that start at one token: cuts from long to short, then literals.
std::vector<Edit> phrase_edits(ByteView bytes, const Outline& outline, const std::vector<Span>& tokens,
                               std::size_t first) {
  constexpr std::size_t longest_phrase = 6;
  constexpr std::size_t longest_statement = 64;
  const auto is_mark = [&](std::size_t token, ByteView marks) {
    return marks.find(bytes[tokens[token].begin]) != ByteView::npos;
  };
  std::size_t statement_end = first + 1;
  while (statement_end < std::min(tokens.size(), first + longest_statement) && !is_mark(statement_end, ";")) {
    ++statement_end;
  }
  const auto phrase = [&](std::size_t end) { return Span{tokens[first].begin, tokens[end - 1].end}; };
  std::vector<Edit> edits;
  for (std::size_t end = statement_end; end > first; --end) {
    // A long phrase is a clause, which starts with a word and stops before another.
    const bool clause =
        is_word(bytes[tokens[first].begin]) &&
        (end == statement_end || (end - first <= 2 * longest_phrase && is_letter(bytes[tokens[end].begin]) &&
                                  tokens[end].size() > 2));
    if (end - first <= longest_phrase || clause) edits.push_back({outline.replace(phrase(end))});
  }
  if (!is_word(bytes[tokens[first].begin])) return edits;
  for (std::size_t end = std::min(statement_end, first + 3); end > first; --end) {
    if (end > first + 1 && outline.group_at(tokens[end - 1]) == nullptr && !is_mark(first + 1, ".")) continue;
    for (const char* literal : {"0", "1"}) {
      if (phrase(end).size() > 1) edits.push_back({outline.replace(phrase(end), literal)});
    }
  }
  return edits;
}

/// Where each distinct name occurs, in order of first appearance.
std::vector<std::vector<Span>> find_names(ByteView bytes) {
  std::vector<std::vector<Span>> names;
  std::map<ByteView, std::size_t> numbers;
  for (const Span word : Outline(bytes).words()) {
    const std::size_t number = numbers.try_emplace(word.of(bytes), names.size()).first->second;
    names.resize(numbers.size());
    names[number].push_back(word);
  }
  return names;
}

/// Replaces the same part of each occurrence.
Edit everywhere(const std::vector<Span>& occurrences, Span part, const Bytes& with) {
  Edit edit;
  for (const Span word : occurrences)
    edit.push_back({{word.begin + part.begin, word.begin + part.end}, with});
  return edit;
}

}  // namespace

void drop_spaces(Draft& draft) {
  const ByteView bytes = draft.bytes();
  const Outline outline(bytes);
  std::vector<Edit> edits;
  for (const Span text : outline.texts()) {
    for (std::size_t at = text.begin; at < text.end; ++at) {
      const std::size_t begin = at;
      while (at < text.end && is_space(bytes[at])) ++at;
      Splice splice = outline.replace({begin, at});
      if (splice.with.size() < splice.span.size()) edits.push_back({std::move(splice)});
    }
  }
  accept_most(draft, edits);
}

void shorten_names(Draft& draft) {
  const ByteView bytes = draft.bytes();
  const std::vector<std::vector<Span>> names = find_names(bytes);
  Bytes unused = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  for (const std::vector<Span>& name : names) {
    if (name[0].size() == 1) std::erase(unused, bytes[name[0].begin]);
  }
  // Most words that are left must stay as they are, so each gets a test of its own.
  for (const std::vector<Span>& name : names) {
    const std::size_t size = name[0].size();
    if (size == 1 || unused.empty()) continue;
    const bool numeral = is_digit(bytes[name[0].begin]);
    if (draft.attempt(everywhere(name, {0, size}, numeral ? "1" : unused.substr(0, 1)))) {
      if (!numeral) unused.erase(0, 1);
    } else if (name.size() > 1 &&
               draft.first({everywhere(name, {size - 1, size}, ""), everywhere(name, {0, 1}, "")})) {
      thin(draft, size, {[&](Span part) { return everywhere(name, part, ""); }});
    } else if (name.size() > 1) {
      draft.attempt(everywhere(name, {0, size}, Bytes(size, 'a')));
    }
  }
}

void merge_names(Draft& draft) {
  constexpr std::size_t most_targets = 3;
  const ByteView bytes = draft.bytes();
  std::vector<std::vector<Span>> names = find_names(bytes);
  std::erase_if(names, [&](const std::vector<Span>& name) {
    return name.size() < 2 || name[0].size() > 1 || !is_letter(bytes[name[0].begin]);
  });
  std::ranges::sort(names, {}, [&](const std::vector<Span>& name) { return oddness(bytes[name[0].begin]); });
  for (std::size_t from = 1; from < names.size(); ++from) {
    const std::vector<Span> uses(names[from].begin() + 1, names[from].end());
    std::vector<Edit> edits;
    for (std::size_t to = 0; to < std::min(from, most_targets); ++to) {
      edits.push_back(everywhere(uses, {0, 1}, Bytes(names[to][0].of(bytes))));
    }
    draft.first(edits);
  }
}

void drop_phrases(Draft& draft) {
  const Outline outline(draft.bytes());
  for (const Span level : outline.levels()) {
    if (draft.patience() == 0 || !draft.intact(level)) continue;
    const std::vector<Span> tokens = outline.tokens(level);
    for (std::size_t first = 0; first < tokens.size() && draft.patience() > 0; ++first) {
      if (draft.intact(tokens[first])) draft.first(phrase_edits(draft.bytes(), outline, tokens, first));
    }
  }
}

void lower_numerals(Draft& draft) {
  for (const std::vector<Span>& numeral : find_names(draft.bytes())) {
    const ByteView digits = numeral[0].of(draft.bytes());
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end() || digits.size() < 2) continue;
    furthest(value, [&](const std::vector<std::uint64_t>& amounts) {
      return draft.first(amounts.size(), [&](std::size_t index) {
        return everywhere(numeral, {0, digits.size()}, std::to_string(value - amounts[index]));
      });
    });
  }
}

}  // namespace fzt::reducer
