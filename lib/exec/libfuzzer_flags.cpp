#include <fmt/core.h>

#include <charconv>

#include "fzt/base/error.h"
#include "fzt/base/file.h"
#include "fzt/exec/libfuzzer_flags_internal.h"

namespace fzt {

void read_options_file(Target& target, const Monitor& monitor) {
  const std::string path = target.program + ".options";
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  const Bytes text = read_file(path);
  const Environment variables = {
      {"[asan]", "ASAN_OPTIONS"}, {"[msan]", "MSAN_OPTIONS"}, {"[ubsan]", "UBSAN_OPTIONS"}};
  std::string section;
  std::vector<std::string> flags;
  std::size_t number = 0;
  for (const std::string_view raw : split_lines(without_bom(text))) {
    const std::string_view line = trim(raw);
    const std::size_t equals = line.find_first_of("=:");
    ++number;
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    if (line[0] == '[') {
      section = line;
      continue;
    }
    if (equals == std::string_view::npos)
      throw Error(fmt::format("{}:{}: expected `key = value`", path, number));
    const std::string_view key = trim(line.substr(0, equals));
    const std::string setting = fmt::format("{}={}", key, trim(line.substr(equals + 1)));
    // These steer fuzzing; here they would only cut inputs short, hide reports or name missing files.
    const bool steers = key == "max_len" || key == "dict" || key == "close_fd_mask";
    if (section == "[libfuzzer]" && !steers && target.driver == Driver::libfuzzer)
      flags.push_back('-' + setting);
    if (const auto variable = variables.find(section); variable != variables.end()) {
      std::string& options = target.sanitizer_options[variable->second];
      options.append(options.empty() ? "" : ":").append(setting);
    }
  }
  target.argv.insert(target.argv.begin() + 1, flags.begin(), flags.end());
  monitor.note(fmt::format("using {}.options", target.argv[0]));
}

void read_libfuzzer_flags(Target& target) {
  for (std::size_t i = 1; i < target.argv.size() && target.argv[i] != kRestIsNotLibFuzzers; ++i) {
    const std::string& word = target.argv[i];
    const std::string name = word.substr(0, word.find('='));
    std::uint64_t value = 0;
    if (name != word) std::from_chars(&word[name.size() + 1], word.data() + word.size(), value);
    if (name == "-timeout" && value != 0) target.timeout = std::chrono::seconds(value);
    if (name == "-rss_limit_mb") target.memory_limit = value << 20;
    if (name == "-malloc_limit_mb" && value != 0) target.malloc_limit = value << 20;
    if (name == "-max_len") target.max_length = value;
    if (name == "-detect_leaks") target.detect_leaks = value != 0;
    const bool other_mode =
        value != 0 && (name == "-fork" || name == "-jobs" || name == "-merge" || name == "-minimize_crash");
    if (other_mode || (!word.starts_with('-') && fs::is_directory(word))) {
      throw Error(
          fmt::format("{}: the argument '{}' would make it fuzz rather than run an input; leave it out",
                      target.argv[0], word));
    }
  }
}

}  // namespace fzt
