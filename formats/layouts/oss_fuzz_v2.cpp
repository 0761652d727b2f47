// OSS-Fuzz's compile_native_go_fuzzer_v2: the scalars, one weight byte for each sequence, and then the
// sequences, which share the remaining bytes in proportion to their weights.
#include <fmt/format.h>

#include <numeric>

#include "fzt/formats/layouts/layouts_internal.h"

namespace fzt {
namespace {

constexpr std::size_t kMaxWeight = 255;

/// Weights that add up to `sum` and cut `total` bytes into `lengths`; nothing if there are none.
Bytes weights_with_sum(const std::vector<std::size_t>& lengths, std::size_t total, std::size_t sum) {
  const auto least_weight_for = [&](std::size_t length) { return (length * sum + total - 1) / total; };
  // The last sequence takes what is left, whatever its weight.
  std::vector<std::pair<std::size_t, std::size_t>> ranges(lengths.size(), {0, kMaxWeight});
  std::size_t spare = sum;
  for (std::size_t i = 0; i + 1 < lengths.size(); ++i) {
    ranges[i] = {least_weight_for(lengths[i]), std::min(least_weight_for(lengths[i] + 1) - 1, kMaxWeight)};
    if (ranges[i].first > std::min(ranges[i].second, spare)) return {};
    spare -= ranges[i].first;
  }
  Bytes weights;
  for (const auto& [least, most] : ranges) {
    const std::size_t extra = std::min(most - least, spare);
    weights += static_cast<char>(least + extra);
    spare -= extra;
  }
  return spare == 0 ? weights : Bytes();
}

Bytes find_weights(const std::vector<std::size_t>& lengths) {
  if (std::ranges::all_of(lengths, [](std::size_t length) { return length <= kMaxWeight; })) {
    return {lengths.begin(), lengths.end()};
  }
  const std::size_t total = std::reduce(lengths.begin(), lengths.end());
  for (std::size_t sum = 1; sum <= kMaxWeight * lengths.size(); ++sum) {
    if (Bytes weights = weights_with_sum(lengths, total, sum); !weights.empty()) return weights;
  }
  throw Unrepresentable(
      fmt::format("no one-byte weights of oss-fuzz-v2 give the lengths {}", fmt::join(lengths, ", ")));
}

Bytes write_oss_fuzz_v2(const Values& values) {
  Bytes out;
  std::vector<std::size_t> lengths;
  for (const Value& value : values) {
    if (is_sequence(value.type)) lengths.push_back(value.data.size());
    out += scalar_bytes(value, ByteOrder::big);
  }
  out += find_weights(lengths);
  for (const Value& value : values) out += value.data;
  return out;
}

Values read_oss_fuzz_v2(ByteView bytes, const Types& types) {
  const auto take_padded = [&](std::size_t size) {
    Bytes taken(take_front(bytes, size));
    taken.resize(size);
    return taken;
  };
  Values values;
  for (const Type type : types) {
    values.push_back(Value::of_bits(type, load_uint(take_padded(width_of(type)), ByteOrder::big)));
  }
  const Bytes weights = take_padded(std::ranges::count_if(types, is_sequence));
  std::size_t sum = 0;
  for (const std::uint8_t weight : weights) sum += weight;
  const std::size_t total = bytes.size();
  std::size_t index = 0;
  for (Value& value : values) {
    if (!is_sequence(value.type)) continue;
    const std::uint8_t weight = weights[index++];
    const std::size_t share = sum == 0 ? total / weights.size() : total * weight / sum;
    value.data = take_front(bytes, index == weights.size() ? total : share);
  }
  return values;
}

}  // namespace

Layout oss_fuzz_v2_layout() { return {"oss-fuzz-v2", write_oss_fuzz_v2, read_oss_fuzz_v2}; }

}  // namespace fzt
