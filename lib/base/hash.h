#pragma once

#include <cstdint>
#include <string>

#include "fzt/base/bytes.h"

namespace fzt {

/// XXH3. The same on every machine and in every release: bug ids and shards depend on it.
std::uint64_t hash64(ByteView bytes, std::uint64_t seed = 0);

/// Lowercase hex.
std::string to_hex(ByteView bytes);
std::string sha1_hex(ByteView bytes);
std::string sha256_hex(ByteView bytes);

}  // namespace fzt
