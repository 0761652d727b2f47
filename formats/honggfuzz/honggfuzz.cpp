#include "fzt/formats/honggfuzz/honggfuzz.h"

#include <algorithm>

#include "fzt/base/text.h"
#include "fzt/formats/libfuzzer/libfuzzer.h"

namespace fzt {
namespace {

bool is_honggfuzz_crash(std::string_view name) {
  return name.starts_with("SIG") && contains(name, ".STACK.");
}
bool is_honggfuzz_coverage(std::string_view name) { return name.ends_with(".honggfuzz.cov"); }

Facts read_honggfuzz_name(std::string_view name) {
  if (is_honggfuzz_coverage(name)) return {{"checksum", std::string(name.substr(0, name.find('.')))}};
  if (!is_honggfuzz_crash(name)) return {};
  constexpr std::pair<std::string_view, std::string_view> fields[] = {{"PC", "pc"},
                                                                      {"STACK", "stack hash"},
                                                                      {"CODE", "signal code"},
                                                                      {"ADDR", "address"},
                                                                      {"INSTR", "instruction"}};
  const std::vector<std::string_view> parts = split(name, '.');
  Facts facts = {{"signal", std::string(parts.front())}};
  for (const auto& [marker, key] : fields) {
    const auto found = std::find(parts.begin(), parts.end() - 1, marker);
    if (found != parts.end() - 1) facts.push_back({std::string(key), std::string(found[1])});
  }
  return facts;
}

/// By default honggfuzz keeps its corpus, its crashes and its reports in one folder.
void sift_honggfuzz_folder(Folder& folder, const ListOptions& options) {
  const auto crash = [](const Input& file) { return is_honggfuzz_crash(base_name(file.path)); };
  const bool drop_corpus = options.findings_only && std::ranges::any_of(folder.files, crash);
  folder.drop_files([&](std::string_view name) {
    return name == "HONGGFUZZ.REPORT.TXT" || name.starts_with("HF.sanitizer.log") ||
           (drop_corpus && is_honggfuzz_coverage(name));
  });
}

}  // namespace

Engine honggfuzz_engine() { return {"honggfuzz", raw_format, read_honggfuzz_name, sift_honggfuzz_folder}; }

}  // namespace fzt
