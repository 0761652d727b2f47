#include "fzt/formats/gofuzz/gofuzz.h"

#include "fzt/base/text.h"
#include "fzt/formats/libfuzzer/libfuzzer.h"

namespace fzt {
namespace {

/// What follows the SHA-1 that starts `name`; nothing if there is none.
std::string_view after_sha1(std::string_view name) {
  constexpr std::size_t digits = 40;
  return is_hex(name.substr(0, digits), digits) ? name.substr(digits) : std::string_view();
}

Facts read_gofuzz_name(std::string_view name) {
  const std::string_view tail = after_sha1(name);
  if (!tail.starts_with('-') || tail.find_first_not_of("0123456789", 1) != std::string_view::npos) return {};
  return {{"sha1", std::string(name.substr(0, name.size() - tail.size()))},
          {"depth", std::string(tail.substr(1))}};
}

void sift_gofuzz_folder(Folder& folder, const ListOptions& options) {
  folder.drop_files([](std::string_view name) {
    return (name.ends_with(".quoted") || name.ends_with(".output")) && after_sha1(name).starts_with('.');
  });
  if (!folder.has_subfolder("crashers") ||
      !(folder.has_subfolder("suppressions") || folder.has_subfolder("corpus"))) {
    return;
  }
  folder.drop_subfolders([&](std::string_view name) {
    return name == "suppressions" || (name == "corpus" && options.findings_only);
  });
  folder.keep_only_subfolders([](std::string_view name) { return name == "corpus" || name == "crashers"; },
                              "not in go-fuzz's corpus or crashers");
}

}  // namespace

Engine gofuzz_engine() { return {"go-fuzz", raw_format, read_gofuzz_name, sift_gofuzz_folder}; }

}  // namespace fzt
