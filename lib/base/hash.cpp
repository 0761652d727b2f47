#include "fzt/base/hash.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <xxhash.h>

namespace fzt {
namespace {

const std::uint8_t* octets(ByteView bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

template <std::size_t size, class Context>
std::string digest_hex(ByteView bytes, void (*init)(Context*),
                       void (*update)(Context*, std::size_t, const std::uint8_t*),
                       void (*finish)(Context*, std::size_t, std::uint8_t*)) {
  Context context;
  std::uint8_t digest[size];
  init(&context);
  update(&context, bytes.size(), octets(bytes));
  finish(&context, size, digest);
  return to_hex({reinterpret_cast<const char*>(digest), size});
}

}  // namespace

std::uint64_t hash64(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Fingerprint fingerprint_of(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::optional<Bytes> from_hex(std::string_view text) {
  Bytes bytes(BASE16_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = 0;
  base16_decode_ctx decoder;
  base16_decode_init(&decoder);
  base16_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(),
                       text.data());
  return to_hex(bytes) == text ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string to_hex(ByteView bytes) {
  std::string text(BASE16_ENCODE_LENGTH(bytes.size()), '\0');
  base16_encode_update(text.data(), bytes.size(), octets(bytes));
  return text;
}

std::string to_base64(ByteView bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), octets(bytes));
  return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
  Bytes bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = 0;
  base64_decode_ctx decoder;
  base64_decode_init(&decoder);
  if (base64_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(),
                           text.data()) == 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

std::string sha1_hex(ByteView bytes) {
  return digest_hex<SHA1_DIGEST_SIZE>(bytes, sha1_init, sha1_update, sha1_digest);
}

std::string sha256_hex(ByteView bytes) {
  return digest_hex<SHA256_DIGEST_SIZE>(bytes, sha256_init, sha256_update, sha256_digest);
}

}  // namespace fzt
