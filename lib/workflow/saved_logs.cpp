#include "fzt/workflow/saved_logs.h"

#include <iconv.h>
#include <re2/re2.h>

#include <set>

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/exec/go_package.h"
#include "fzt/formats/formats.h"
#include "fzt/report/parse.h"
#include "fzt/workflow/saved_report.h"

namespace fzt {
namespace {

bool has_log_name(const Input& input) {
  static const RE2 log_name(R"((?i)\.(?:log|out|output|err|stderr|json)$)");
  return RE2::PartialMatch(input.path, log_name);
}

bool may_be_log(const Input& input) {
  return !go_fuzz_of(input.path) &&
         (read_name(input.path).engine == nullptr || has_log_name(input) || input.path.ends_with(".txt"));
}

bool has_target(const Input& input, TargetFinder& finder) {
  try {
    finder.choose(input.path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// As much of it as is valid.
std::string from_utf16(Bytes text) {
  std::string utf8(2 * text.size(), '\0');
  char* from = text.data();
  char* to = utf8.data();
  std::size_t left = text.size();
  std::size_t room = utf8.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  utf8.resize(utf8.size() - room);
  return utf8;
}

/// A quick look, so that large inputs are not parsed.
bool mentions_a_failure(ByteView text) {
  static const RE2 sign("Sanitizer|libFuzzer|runtime error: |goroutine |--- FAIL|panicked at|DATA RACE",
                        RE2::Latin1);
  return RE2::PartialMatch(text, sign);
}

}  // namespace

SavedRuns take_saved_runs(std::vector<Input>& inputs, const RunOptions& options, const Monitor& monitor) {
  std::set<std::string> folders = {"."};
  for (const Input& input : inputs) folders.insert(folder_of(input.path));
  for (const auto* argv : {&options.target, &options.project_target}) {
    if (!argv->empty()) folders.insert(folder_of(argv->front()));
  }
  Analyzer analyzer(options.signature(), {folders.begin(), folders.end()});

  struct Reading {
    bool taken = false;
    Bytes json;
    bool is_text = false;
  };
  std::vector<Reading> readings(inputs.size());
  SavedRuns saved;
  std::mutex mutex;

  parallel_for(inputs.size(), options.jobs, [&](std::size_t i, unsigned) {
    const Input& input = inputs[i];
    monitor.throw_if_stopped();
    if (!may_be_log(input)) return;
    Bytes contents;
    try {
      contents = read_input(input);
    } catch (const Error&) {
      return;  // It is reported when it is run.
    }
    // As PowerShell saves a log.
    if (contents.starts_with("\xff\xfe")) contents = from_utf16(contents);
    if (is_triage_json(contents)) {
      readings[i] = {true, std::move(contents)};
      return;
    }
    const bool is_text = readings[i].is_text = contents.find('\0') == Bytes::npos;
    if (!mentions_a_failure(contents) || claimed_format(contents).name() != "raw") return;
    std::vector<Crash> crashes;
    for (CrashReport& report : parse_log(contents)) {
      // A sanitized binary holds the words of a report too.
      if (is_text || !report.stack.empty()) crashes.push_back(analyzer.analyze(std::move(report)));
    }
    if (crashes.empty()) return;
    readings[i].taken = true;
    // A log may hold several failures, and is still one input, which shows the first.
    InputResult result{.input = input.path, .size = input.size};
    const std::lock_guard lock(mutex);
    for (std::size_t n = 0; n < crashes.size(); ++n) {
      saved.logs.note_failure(result, std::move(crashes[n]));
      if (n == 0) saved.logs.results.push_back(result);
    }
  });

  std::vector<std::pair<std::string, std::string>> reports;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!readings[i].json.empty()) reports.emplace_back(inputs[i].path, std::move(readings[i].json));
  }
  TargetFinder finder(options);
  const bool among_records = !reports.empty() || !saved.logs.results.empty();
  std::vector<Input> rest;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (readings[i].taken) continue;
    if (!among_records || !readings[i].is_text ||
        (reports.empty() && !has_log_name(inputs[i]) && has_target(inputs[i], finder))) {
      rest.push_back(std::move(inputs[i]));
    } else {
      saved.logs.results.push_back(
          {.input = inputs[i].path, .size = inputs[i].size, .cause = "it holds no crash report"});
    }
  }
  inputs = std::move(rest);
  if (!reports.empty()) saved.reports = merge_reports(reports);
  return saved;
}

}  // namespace fzt
