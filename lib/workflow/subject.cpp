#include "fzt/workflow/subject.h"

#include <fmt/core.h>
#include <re2/re2.h>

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
      layout_(options.chosen_layout()),
      decoding_(options.decoding(options.types)),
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
  Entry& entry = loaded.entry;
  const bool unpacks = entry.is_byte_string && (!go_types_.empty() || (as_values && !options_.types.empty()));
  loaded.typed = !entry.is_byte_string || unpacks;
  loaded.native = !input.in_archive() && is_native(*entry.format) && (entry.format->is_raw() || exact_go);
  try {
    loaded.values = std::move(entry.values);
    if (unpacks) loaded.values = arguments_of(entry, std::move(loaded.values), decoding_.types, layout_);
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
  const bool unpacked = original.entry.is_byte_string && original.typed;
  return unpacked ? encode_like(original.entry, {Value::of_bytes(pack(layout_, values))})
                  : encode_like(original.entry, values);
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
