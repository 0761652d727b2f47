#pragma once

#include <zip.h>

#include <cstring>
#include <memory>
#include <optional>

#include "fzt/reduce/toys/text_internal.h"

namespace fzt::toy {

/// Written by libzip, with every member but "doc.json" compressed.
inline Bytes zip_of(const std::vector<std::pair<std::string, Bytes>>& members) {
  zip_source_t* source = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(source);
  zip_t* archive = zip_open_from_source(source, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, contents] : members) {
    const zip_int64_t index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, contents.data(), contents.size(), 0), 0);
    zip_set_file_compression(archive, index, name == "doc.json" ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 0);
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
inline Toy zip_toy() {
  const Toy json = text_toys()[0];
  const auto generate = [=](Random& random) {
    std::vector<std::pair<std::string, Bytes>> members(12);
    for (auto& member : members) member = {random.word(), random.word(10, 400)};
    members[random.between(0, 5)].first = "index";
    members[random.between(6, 11)] = {"doc.json", json.generate(random)};
    return zip_of(members);
  };
  const auto fails = [=](ByteView input) {
    return zip_member(input, "index") && json.fails(zip_member(input, "doc.json").value_or(""));
  };
  return {"zip", generate, fails, 2 * (30 + 46) + 22 + 2 * std::strlen("indexdoc.json") + json.smallest,
          8000};
}

}  // namespace fzt::toy
