#pragma once

#include <zip.h>
#include <zlib.h>

#include <cstring>
#include <memory>
#include <optional>

#include "fzt/reduce/toys/container_internal.h"
#include "fzt/reduce/toys/text_internal.h"

namespace fzt::toy {

/// Written by libzip, with the members compressed, but for "doc.json" if `stored`.
inline Bytes zip_of(const std::vector<std::pair<std::string, Bytes>>& members, bool stored) {
  zip_source_t* source = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(source);
  zip_t* archive = zip_open_from_source(source, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, contents] : members) {
    const zip_int64_t index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, contents.data(), contents.size(), 0), 0);
    zip_set_file_compression(archive, index, stored && name == "doc.json" ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 0);
    zip_file_set_dostime(archive, index, 0, 33, 0);
    zip_file_set_comment(archive, index, "note", 4, 0);
  }
  zip_close(archive);
  Bytes bytes(1 << 20, '\0');
  zip_source_open(source);
  bytes.resize(zip_source_read(source, bytes.data(), bytes.size()));
  zip_source_free(source);
  return bytes;
}

/// Nothing unless libzip finds the archive consistent and the member whole.
inline std::optional<Bytes> zip_member(ByteView bytes, const char* name) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open_from_source(source, ZIP_CHECKCONS | ZIP_RDONLY, nullptr), zip_discard);
  if (archive == nullptr) return zip_source_free(source), std::nullopt;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive.get(), name, 0), zip_fclose);
  Bytes contents(1 << 14, '\0');
  const zip_int64_t size = file != nullptr ? zip_fread(file.get(), contents.data(), contents.size()) : -1;
  if (size < 0 || zip_fread(file.get(), &contents.back(), 1) != 0) return std::nullopt;
  return contents.substr(0, size);
}

/// The bug: there is a member "index", and "doc.json" has the bug of the JSON toy.
inline Toy zip_toy(bool stored) {
  const Toy json = text_toys()[0];
  const auto generate = [=](Random& random) {
    std::vector<std::pair<std::string, Bytes>> members(12);
    for (auto& member : members) member = {random.word(), random.word(10, 400)};
    members[random.between(0, 5)].first = "index";
    members[random.between(6, 11)] = {"doc.json", json.generate(random)};
    return zip_of(members, stored);
  };
  const auto fails = [=](ByteView input) {
    return zip_member(input, "index") && json.fails(zip_member(input, "doc.json").value_or(""));
  };
  // DEFLATE adds two bytes to a text that it cannot shorten.
  return {stored ? "zip" : "deflated_zip",
          generate,
          fails,
          2 * (30 + 46) + 22 + 2 * std::strlen("indexdoc.json") + json.smallest + (stored ? 0 : 2),
          9000,
          /*exact=*/stored};
}

/// `inner`, as a gzip file or, after a length, as a zlib stream.
inline Toy compressed_toy(const Toy& inner, bool gzip) {
  const int window = gzip ? MAX_WBITS + 16 : MAX_WBITS;
  const auto pump = [](z_stream& stream, ByteView in, int (*step)(z_streamp, int), int (*end)(z_streamp)) {
    Bytes out(1 << 14, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(in.data()));
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = out.size();
    const bool whole = step(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
    end(&stream);
    return out.substr(0, whole ? stream.total_out : 0);
  };
  const auto generate = [=](Random& random) {
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY);
    const Bytes bytes = pump(stream, inner.generate(random), deflate, deflateEnd);
    return gzip ? bytes : store_uint(bytes.size(), 4, ByteOrder::big) + bytes;
  };
  const auto fails = [=](ByteView input) {
    Cursor in{input};
    if (!gzip && in.big(4) + 4 != input.size()) return false;
    z_stream stream{};
    inflateInit2(&stream, window);
    return inner.fails(pump(stream, in.rest, inflate, inflateEnd));
  };
  return {.name = gzip ? "gzip" : "zlib",
          .generate = generate,
          .fails = fails,
          .smallest = inner.smallest + 2 + (gzip ? 18 : 10),
          .exact = false};
}

/// `inner`, as lines of base64 or of hex between two marks.
inline Toy armoured_toy(const std::string& name, const Toy& inner, bool hex) {
  const auto generate = [=](Random& random) {
    const Bytes digits = (hex ? to_hex : to_base64)(inner.generate(random));
    Bytes text = "<\r\n";
    for (std::size_t at = 0; at < digits.size(); at += 64) text += digits.substr(at, 64) + "\r\n";
    return text + '>';
  };
  const auto fails = [=](ByteView input) {
    if (!input.starts_with('<') || !input.ends_with('>')) return false;
    Bytes digits(input.substr(1, input.size() - 2));
    std::erase_if(digits, [](char byte) { return byte == '\r' || byte == '\n'; });
    return inner.fails((hex ? from_hex : from_base64)(digits).value_or(""));
  };
  const std::size_t encoded_size = hex ? 2 * inner.smallest : (inner.smallest + 2) / 3 * 4;
  return {name, generate, fails, 2 + encoded_size, 4000, /*exact=*/hex};
}

/// `inner`, after a header that gives its size in digits.
inline Toy message_toy(const Toy& inner) {
  const auto generate = [=](Random& random) {
    const Bytes body = inner.generate(random);
    return "size: " + std::to_string(body.size()) + "\nfrom: " + random.word() + "\n\n" + body;
  };
  const auto fails = [=](ByteView input) {
    Cursor in{input};
    in.expect("size: ");
    const std::size_t size = in.decimal();
    in.take(in.rest.find("\n\n"));
    return in.skip("\n\n") && in.rest.size() == size && inner.fails(in.rest);
  };
  return {"message", generate, fails, inner.smallest + 10};
}

inline std::vector<Toy> archive_toys() {
  return {zip_toy(true),
          zip_toy(false),
          compressed_toy(text_toys()[0], true),
          compressed_toy(text_toys()[1], false),
          armoured_toy("base64", Container{.length = Container::der}.toy(""), false),
          armoured_toy("hex", text_toys()[0], true),
          armoured_toy("base64_gzip", compressed_toy(text_toys()[0], true), false),
          message_toy(text_toys()[0])};
}

}  // namespace fzt::toy
