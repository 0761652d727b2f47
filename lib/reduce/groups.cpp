#include <algorithm>
#include <utility>

#include "fzt/base/text.h"
#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/outline_internal.h"

namespace fzt::reducer {
namespace {

/// Finds the groups of one text.
class GroupMatcher {
 public:
  GroupMatcher(ByteView bytes, Span text, std::vector<Group>& groups)
      : bytes_(bytes.substr(0, text.end)),
        markup_(contains(text.of(bytes), "</") || contains(text.of(bytes), "/>")),
        groups_(groups) {
    for (std::size_t at = text.begin; at < text.end;) at = step(at);
  }

 private:
  std::size_t step(std::size_t at) {
    const char byte = bytes_[at];
    if (byte == '\\') return at + 2;
    if (byte == '<' && markup_) return tag(at);
    if (const std::size_t kind = ByteView(")]}").find(byte); kind != ByteView::npos) {
      close("([{" [kind], {}, {at, at + 1});
    } else if (byte == '(' || byte == '[' || byte == '{') {
      open_.push_back({groups_.size(), {}});
      groups_.push_back({byte, {at, at}, {at + 1, at + 1}});
    }
    return quote(at);
  }

  /// Steps over a quotation that ends on its line, or else over one byte.
  std::size_t quote(std::size_t at) {
    Group group{bytes_[at]};
    const bool apostrophe =
        group.opener == '\'' && at > 1 && is_word(bytes_[at - 1]) && is_word(bytes_[at - 2]);
    if (!group.is_quote() || apostrophe) return at + 1;
    for (std::size_t end = at + 1; end < bytes_.size(); end += bytes_[end] == '\\' ? 2 : 1) {
      if (bytes_[end] == '\n' || (markup_ && bytes_[end] == '<')) break;
      if (bytes_[end] != group.opener) continue;
      groups_.push_back({group.opener, {at, end + 1}, {at + 1, end}});
      return end + 1;
    }
    return at + 1;
  }

  /// An opening tag is a group by itself, until a closing tag extends it.
  std::size_t tag(std::size_t at) {
    const std::size_t last = bytes_.find_first_of("<>", at + 1);
    if (last == ByteView::npos || bytes_[last] == '<' || last == at + 1) return at + 1;
    const bool closes = bytes_[at + 1] == '/';
    const std::size_t name_begin = at + (closes ? 2 : 1);
    const Span name{name_begin, bytes_.find_first_of(" \t\r\n/>", name_begin)};
    if (closes) {
      close('<', name.of(bytes_), {at, last + 1});
      return last + 1;
    }
    const bool closed = bytes_[last - 1] == '/';
    const Span attributes{name.end, closed ? last - 1 : last};
    if (!closed && is_word(bytes_[name_begin])) open_.push_back({groups_.size(), name.of(bytes_)});
    groups_.push_back({'<', {at, last + 1}, {last + 1, last + 1}, attributes});
    const ByteView all = std::exchange(bytes_, bytes_.substr(0, last));
    for (std::size_t next = attributes.begin; next < attributes.end;) next = quote(next);
    bytes_ = all;
    return last + 1;
  }

  /// Closes the nearest such opener, giving up on a few unclosed ones inside it.
  void close(char opener, ByteView name, Span closer) {
    constexpr std::size_t most_unclosed = 8;
    for (std::size_t skipped = 0; skipped < std::min(open_.size(), most_unclosed); ++skipped) {
      const Open& open = open_[open_.size() - 1 - skipped];
      Group& group = groups_[open.group];
      if (group.opener == opener && open.name == name) {
        group.inner.end = closer.begin;
        group.whole.end = closer.end;
        open_.resize(open_.size() - 1 - skipped);
        return;
      }
      if (group.opener == '<' && opener != '<') return;
    }
  }

  struct Open {
    std::size_t group;
    ByteView name;
  };

  ByteView bytes_;
  bool markup_;
  std::vector<Group>& groups_;
  std::vector<Open> open_;
};

}  // namespace

std::vector<Group> find_groups(ByteView bytes, const std::vector<Span>& texts) {
  std::vector<Group> groups;
  for (const Span text : texts) const GroupMatcher matcher(bytes, text, groups);
  std::erase_if(groups, [](const Group& group) { return group.whole.empty(); });
  return groups;
}

}  // namespace fzt::reducer
