#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "fzt/base/bytes.h"

namespace fzt {

/// XXH3. The same on every machine and in every release: bug ids and shards depend on it.
std::uint64_t hash64(ByteView bytes, std::uint64_t seed = 0);

/// 128 bits of XXH3, which stand for contents when looking for duplicates.
using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;
Fingerprint fingerprint_of(ByteView bytes);

/// Lowercase hex.
std::string to_hex(ByteView bytes);
/// Nothing unless `text` is what to_hex gives.
std::optional<Bytes> from_hex(std::string_view text);
/// With `=` padding and no line breaks.
std::string to_base64(ByteView bytes);
/// Skips white space, and does not need the padding. Nothing for another character.
std::optional<Bytes> from_base64(std::string_view text);
std::string sha1_hex(ByteView bytes);
std::string sha256_hex(ByteView bytes);

}  // namespace fzt
