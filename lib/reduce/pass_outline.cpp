#include <algorithm>
#include <map>

#include "fzt/reduce/outline_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

class OutlineWalk {
 public:
  explicit OutlineWalk(Draft& draft) : draft_(draft), outline_(draft.bytes()), pending_(outline_.texts()) {}

  /// Last to first, since later text tends to depend on earlier text.
  void run() {
    while (!pending_.empty() && draft_.patience() > 0) {
      const Span span = pending_.back();
      pending_.pop_back();
      if (const Group* group = outline_.group_at(span)) {
        visit_group(group);
      } else {
        visit_list(span);
      }
    }
  }

 private:
  void visit_list(Span span) {
    constexpr std::size_t longest_phrase = 8;
    const List list = outline_.split(span);
    const std::size_t count = list.items.size();
    std::vector<Span> kept{{0, count}};
    // The few tokens of one phrase rarely go in blocks; drop_phrases tries every run of them.
    if (list.separator != List::nothing || count > longest_phrase) {
      kept = thin(draft_, count, {[&](Span range) { return cut(list.extent(range)); }});
    }
    for (const Span range : kept) {
      std::copy_if(list.items.data() + range.begin, list.items.data() + range.end,
                   std::back_inserter(pending_), [&](Span item) { return item != span && item.size() > 2; });
    }
  }

  void visit_group(const Group* group) {
    if (group->is_quote()) return thin_bytes(draft_, group->inner, 2);
    while (!empty(*group)) {
      const Group* descendant = hoist_descendant(*group);
      if (descendant == nullptr) {
        pending_.push_back(group->inner);
        break;
      }
      group = descendant;
    }
    if (!group->attributes.empty() && !draft_.attempt(cut(group->attributes))) {
      pending_.push_back(group->attributes);
    }
  }

  bool empty(const Group& group) {
    std::vector<Edit> edits;
    if (group.opener == '<' && group.inner.end < group.whole.end) {
      edits.push_back({{{group.inner.begin - 1, group.whole.end}, "/>"}});
    }
    edits.push_back(cut(group.inner));
    return draft_.first(edits) || group.inner.empty();
  }

  const Group* hoist_descendant(const Group& group) {
    // Parentheses hold expressions, which seldom stand in for blocks or containers.
    const auto family = [](const Group& of) { return of.opener == '[' ? '{' : of.opener; };
    std::vector<Span> parts;
    for (const Group& descendant : outline_.groups_within(group.inner)) {
      if (family(descendant) == family(group)) parts.push_back(descendant.whole);
    }
    const auto hoisted = hoist(draft_, group.whole, parts);
    return hoisted ? outline_.group_at(parts[*hoisted]) : nullptr;
  }

  Draft& draft_;
  Outline outline_;
  std::vector<Span> pending_;
};

/// Calls `visit(span, list)` for every list of several items, outer before inner.
template <class Visit>
void for_each_list(const Outline& outline, const Visit& visit) {
  for (const Span level : outline.levels()) {
    for (std::vector<Span> pending{level}; !pending.empty();) {
      const Span span = pending.back();
      pending.pop_back();
      const List list = outline.split(span);
      if (list.items.size() < 2) continue;
      visit(span, list);
      if (list.separator != List::nothing)
        pending.insert(pending.end(), list.items.begin(), list.items.end());
    }
  }
}

Edit unwrapped(const Outline& outline, Span whole, Span part, ByteView bytes) {
  return {outline.replace(whole, Bytes(part.of(bytes)))};
}

/// What could stand in for a group, shortest first.
std::vector<Edit> stand_ins(const Outline& outline, const Group& group, ByteView bytes) {
  constexpr std::size_t most_items = 4;
  std::vector<Edit> edits;
  if (group.opener != '<') {
    for (const char* literal : {"0", "1", "\"\""}) edits.push_back({outline.replace(group.whole, literal)});
  }
  const List list = group.is_quote() ? List{} : outline.split(group.inner);
  for (std::size_t i = 0; i < list.items.size() && list.items.size() <= most_items; ++i) {
    edits.push_back(unwrapped(outline, group.whole, list.items[i], bytes));
  }
  edits.push_back(unwrapped(outline, group.whole, group.inner, bytes));
  return edits;
}

}  // namespace

void reduce_outline(Draft& draft) { OutlineWalk(draft).run(); }

void drop_columns(Draft& draft) {
  const Outline outline(draft.bytes());
  std::map<std::size_t, std::vector<List>> by_length;
  for_each_list(outline, [&](Span, const List& list) {
    if (list.separator == List::comma) by_length[list.items.size()].push_back(list);
  });
  for (const auto& entry : by_length) {
    const std::vector<List>& lists = entry.second;
    const auto thin_together = [&](const std::vector<const List*>& rows) {
      const std::size_t accepted = draft.accepted();
      thin(draft, entry.first, {[&](Span columns) {
             Edit edit;
             for (const List* row : rows) edit.push_back({row->extent(columns)});
             return edit;
           }});
      return draft.accepted() > accepted;
    };
    std::vector<const List*> all(lists.size());
    std::ranges::transform(lists, all.begin(), [](const List& list) { return &list; });
    if (all.size() < 2 || thin_together(all) || all.size() > 5) continue;
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = a + 1; b < all.size(); ++b) {
        if (thin_together({all[a], all[b]})) return;
      }
    }
  }
}

void unwrap_groups(Draft& draft) {
  const ByteView bytes = draft.bytes();
  const Outline outline(bytes);
  // A statement or an item gives way to what one of its groups holds.
  for_each_list(outline, [&](Span span, const List& list) {
    if (list.separator > List::space || draft.patience() == 0 || !draft.intact(span)) return;
    std::vector<Edit> edits;
    for (const Span token : outline.tokens(span)) {
      const Group* group = outline.group_at(token);
      if (group != nullptr && !group->is_quote() && group->opener != '<' && !group->inner.empty()) {
        edits.push_back(unwrapped(outline, span, group->inner, bytes));
      }
    }
    draft.first(edits);
  });
  for (const Group& group : outline.groups()) {
    if (draft.patience() > 0 && draft.intact(group.whole)) draft.first(stand_ins(outline, group, bytes));
  }
}

}  // namespace fzt::reducer
