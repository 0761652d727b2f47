#include "fzt/formats/afl/afl.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "fzt/base/text.h"
#include "fzt/formats/libfuzzer/libfuzzer.h"

namespace fzt {
namespace {

/// `id:N`, or `id_N` where colons are not allowed.
std::optional<std::size_t> afl_id(std::string_view name) {
  constexpr std::size_t least_digits = 6;
  if (!name.starts_with("id:") && !name.starts_with("id_")) return std::nullopt;
  const char* const digits = name.data() + 3;
  std::uint32_t id = 0;
  const auto [end, error] = std::from_chars(digits, name.data() + name.size(), id);
  if (error != std::errc() || end < digits + least_digits) return std::nullopt;
  return id;
}

/// The name that a seed had before any AFL run renamed it.
std::string_view name_before_afl(std::string_view name) {
  while (afl_id(name)) {
    const std::size_t field = name.find(fmt::format(",orig{}", name[2]));
    if (field == std::string_view::npos) break;
    name.remove_prefix(field + 6);
  }
  return name;
}

class AflFormat : public RawFormat {
 public:
  std::string_view name() const override { return "afl"; }

  std::string file_name(ByteView, const Naming& naming) const override {
    // afl-fuzz adds its own fields, and the result must still be a legal file name.
    constexpr std::size_t longest_origin = 128;
    std::string origin(name_before_afl(naming.origin).substr(0, longest_origin));
    if (printable(origin) != origin || naming.portable) {
      const auto unsafe = [](char c) { return c < ' ' || c > '~' || contains("<>:\"\\|?*", {&c, 1}); };
      std::ranges::replace_if(origin, unsafe, '_');
      if (origin.ends_with('.') || origin.ends_with(' ')) origin.back() = '_';
    }
    return fmt::format("id{0}{1:06},orig{0}{2}", naming.portable ? '_' : ':', naming.number, origin);
  }

  std::size_t number_after(std::string_view file_name) const override {
    const std::optional<std::size_t> id = afl_id(file_name);
    return id ? *id + 1 : 0;
  }

  std::string_view caveat(const Values& values) const override {
    const std::size_t size = values.front().data.size();
    return size == 0           ? "afl-fuzz skips empty files"
           : size > (1U << 20) ? "afl-fuzz reads only the first MiB"
                               : "";
  }
};

Facts read_afl_name(std::string_view name) {
  if (!afl_id(name)) return {};
  constexpr std::pair<std::string_view, std::string_view> meanings[] = {
      {"sig", "signal"},  {"src", "parent"},         {"time", kAflTimeFact},
      {"op", "mutation"}, {"pos", "position"},       {"val", "value"},
      {"rep", "repeats"}, {"sync", "imported from"}, {"orig", "original name"}};
  const char separator = name[2];
  Facts facts;
  while (!name.empty()) {
    // The original name comes last, and may hold commas of its own.
    const std::string_view field = name.starts_with("orig") ? name : name.substr(0, name.find(','));
    name.remove_prefix(std::min(field.size() + 1, name.size()));
    const std::size_t cut = field.find(separator);
    std::string_view key = cut == std::string_view::npos ? "tag" : field.substr(0, cut);
    for (const auto& meaning : meanings) {
      if (key == meaning.first) key = meaning.second;
    }
    facts.push_back({std::string(key), std::string(field.substr(cut + 1))});
  }
  return facts;
}

/// With the dated folders that a resumed run leaves.
bool is_findings_folder(std::string_view name) {
  name = name.substr(0, name.find_first_of("._"));
  return name == "crashes" || name == "hangs";
}

bool is_afl_bookkeeping(std::string_view name) {
  constexpr std::string_view names[] = {"fuzzer_stats",   "fuzzer_setup", "plot_data",    "plot_det_data",
                                        "cmdline",        "fuzz_bitmap",  "is_main_node", "target_hash",
                                        "fastresume.bin", "queue_data"};
  return name.starts_with('.') || std::ranges::find(names, name) != std::end(names);
}

void sift_afl_folder(Folder& folder, const ListOptions& options) {
  const bool has_findings = std::ranges::any_of(folder.subfolders, is_findings_folder);
  const bool has_queue = folder.has_subfolder("queue");
  const bool has_stats = folder.has_file("fuzzer_stats") || folder.has_file("fuzzer_setup");
  if ((has_findings || has_queue) && (has_stats || (has_findings && has_queue))) {
    folder.drop_files(is_afl_bookkeeping);
    folder.drop_subfolders([&](std::string_view name) {
      return name == "_resume" || (name == "queue" && options.findings_only);
    });
    folder.keep_only_subfolders(
        [](std::string_view name) { return name == "queue" || is_findings_folder(name); },
        "not in AFL's queue, crashes or hangs");
  } else if (folder.has_file("README.txt")) {
    const auto afl_named = [](const Input& file) { return afl_id(base_name(file.path)).has_value(); };
    if (is_findings_folder(base_name(folder.real_path)) || std::ranges::any_of(folder.files, afl_named)) {
      folder.drop_files([](std::string_view name) { return name == "README.txt"; });
    }
  }
}

}  // namespace

const Format& afl_format() {
  static const AflFormat format;
  return format;
}

Engine afl_engine() { return {"AFL", raw_format, read_afl_name, sift_afl_folder}; }

}  // namespace fzt
