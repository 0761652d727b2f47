#include "fzt/workflow/saved_report.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <set>
#include <tuple>

#include "fzt/workflow/enum_names_internal.h"
#include "fzt/workflow/findings_json_internal.h"

namespace fzt {
namespace {

Json saved_specimen_json(const std::optional<Specimen>& specimen) {
  if (!specimen) return nullptr;
  return {{"path", specimen->saved_as}, {"size", specimen->file.size()}, {"reproduce", specimen->reproduce}};
}

Json bucket_json(const Bug& bug) {
  Json bucket = bug_json(bug);
  bucket["saved"] = saved_specimen_json(bug.specimen);
  bucket["minimized"] = saved_specimen_json(bug.minimized);
  bucket["inputs"] = bug.inputs();
  for (const CallPath& path : bug.paths) bucket["paths"].push_back(call_path_json(path));
  return bucket;
}

std::vector<std::string_view> inputs_that_gave(Outcome outcome, const Findings& findings) {
  std::vector<std::string_view> inputs;
  for (const InputResult& result : findings.results) {
    if (result.outcome == outcome) inputs.push_back(result.input);
  }
  return inputs;
}

struct SavedReport {
  std::string name;
  KeyDetail key = KeyDetail::line;
  std::uint64_t shard = 1;
  std::uint64_t shards = 1;
  std::vector<InputResult> results;
  std::vector<CallPath> paths;
};

/// Turns results and call paths into structs as they are parsed, so that no tree of them is ever held.
nlohmann::json parse_report_rows(std::string_view text, SavedReport& report) {
  using Event = nlohmann::json::parse_event_t;
  constexpr int deepest = 16;
  std::string section;
  std::string bucket_key;
  return nlohmann::json::parse(text, [&](int depth, Event event, nlohmann::json& value) {
    if (depth > deepest) throw Error("it is nested too deeply");
    if (event == Event::key && depth == 1) value.get_to(section);
    if (event == Event::key && depth == 3) value.get_to(bucket_key);
    if (event == Event::value && depth == 1 && section == "schema" && value != kJsonSchema) {
      throw Error(fmt::format("schema {} is unknown to this fzt; install a newer one", value.dump()));
    }
    if (event != Event::object_end) return true;
    if (section == "results" && depth == 2) report.results.push_back(result_from_json(value));
    if (section == "buckets" && depth == 4 && bucket_key == "paths") {
      report.paths.push_back(call_path_from_json(value));
      return false;
    }
    return depth != 2;
  });
}

/// A failure that no bucket holds would pass the gate unseen.
void require_consistent(const SavedReport& report, const nlohmann::json& head) {
  if (head.at("inputs") != report.results.size()) throw Error("some of its results are missing");
  if (report.shard < 1 || report.shard > report.shards) throw Error("its shard number is out of range");
  std::set<std::string_view> bucketed;
  for (const CallPath& path : report.paths) bucketed.insert(path.inputs.begin(), path.inputs.end());
  for (const InputResult& result : report.results) {
    const bool failed = result.outcome == Outcome::fail || result.outcome == Outcome::timeout;
    if (failed && !bucketed.contains(result.input)) throw Error(result.input + " failed but is in no bucket");
  }
}

SavedReport parse_saved_report(const std::string& name, std::string_view text) {
  SavedReport report{.name = name};
  try {
    const nlohmann::json head = parse_report_rows(text, report);
    if (head.at("complete") != true) throw Error("its run was interrupted; run it again");
    if (head.at("signature_version") != kSignatureVersion) {
      throw Error("another release of fzt made its ids; triage its inputs again");
    }
    report.key = enum_named<KeyDetail>(head.at("key").get<std::string>());
    report.shard = head.at("shard").get_ref<const std::uint64_t&>();
    report.shards = head.at("shards").get_ref<const std::uint64_t&>();
    require_consistent(report, head);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw Error(fmt::format("{}: the report is damaged: {}", name, what.substr(what.find(' ') + 1, 200)));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: cannot use the report: {}", name, error.what()));
  }
  return report;
}

void require_one_whole_set(const std::vector<SavedReport>& reports) {
  const SavedReport& first = reports.front();
  std::map<std::uint64_t, std::string> shards;
  for (const SavedReport& report : reports) {
    if (report.key != first.key) {
      throw Error(fmt::format("{} was made with --key={}, but {} with --key={}", report.name,
                              enum_name(report.key), first.name, enum_name(first.key)));
    }
    if (report.shards != first.shards) {
      throw Error(fmt::format("{} is shard {}/{}, but {} is shard {}/{}: they are of different runs",
                              report.name, report.shard, report.shards, first.name, first.shard,
                              first.shards));
    }
    const auto [other, fresh] = shards.emplace(report.shard, report.name);
    if (!fresh && report.shards > 1) {
      throw Error(fmt::format("{} and {} are both shard {}/{}", other->second, report.name, report.shard,
                              report.shards));
    }
  }
  for (std::uint64_t shard = 1; shard <= first.shards; ++shard) {
    if (!shards.contains(shard)) {
      throw Error(fmt::format("the report of shard {}/{} is missing", shard, first.shards));
    }
  }
}

/// Whole runs may overlap, as long as they agree.
void drop_repeated_results(std::vector<InputResult>& results) {
  std::ranges::stable_sort(results, {}, [](const InputResult& result) {
    return std::tie(result.input, result.cause, result.reproduce);
  });
  const auto repeated = [](const InputResult& a, const InputResult& b) {
    if (a.input == b.input && (a.size != b.size || a.outcome != b.outcome)) {
      throw Error(a.input + ": the reports disagree about this input, so they cannot be merged");
    }
    return a.input == b.input;
  };
  results.erase(std::unique(results.begin(), results.end(), repeated), results.end());
}

}  // namespace

std::string triage_json(const Findings& findings) {
  Json head = {{"signature_version", kSignatureVersion},
               {"key", enum_name(findings.key)},
               {"complete", findings.complete},
               {"shard", findings.shard},
               {"shards", findings.shards},
               {"inputs", findings.results.size()},
               {"new_bugs", findings.new_bugs()},
               {"buckets", Json::array()},
               {"absent", absent_json(findings.absent)},
               {"passed", inputs_that_gave(Outcome::pass, findings)},
               {"flaky", inputs_that_gave(Outcome::flaky, findings)},
               {"errors", inputs_that_gave(Outcome::error, findings)}};
  for (const Bug& bug : findings.bugs) head["buckets"].push_back(bucket_json(bug));
  return report_with_results("triage", std::move(head), findings);
}

bool is_triage_json(ByteView contents) {
  static const RE2 opening(R"(^\s*\{\s*"schema"\s*:\s*\d+\s*,\s*"report"\s*:\s*"fzt triage")");
  contents = without_bom(contents);
  return RE2::PartialMatch(re2::StringPiece(contents.data(), contents.size()), opening);
}

Findings merge_reports(const std::vector<std::pair<std::string, std::string>>& names_and_texts) {
  if (names_and_texts.empty()) throw Error("there are no reports to merge");
  std::vector<SavedReport> reports;
  reports.reserve(names_and_texts.size());
  for (const auto& [name, text] : names_and_texts) reports.push_back(parse_saved_report(name, text));
  require_one_whole_set(reports);

  Findings findings{.key = reports.front().key};
  std::vector<CallPath> paths;
  for (SavedReport& report : reports) {
    std::ranges::move(std::exchange(report.results, {}), std::back_inserter(findings.results));
    std::ranges::move(report.paths, std::back_inserter(paths));
  }
  drop_repeated_results(findings.results);
  group_into_bugs(std::move(paths), findings);
  return findings;
}

}  // namespace fzt
