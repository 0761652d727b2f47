#include <algorithm>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/packed_internal.h"
#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/reading_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

struct Item {
  Head head;
  Span whole;
  /// Items are listed each before its descendants. This is the first that is not one of them.
  std::size_t after = 0;
  bool complete = false;
};

std::uint64_t items_wanted(const Head& head) {
  if (head.kind == Head::list) return head.number.value;
  if (head.kind == Head::map) return 2 * head.number.value;
  return head.kind == Head::open ? UINT64_MAX : head.kind == Head::tag ? 1 : 0;
}

/// The item at the start of `within`, and its descendants. A damaged one is read as far as it goes.
std::vector<Item> read_items(ByteView bytes, Span within, Notation notation) {
  struct Open {
    std::size_t item;
    std::uint64_t wanted;
  };
  std::vector<Item> items;
  std::vector<Open> open;
  const auto close = [&](bool complete) {
    Item& item = items[open.back().item];
    item = {item.head, {item.whole.begin, within.begin}, items.size(), complete};
    open.pop_back();
  };
  do {
    const std::optional<Head> head = read_head(bytes, within, notation);
    if (!head) break;
    const Number& number = head->number;
    const std::size_t extra = head->kind == Head::extension ? 1 : 0;
    if (head->holds_bytes() && number.value >= within.end - number.at.end + 1 - extra) break;
    if (head->kind == Head::stop && (open.empty() || items[open.back().item].head.kind != Head::open)) break;
    within.begin = number.at.end + (head->holds_bytes() ? number.value + extra : 0);
    if (head->kind == Head::stop) {
      close(true);
    } else {
      if (!open.empty()) --open.back().wanted;
      open.push_back({items.size(), items_wanted(*head)});
      items.push_back({*head, number.at});
    }
    while (!open.empty() && open.back().wanted == 0) close(true);
  } while (!open.empty());
  while (!open.empty()) close(false);
  return items;
}

/// Above 0 if this is unlikely to be noise: keys and strings are text, or it ends just where it should.
int merit_of(const std::vector<Item>& items, ByteView bytes, std::size_t end) {
  const bool exact = items.size() >= 3 && items.front().complete && items.front().whole.end == end;
  const auto nests = [](const Item& item) { return item.head.counts_items(); };
  if (!exact && std::ranges::count_if(items, nests) < 2) return 0;
  int merit = exact ? 3 : -2;
  for (const Item& item : items) {
    // Prose reads as a list of such numbers.
    if (item.head.kind == Head::atom && is_ascii_text(bytes[item.whole.begin])) --merit;
    if (item.head.kind != Head::text || item.head.number.value < 2) continue;
    merit += is_all_text(Span{item.head.number.at.end, item.whole.end}.of(bytes)) ? 1 : -1;
  }
  return merit;
}

class ItemReducer {
 public:
  ItemReducer(Draft& draft, std::vector<Item> items) : draft_(draft), items_(std::move(items)) {}

  void run() {
    const Fields before = draft_.knowledge().fields;
    draft_.set_patience(100);
    for (pending_ = {0}; !pending_.empty() && draft_.patience() > 0;) {
      const std::size_t index = pending_.back();
      pending_.pop_back();
      visit(index);
    }
    if (draft_.accepted() == 0) draft_.knowledge().fields = before;
  }

 private:
  void visit(std::size_t index) {
    const Item& item = items_[index];
    const Number& number = item.head.number;
    // In both encodings, this byte is the number 0.
    if (draft_.attempt({{item.whole, Bytes(1, '\0')}})) return;
    if (item.head.holds_bytes()) {
      const Span payload{item.whole.end - number.value, item.whole.end};
      add_field(draft_.knowledge().fields, {Field::length, number, payload});
      thin_bytes(draft_, payload, 4);
    } else if (item.head.holds_items() && !hoist_descendant(index)) {
      thin_children(index);
    }
  }

  bool hoist_descendant(std::size_t index) {
    std::vector<std::size_t> containers;
    std::vector<Span> parts;
    for (std::size_t inner = index + 1; inner < items_[index].after; ++inner) {
      if (!items_[inner].head.holds_items()) continue;
      containers.push_back(inner);
      parts.push_back(items_[inner].whole);
    }
    const auto hoisted = hoist(draft_, items_[index].whole, parts);
    if (hoisted) pending_.push_back(containers[*hoisted]);
    return hoisted.has_value();
  }

  void thin_children(std::size_t index) {
    const Item& item = items_[index];
    std::vector<std::size_t> children;
    for (std::size_t child = index + 1; child < item.after; child = items_[child].after)
      children.push_back(child);
    const std::size_t per_member =
        item.head.kind == Head::map || (item.head.kind == Head::open && children.size() % 2 == 0) ? 2 : 1;
    std::vector<std::size_t> edges{item.head.number.at.end};
    for (std::size_t end = per_member; end <= children.size(); end += per_member)
      edges.push_back(items_[children[end - 1]].whole.end);
    if (item.head.counts_items()) {
      add_field(draft_.knowledge().fields, {.kind = Field::count,
                                            .number = item.head.number,
                                            .covers = {edges.front(), edges.back()},
                                            .edges = edges});
    }
    const auto drop = [&](Span members) { return cut({edges[members.begin], edges[members.end]}); };
    for (const Span kept : thin(draft_, edges.size() - 1, {drop})) {
      pending_.insert(pending_.end(), children.data() + kept.begin * per_member,
                      children.data() + kept.end * per_member);
    }
  }

  Draft& draft_;
  std::vector<Item> items_;
  std::vector<std::size_t> pending_;
};

}  // namespace

void reduce_items(Draft& draft) {
  constexpr std::size_t longest_header = 24;
  constexpr std::size_t bytes_to_judge = 4096;
  constexpr int convincing_merit = 8;
  const Span region = without_trailing_checksum(draft.all(), draft.knowledge().fields);
  const Span sample{0, std::min(region.end, bytes_to_judge)};
  if (is_all_text(sample.of(draft.bytes()))) return;
  int best = 0;
  std::optional<Number> root;
  for (std::size_t header = 0; header < std::min(longest_header, sample.end); ++header) {
    for (const Notation notation : {Notation{Notation::cbor}, Notation{Notation::message_pack}}) {
      const std::vector<Item> items = read_items(draft.bytes(), {header, sample.end}, notation);
      const int merit = merit_of(items, draft.bytes(), region.end) - (header > 0 ? 2 : 0);
      if (merit <= best) continue;
      best = merit;
      root = items.front().head.number;
    }
  }
  if (!root) return;
  ItemReducer(draft, read_items(draft.bytes(), {root->at.begin, region.end}, root->notation)).run();
  draft.knowledge().doubtful |= draft.accepted() > 0 && best < convincing_merit;
}

}  // namespace fzt::reducer
