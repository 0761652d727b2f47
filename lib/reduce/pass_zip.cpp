// ZIP states each size twice and points to its members by offset, which no guess at a framing would find.

#include <algorithm>

#include "fzt/reduce/passes_internal.h"
#include "fzt/reduce/search_internal.h"

namespace fzt::reducer {
namespace {

/// A member's local header and its entry in the directory have these at the same distances from their flags.
constexpr std::size_t kZipMethod = 2;
constexpr std::size_t kZipCrc = 8;
constexpr std::size_t kZipStoredSize = 12;
constexpr std::size_t kZipSize = 16;
constexpr std::size_t kZipNameLength = 20;
constexpr std::size_t kZipExtraLength = 22;

struct ZipHeader {
  std::size_t flags;
  Span name;
  Span extra;
};

struct ZipMember {
  ZipHeader local;
  ZipHeader central;
  Span entry;
  Span comment;
  Span data;
  /// From its local header up to the next one.
  Span whole;
};

class ZipReducer {
 public:
  ZipReducer(Draft& draft, std::size_t end_record)
      : draft_(draft), bytes_(draft.bytes()), end_record_(end_record) {}

  void run() {
    read_members();
    if (members_.empty()) return;
    add_directory_fields();
    const auto drop = [&](Span range) {
      Edit edit;
      for (std::size_t i = range.begin; i < range.end; ++i)
        edit.insert(edit.end(), {{members_[i].whole}, {members_[i].entry}});
      return edit;
    };
    std::vector<Edit> trimmings{cut(measured(end_record_ + 20, end_record_ + 22))};
    for (const Span kept : thin(draft_, members_.size(), {drop})) {
      for (std::size_t i = kept.begin; i < kept.end; ++i) add_trimmings(members_[i], trimmings);
    }
    accept_most(draft_, trimmings);
  }

 private:
  Number number(std::size_t at, std::uint8_t width) const {
    return read_number(bytes_, {at, bytes_.size()}, {Notation::little, width}).value_or(Number{});
  }

  /// What the two bytes at `at` count, from `begin` on.
  Span measured(std::size_t at, std::size_t begin) const {
    return {begin, std::min(begin + number(at, 2).value, bytes_.size())};
  }

  ZipHeader header(std::size_t flags, std::size_t name) const {
    const Span named = measured(flags + kZipNameLength, name);
    return {flags, named, measured(flags + kZipExtraLength, named.end)};
  }

  /// Stops at the first that is damaged, or out of order.
  void read_members() {
    const std::size_t directory = number(end_record_ + 16, 4).value;
    for (std::size_t at = directory; at + 46 <= end_record_ && bytes_.substr(at).starts_with("PK\1\2");) {
      const std::size_t begin = number(at + 42, 4).value;
      if (begin + 30 > directory || (!members_.empty() && begin < members_.back().data.end)) return;
      ZipMember member{header(begin + 6, begin + 30), header(at + 8, at + 46)};
      member.comment = measured(at + 32, member.central.extra.end);
      member.entry = {at, member.comment.end};
      member.data = {member.local.extra.end,
                     member.local.extra.end + number(at + 8 + kZipStoredSize, 4).value};
      member.whole = {begin, directory};
      if (member.data.end > directory || member.entry.end > end_record_) return;
      if (!members_.empty()) members_.back().whole.end = begin;
      members_.push_back(member);
      at = member.entry.end;
    }
  }

  void add(Field field) {
    field.certain = true;
    add_field(draft_.knowledge().fields, std::move(field));
  }

  void add_length(const Number& length, Span covers) {
    if (length.value == covers.size()) add({Field::length, length, covers});
  }

  void add_directory_fields() {
    const Span directory{members_.front().entry.begin, end_record_};
    std::vector<std::size_t> edges{directory.begin};
    for (const ZipMember& member : members_) {
      edges.push_back(member.entry.end);
      add_length(number(member.entry.begin + 42, 4), {0, member.whole.begin});
    }
    for (const std::size_t count : {end_record_ + 8, end_record_ + 10}) {
      add({.kind = Field::count, .number = number(count, 2), .covers = directory, .edges = edges});
    }
    add_length(number(end_record_ + 12, 4), directory);
    add_length(number(end_record_ + 16, 4), {0, directory.begin});
    add_length(number(end_record_ + 20, 2), {end_record_ + 22, bytes_.size()});
  }

  /// Makes a member's fields known, so that any pass can work on data that is not compressed.
  void add_trimmings(const ZipMember& member, std::vector<Edit>& trimmings) {
    const bool compressed = number(member.central.flags + kZipMethod, 2).value != 0;
    Edit emptied = cut(member.data);
    Edit no_extras;
    Edit renamed;
    for (const ZipHeader& header : {member.local, member.central}) {
      add_length(number(header.flags + kZipNameLength, 2), header.name);
      add_length(number(header.flags + kZipExtraLength, 2), header.extra);
      add_length(number(header.flags + kZipStoredSize, 4), member.data);
      if (!compressed) add_length(number(header.flags + kZipSize, 4), member.data);
      if (const Number crc = number(header.flags + kZipCrc, 4);
          !compressed && crc.value == kCrc32.of(member.data.of(bytes_))) {
        add({.kind = Field::checksum, .number = crc, .covers = member.data, .sum = &kCrc32});
      }
      if (compressed)
        emptied.push_back({{header.flags, header.flags + kZipNameLength}, Bytes(kZipNameLength, '\0')});
      no_extras.push_back({header.extra});
      renamed.push_back({{std::min(header.name.begin + 1, header.name.end), header.name.end}});
    }
    add_length(number(member.entry.begin + 32, 2), member.comment);
    trimmings.insert(trimmings.end(), {emptied, cut({member.data.end, member.whole.end}), no_extras,
                                       cut(member.comment), renamed});
  }

  Draft& draft_;
  ByteView bytes_;
  std::size_t end_record_;
  std::vector<ZipMember> members_;
};

}  // namespace

void reduce_zip(Draft& draft) {
  constexpr std::size_t end_record_size = 22;
  constexpr std::size_t longest_comment = 0xffff;
  const ByteView bytes = draft.bytes();
  const std::size_t tail = bytes.size() - std::min(bytes.size(), end_record_size + longest_comment);
  const std::size_t found = bytes.substr(tail).rfind("PK\5\6");
  if (found != ByteView::npos && tail + found + end_record_size <= bytes.size())
    ZipReducer(draft, tail + found).run();
}

}  // namespace fzt::reducer
