#include <algorithm>
#include <map>

#include "fzt/reduce/alphabet_internal.h"
#include "fzt/reduce/deflate_internal.h"
#include "fzt/reduce/passes_internal.h"

namespace fzt::reducer {
namespace {

/// Four bytes outside a stream that give the size of its contents, or their checksum.
struct Digest {
  const Sum* sum;
  ByteOrder order;
  Span at;

  Bytes of(ByteView contents) const {
    return store_uint(sum != nullptr ? sum->of(contents) : contents.size(), 4, order);
  }
};

std::vector<Digest> digests_of(ByteView contents, ByteView bytes, Span stream) {
  constexpr std::size_t most = 16;
  std::vector<Digest> digests;
  for (Digest digest : {Digest{&kCrc32, ByteOrder::little},
                        {&kCrc32, ByteOrder::big},
                        {&kAdler32, ByteOrder::big},
                        {nullptr, ByteOrder::little},
                        {nullptr, ByteOrder::big}}) {
    const Bytes value = digest.of(contents);
    for (std::size_t at = bytes.find(value); at != ByteView::npos && digests.size() < most;
         at = bytes.find(value, at + 1)) {
      digest.at = {at, at + value.size()};
      const auto clashes = [&](const Digest& other) { return other.at.overlaps(digest.at); };
      if (!digest.at.overlaps(stream) && std::ranges::none_of(digests, clashes)) digests.push_back(digest);
    }
  }
  return digests;
}

/// Where a stream might start, and whether a known header says that it does.
std::map<std::size_t, bool> stream_starts(ByteView bytes, const Fields& fields) {
  constexpr std::size_t longest_gzip_header = 128;
  std::map<std::size_t, bool> starts;
  for (const Field& field : fields) starts[field.covers.begin] |= field.certain;
  for (std::size_t at = 0; at + 10 < bytes.size() && starts.size() < 4096; ++at) {
    const std::uint64_t two = load_uint(bytes.substr(at, 2), ByteOrder::big);
    if ((two & 0x8f20) == 0x0800 && two % 31 == 0) starts[at + 2] = true;
    if (two != 0x1f8b || bytes[at + 2] != 8) continue;
    starts[at + 10] = bytes[at + 3] == 0;
    for (std::size_t size = 11; size < longest_gzip_header && at + size < bytes.size(); ++size)
      starts.emplace(at + size, false);
  }
  return starts;
}

}  // namespace

void reduce_compressed(Draft& draft) {
  const ByteView bytes = draft.bytes();
  if (is_all_text(bytes)) return;
  std::size_t read_to = 0;
  for (const auto& [begin, announced] : stream_starts(bytes, draft.knowledge().fields)) {
    const std::optional<Inflated> stream = begin >= read_to ? inflated(bytes.substr(begin)) : std::nullopt;
    if (!stream || stream->contents.size() < 4) continue;
    const Span span{begin, begin + stream->size};
    const std::vector<Digest> digests = digests_of(stream->contents, bytes, span);
    const auto is_sum = [](const Digest& digest) { return digest.sum != nullptr; };
    if (!(announced && span.size() >= 16) && std::ranges::none_of(digests, is_sum)) continue;
    const auto put_back = [&](ByteView contents) {
      Edit edit{{span, deflated(contents)}};
      for (const Digest& digest : digests) edit.push_back({digest.at, digest.of(contents)});
      return edit;
    };
    // Such as pixels, whose number is stated elsewhere and whose values do not matter.
    Bytes contents(stream->contents.size(), '\0');
    if (!draft.attempt(put_back(contents))) contents = stream->contents;
    draft.reduce_contents(contents, put_back, run_all_passes);
    read_to = span.end;
  }
}

}  // namespace fzt::reducer
