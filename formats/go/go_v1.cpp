#include "fzt/formats/go/go_v1.h"

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/base/text.h"

namespace fzt {
namespace {

class GoV1Format : public Format {
 public:
  std::string_view name() const override { return "go-v1"; }

  /// Generous, so that another version, UTF-16, or the no-break spaces of text pasted from a web page get an
  /// error and are not taken for raw.
  bool recognizes(ByteView head) const override {
    constexpr std::string_view any_version = kGoHeader.substr(0, kGoHeader.size() - 1);
    if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
      std::string narrow(head.substr(2, 2 * kGoHeader.size()));
      std::erase(narrow, '\0');
      return narrow.starts_with(any_version);
    }
    head = trim(without_bom(head));
    return head.starts_with(any_version) || head.starts_with("go\u00a0test\u00a0fuzz\u00a0v");
  }

  Entry decode(Bytes contents, std::string_view path, const DecodeOptions&) const override {
    return {this, decode_go_v1(contents, path)};
  }
  Bytes encode(const Values& values, const Entry&) const override { return encode_go_v1(values); }
  std::string file_name(ByteView encoded, const Naming&) const override { return go_file_name(encoded); }
};

Facts read_go_name(std::string_view name) {
  if (!is_hex(name, 16) && !is_hex(name, 64)) return {};
  return {{"sha256", std::string(name)}};
}

bool names_go_corpus(const fs::path& folder) {
  const fs::path above = folder.parent_path();
  return folder.filename().string().starts_with("Fuzz") && above.filename() == "fuzz" &&
         above.parent_path().filename() == "testdata";
}

void sift_go_folder(Folder& folder, const ListOptions& options) {
  if (!names_go_corpus(folder.real_path) && !is_go_corpus_folder(folder.path)) return;
  folder.drop_subfolders([](std::string_view) { return true; }, "a subfolder, which Go does not read");
  if (options.format != nullptr && options.format != &go_v1_format()) return;
  parallel_for(folder.files.size(), 0, [&](std::size_t index, unsigned) {
    Input& file = folder.files[index];
    try {
      if (!go_v1_format().recognizes(read_head(file))) return;
    } catch (const Error&) {
      // It stays an input, and whoever reads it reports the cause.
    }
    file.neighbours = &go_v1_format();
  });
  std::erase_if(folder.files, [&](const Input& file) {
    if (file.neighbours == nullptr)
      folder.skipped.push_back({file.path, "not a Go corpus entry; see fzt check"});
    return file.neighbours == nullptr;
  });
}

}  // namespace

bool is_go_corpus_folder(const std::string& path) { return names_go_corpus(whole_path(path)); }

const Format& go_v1_format() {
  static const GoV1Format format;
  return format;
}

Engine go_engine() { return {"Go", go_v1_format, read_go_name, sift_go_folder}; }

}  // namespace fzt
