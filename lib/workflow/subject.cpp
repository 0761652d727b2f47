#include "fzt/workflow/subject.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "fzt/base/file.h"
#include "fzt/exec/go_package.h"
#include "fzt/formats/formats.h"

namespace fzt {

struct Subject::Pattern : RE2 {
  static RE2::Options for_bytes() {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    return options;
  }

  explicit Pattern(const std::string& text) : RE2("(?m)" + text, for_bytes()) {
    if (!ok()) throw Error(fmt::format("--match '{}': {}", text, error()));
  }
};

Subject::Subject(const TargetChoice& choice, const RunOptions& options, const Monitor& monitor, bool coverage)
    : options_(options),
      monitor_(monitor),
      match_(options.match.empty() ? nullptr : std::make_unique<Pattern>(options.match)),
      layout_(options.layout.empty() ? plain_layout() : find_layout(options.layout)),
      decoding_{options.from.empty() ? nullptr : &find_format(options.from), options.types, options.object},
      coverage_(coverage),
      target_(load_target(choice, monitor, coverage)),
      go_types_(target_.driver == Driver::go_test ? go_argument_types(target_, monitor) : Types()),
      workers_(affordable_workers(options.jobs)),
      analyzer_(options.signature(), {target_.folder, fs::path(target_.program).parent_path()}) {
  if (!go_types_.empty()) decoding_.types = go_types_;
  if (options.runner && !runner_fits(*options.runner, target_)) {
    throw Error(fmt::format("{}: the {} runner does not fit this target",
                            target_.go_built ? target_.go_fuzz : target_.argv[0],
                            runner_name(*options.runner)));
  }
}

Subject::~Subject() = default;

Duration Subject::timeout() const {
  return options_.timeout.value_or(target_.timeout.value_or(RunLimits().timeout));
}

Case Subject::load(const Input& input, bool as_values) const {
  Bytes contents = read_input(input);
  const bool exact_go = has_exact_go_header(contents);
  Case loaded{decode_entry(input, std::move(contents), decoding_)};
  const bool raw = loaded.entry.is_raw();
  const bool unpacks = raw && (!go_types_.empty() || (as_values && !options_.types.empty()));
  loaded.typed = !raw || unpacks;
  loaded.native = !input.in_archive() && is_native(*loaded.entry.format) && (raw || exact_go);
  try {
    loaded.values = unpacks ? unpack(layout_, loaded.entry.values[0].data, decoding_.types)
                            : std::move(loaded.entry.values);
    if (loaded.typed) loaded.packed = feed(loaded.values);
  } catch (const Unrepresentable& problem) {
    throw Error(fmt::format("{}: {}", input.path, problem.what()));
  }
  return loaded;
}

Bytes Subject::feed(const Values& values) const {
  if (go_types_.empty()) return pack(layout_, values);
  if (types_of(values) != go_types_) {
    throw Unrepresentable(fmt::format("it holds ({}), but {} takes ({})", format_types(types_of(values)),
                                      target_.go_fuzz, format_types(go_types_)));
  }
  return encode_go_v1(values);
}

Bytes Subject::file_for(const Case& original, const Values& values) const {
  if (!original.entry.is_raw()) return encode_like(original.entry, values);
  return original.typed ? pack(layout_, values) : values[0].data;
}

RunnerOptions Subject::runner_options() const {
  RunnerOptions settings{.monitor = monitor_};
  settings.memory_limit =
      options_.memory_limit.value_or(target_.memory_limit.value_or(settings.memory_limit));
  return settings;
}

std::unique_ptr<RunnerPool> Subject::make_pool(Isolation isolation, const std::string& like) const {
  static const RE2 extension(R"([^/](\.[A-Za-z][A-Za-z0-9]{0,7})(?:\.min)*$)");
  RunnerOptions settings = runner_options();
  settings.reuse = isolation < Isolation::clean;
  settings.coverage = coverage_ && settings.reuse;
  RE2::PartialMatch(like, extension, &settings.input_suffix);
  std::vector<RunnerKind> kinds =
      options_.runner ? std::vector{*options_.runner} : runners_for(target_, isolation == Isolation::screen);
  if (isolation == Isolation::process) kinds = {RunnerKind::process};
  if (!runner_fits(kinds[0], target_)) return nullptr;
  return std::make_unique<RunnerPool>(target_, kinds, settings, workers_);
}

bool Subject::has_criteria() const { return match_ != nullptr || options_.exit_code; }

bool Subject::meets_criteria(const Execution& run) const {
  using End = Execution::End;
  const bool exited = run.end == End::finished || run.end == End::left_harness;
  const int status = run.end == End::signalled ? 128 + run.code : run.code;
  return has_criteria() && run.end != End::not_run &&
         (!options_.exit_code || ((exited || run.end == End::signalled) && status == *options_.exit_code)) &&
         (match_ == nullptr || RE2::PartialMatch(run.output, *match_));
}

std::optional<Crash> Subject::judge(const Execution& execution) {
  std::optional<CrashReport> report = failure_of(execution, target_);
  if (!report && meets_criteria(execution)) {
    report = match_ != nullptr
                 ? CrashReport{.kind = "output-match", .message = options_.match}
                 : CrashReport{.kind = "exit", .message = fmt::format("with status {}", execution.code)};
  }
  if (!report) return std::nullopt;
  if (report->kind == "timeout") report->message = "(over " + format_duration(timeout()) + ")";
  return analyzer_.analyze(std::move(*report));
}

bool Subject::is_native(const Format& format) const {
  return go_types_.empty() ? format.is_raw() : &format == &go_v1_format();
}

std::string Subject::go_command(const std::string& subtest) const {
  const std::string pattern = fmt::format("^{}$/^{}$", target_.go_fuzz, subtest);
  std::vector<std::string> argv = target_.go_built ? std::vector<std::string>{"go", "test"} : target_.argv;
  const bool here = same_file(target_.folder, ".");
  if (!target_.go_built && !here) argv[0] = target_.program;
  const std::string command =
      shell_command(argv) + (target_.go_built ? " -run=" : " -test.run=") + shell_word(pattern);
  return here ? command : fmt::format("(cd {} && {})", shell_word(as_operand(target_.folder)), command);
}

std::string Subject::fzt_command(const std::string& path) const {
  std::vector<std::string> argv = {"fzt", "replay", as_operand(path)};
  const std::pair<const char*, std::string> settings[] = {{"--fuzz=", target_.go_fuzz},
                                                          {"--from=", options_.from},
                                                          {"--object=", options_.object},
                                                          {"--layout=", options_.layout},
                                                          {"--types=", format_types(options_.types)}};
  for (const auto& [flag, value] : settings) {
    if (!value.empty()) argv.push_back(flag + value);
  }
  if (target_.go_built && !same_file(target_.folder, ".")) {
    argv[2] = fs::absolute(path).lexically_normal();
    return fmt::format("(cd {} && {})", shell_word(as_operand(target_.folder)), shell_command(argv));
  }
  if (target_.go_built) return shell_command(argv);
  return shell_command(argv) + " -- " + shell_command(target_.argv);
}

std::string Subject::reproduce_command(const std::string& path, bool native) const {
  if (target_.driver == Driver::go_test) {
    static const RE2 matchable(R"([\w#.-]+)");
    const std::string name(base_name(path));
    const fs::path corpus = fs::path(target_.folder) / "testdata/fuzz" / target_.go_fuzz;
    const bool go_finds_it = name.starts_with("seed#") || same_file(corpus / name, path);
    return native && go_finds_it && RE2::FullMatch(name, matchable) ? go_command(name) : fzt_command(path);
  }
  if (!native || target_.delivery == Delivery::harness_only) return fzt_command(path);
  // AFL++'s driver would take a name that starts with a digit for a count.
  const bool counts =
      target_.driver == Driver::afl_driver && std::isdigit(static_cast<unsigned char>(path[0])) != 0;
  const std::string operand = counts ? "./" + path : as_operand(path);
  std::string command;
  for (const auto& [variable, value] : target_.sanitizer_options)
    command += variable + '=' + shell_word(value) + ' ';
  command += shell_command(command_for(target_, operand));
  return reads_standard_input(target_) ? command + " < " + shell_word(operand) : command;
}

Error Subject::unread_error(const Execution& run) {
  const std::string name = target_.driver == Driver::go_test ? target_.go_fuzz : target_.argv[0];
  const std::string_view said = last_line(run.output).substr(0, 200);
  if (const std::optional<Crash> crash = judge(run);
      crash && crash->report.kind != "sanitizer-error" && !crash->report.stack.empty()) {
    return Error(fmt::format("{} fails before it reads its input: {} in {}", name, crash->cause(),
                             describe(crash->signature.place)));
  }
  const std::string_view advice = target_.delivery == Delivery::standard_input && run.code != 127
                                      ? "; if it takes a file, put @@ where the name goes"
                                      : "";
  const std::string end = run.end == Execution::End::signalled ? fmt::format("died of signal {}", run.code)
                          : run.end == Execution::End::timed_out
                              ? "ran out of time"
                              : fmt::format("exited with status {}", run.code);
  return Error(fmt::format("{} {} without reading its input{}{}", name, end,
                           said.empty() ? "" : fmt::format(" (it said: {})", said), advice));
}

}  // namespace fzt
