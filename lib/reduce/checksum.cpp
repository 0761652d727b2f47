#include <zlib.h>

#include <algorithm>

#include "fzt/reduce/checksum_internal.h"

namespace fzt::reducer {
namespace {

constexpr std::size_t kSumWidth = 4;
/// How far into a region a checksum, or the span it covers, may start.
constexpr std::size_t kSumReach = 48;

/// A sum that can be taken in parts, which makes it cheap to try many spans.
struct Algorithm {
  const Sum& sum;
  uLong (*update)(uLong, const Bytef*, z_size_t);
  uLong (*join)(uLong, uLong, z_off_t);

  uLong extend(uLong so_far, ByteView more) const {
    return update(so_far, reinterpret_cast<const Bytef*>(more.data()), more.size());
  }
  uLong of(ByteView bytes) const { return sum.of(bytes); }
};

const Algorithm kAlgorithms[] = {{kCrc32, crc32_z, crc32_combine}, {kAdler32, adler32_z, adler32_combine}};

/// Adds a field if `sum` is stored at `at`, in either byte order.
void match_sum(ByteView bytes, std::size_t at, const Algorithm& algorithm, uLong sum, Span covers,
               Fields& found) {
  // The Adler-32 of a few small bytes is two small numbers, and those are everywhere.
  const bool faint = covers.size() < 64 && (sum >> 16 < 256 || (sum & 0xffff) < 128);
  const bool commonplace =
      &algorithm.sum == &kAdler32 ? faint || (sum & 0xffff) == 1 : sum == 0 || sum == 0xffffffff;
  if (commonplace) return;
  for (const ByteOrder order : {ByteOrder::big, ByteOrder::little}) {
    if (load_uint({bytes.data() + at, kSumWidth}, order) != sum) continue;
    const Notation notation{order == ByteOrder::big ? Notation::big : Notation::little, kSumWidth};
    add_field(found, {.kind = Field::checksum,
                      .number = {notation, {at, at + kSumWidth}, sum},
                      .covers = covers,
                      .sum = &algorithm.sum});
  }
}

/// Tries the spans that end at `end`. The long body is summed once, and joined to each short head.
void match_spans_to(ByteView bytes, Span region, std::size_t end, const Algorithm& algorithm, Fields& found) {
  const Span head{region.begin, std::min(end, region.begin + kSumReach)};
  const Span body{head.end, end};
  const uLong body_sum = algorithm.of(body.of(bytes));
  const auto sum_from = [&](ByteView start) {
    return body.empty() ? algorithm.of(start)
                        : algorithm.join(algorithm.of(start), body_sum, static_cast<z_off_t>(body.size()));
  };
  for (std::size_t begin = head.begin; begin < head.end; ++begin) {
    const uLong sum = sum_from(Span{begin, head.end}.of(bytes));
    for (std::size_t at = region.begin; at + kSumWidth <= begin; ++at) {
      match_sum(bytes, at, algorithm, sum, {begin, end}, found);
    }
    for (std::size_t at = end; at + kSumWidth <= region.end; ++at) {
      match_sum(bytes, at, algorithm, sum, {begin, end}, found);
    }
    if (end == region.end && begin + kSumWidth <= head.end) {
      Bytes zeroed(head.of(bytes));
      zeroed.replace(begin - head.begin, kSumWidth, kSumWidth, '\0');
      match_sum(bytes, begin, algorithm, sum_from(zeroed), region, found);
    }
  }
}

}  // namespace

void write_checksum(Bytes& bytes, const Field& checksum) {
  const Span at = checksum.number.at;
  bytes.replace(at.begin, at.size(), at.size(), '\0');
  if (const auto sum = rewrite_number(bytes, checksum.number, checksum.sum->of(checksum.covers.of(bytes)))) {
    bytes.replace(at.begin, at.size(), *sum);
  }
}

Fields checksums_around(ByteView bytes, Span region) {
  Fields found;
  for (const Algorithm& algorithm : kAlgorithms) {
    for (const std::size_t trailer : {0, 4, 5, 6, 8}) {
      if (region.size() > std::max(trailer, kSumWidth)) {
        match_spans_to(bytes, region, region.end - trailer, algorithm, found);
      }
    }
  }
  return found;
}

Fields checksums_within(ByteView bytes) {
  constexpr std::size_t most_steps = 1 << 18;
  Fields found;
  const std::size_t starts = std::min(bytes.size(), most_steps / (bytes.size() + 1));
  for (const Algorithm& algorithm : kAlgorithms) {
    for (std::size_t begin = 0; begin < starts; ++begin) {
      uLong sum = algorithm.of("");
      for (std::size_t end = begin + 1; end + kSumWidth <= bytes.size(); ++end) {
        sum = algorithm.extend(sum, bytes.substr(end - 1, 1));
        match_sum(bytes, end, algorithm, sum, {begin, end}, found);
      }
    }
  }
  return found;
}

}  // namespace fzt::reducer
