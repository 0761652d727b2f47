#include <zlib.h>

#include <algorithm>
#include <new>

#include "fzt/reduce/deflate_internal.h"

namespace fzt::reducer {
namespace {

/// zlib's way to ask for no header or trailer.
constexpr int kBareStream = -MAX_WBITS;

z_stream stream_over(ByteView bytes) {
  return {.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data())),
          .avail_in = static_cast<uInt>(bytes.size())};
}

void write_into(z_stream& stream, Bytes& room) {
  stream.next_out = reinterpret_cast<Bytef*>(room.data()) + stream.total_out;
  stream.avail_out = room.size() - stream.total_out;
}

}  // namespace

std::optional<Inflated> inflated(ByteView bytes) {
  constexpr std::size_t largest = 16 << 20;
  z_stream stream = stream_over(bytes.substr(0, largest));
  if (inflateInit2(&stream, kBareStream) != Z_OK) throw std::bad_alloc();
  Bytes contents;
  int status = Z_OK;
  while (status == Z_OK && contents.size() < largest) {
    contents.resize(std::max<std::size_t>(2 * contents.size(), 256));
    write_into(stream, contents);
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_OK && stream.avail_out > 0) status = Z_BUF_ERROR;
  }
  contents.resize(stream.total_out);
  inflateEnd(&stream);
  if (status != Z_STREAM_END && status != Z_BUF_ERROR) return std::nullopt;
  return Inflated{std::move(contents), stream.total_in};
}

Bytes deflated(ByteView contents) {
  z_stream stream = stream_over(contents);
  const int level = contents.size() < 1 << 16 ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION;
  if (deflateInit2(&stream, level, Z_DEFLATED, kBareStream, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  Bytes bytes(deflateBound(&stream, contents.size()), '\0');
  write_into(stream, bytes);
  deflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return bytes;
}

}  // namespace fzt::reducer
