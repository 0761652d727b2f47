#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "fzt/base/file.h"
#include "fzt/base/version.h"
#include "fzt/output/findings_words_internal.h"
#include "fzt/output/triage.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const auto byte = static_cast<std::uint8_t>(c);
    const bool plain = (byte < 0x80 && std::isalnum(byte) != 0) || contains("/-._~", {&c, 1});
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// Even in plain SARIF text, brackets make links and braces make placeholders.
Json sarif_message(std::string_view raw) {
  std::string text;
  for (const char c : printable(clipped(raw, 4000))) {
    if (c == '[' || c == ']' || c == '\\') text += '\\';
    if (c == '{' || c == '}') text += c;
    text += c;
  }
  return {{"text", text}};
}

/// The whole of a line, whose text is `code`.
Json sarif_location(const std::string& path, std::uint32_t line, std::string_view code = {}) {
  line = std::max<std::uint32_t>(line, 1);
  const auto characters = std::ranges::count_if(code, [](char byte) { return (byte & 0xc0) != 0x80; });
  const Json artifact = {{"uri", percent_encoded(path)}, {"uriBaseId", "%SRCROOT%"}};
  const Json region = {
      {"startLine", line}, {"startColumn", 1}, {"endLine", line}, {"endColumn", characters + 1}};
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", region}}}};
}

/// Places frames in the checkout, as code scanning shows only files that are in the repository.
class SarifLocator {
 public:
  explicit SarifLocator(Sources& sources) : sources_(sources), root_(fs::current_path()) {
    std::error_code ignored;
    for (fs::path folder = root_; folder.has_relative_path(); folder = folder.parent_path()) {
      if (!fs::exists(folder / ".git", ignored)) continue;
      root_ = folder;
      break;
    }
  }

  /// Null if the frame's source is not in the checkout.
  Json in_checkout(const Frame& frame) {
    const std::string path = frame.file.empty() ? "" : relative(sources_.locate(frame.file));
    if (path.empty()) return nullptr;
    Json location = sarif_location(path, frame.line, sources_.line(frame.file, frame.line));
    location["message"] = sarif_message(describe(frame));
    return location;
  }

  /// Every result needs a location: the bug's place, its nearest caller, or failing those a bare name.
  Json primary(const Bug& bug) {
    const Frame& place = bug.signature().place;
    if (Json location = in_checkout(place); !location.is_null()) return location;
    for (const Frame& frame : bug.paths[0].report.stack) {
      if (Json location = in_checkout(frame); !location.is_null()) return location;
    }
    const std::string& input = bug.smallest().smallest.input;
    for (const std::string& name :
         {std::string(base_name(place.file)), relative(input), std::string(base_name(input))}) {
      if (!name.empty()) return sarif_location(name, place.file.empty() ? 1 : place.line);
    }
    return sarif_location(bug.id, 1);
  }

 private:
  std::string relative(const std::string& path) const {
    std::error_code ignored;
    const fs::path inside = fs::canonical(path, ignored).lexically_relative(root_);
    return inside.empty() || *inside.begin() == ".." ? "" : inside.string();
  }

  Sources& sources_;
  fs::path root_;
};

std::string sarif_rule_id(const Bug& bug) { return percent_encoded(clipped(bug.signature().kind, 60)); }

Json sarif_rule(const Bug& bug) {
  const std::string kind = clipped(bug.signature().kind, 60);
  return {{"id", sarif_rule_id(bug)},
          {"shortDescription", sarif_message("Fuzzing found a bug: " + kind)},
          {"fullDescription",
           sarif_message("An input makes the fuzz target fail with a bug of kind " + kind + '.')},
          {"help", sarif_message("Run the command in the alert to reproduce the failure, and fzt minimize to "
                                 "shrink its input.")},
          {"defaultConfiguration", {{"level", "error"}}},
          {"properties", {{"tags", Json::array({"fuzzing"})}, {"precision", "very-high"}}}};
}

/// One flow for each call path, outermost frame first.
Json sarif_code_flows(const Bug& bug, SarifLocator& locator) {
  constexpr std::size_t most_flows = 10;
  constexpr std::size_t most_steps = 50;
  Json flows = Json::array();
  for (const CallPath& path : bug.paths) {
    Json steps = Json::array();
    for (const Frame& frame : path.report.stack) {
      if (steps.size() == most_steps) break;
      const Json location = locator.in_checkout(frame);
      if (!location.is_null()) steps.insert(steps.begin(), Json{{"location", location}});
    }
    if (steps.empty()) continue;
    const Json flow = {{"threadFlows", Json::array({Json{{"locations", steps}}})}};
    if (std::find(flows.begin(), flows.end(), flow) == flows.end()) flows.push_back(flow);
    if (flows.size() == most_flows) break;
  }
  return flows;
}

Json sarif_result(const Bug& bug, const Findings& findings, SarifLocator& locator) {
  std::string text = fmt::format(
      "{} in {}. {}. Bug {}, {}.", bug.signature().kind, describe(bug.signature().place),
      clipped(cause_of(bug.smallest().report), 500), bug.id, counted(bug.inputs().size(), "input"));
  if (!bug.note.empty()) text += " Note: " + bug.note + '.';
  if (!reproduce_command(bug).empty()) text += " Reproduce: " + reproduce_command(bug);
  // primaryLocationLineHash is the one fingerprint that GitHub reads.
  Json result = {{"ruleId", sarif_rule_id(bug)},
                 {"level", bug.known ? "warning" : "error"},
                 {"message", sarif_message(text)},
                 {"locations", Json::array({locator.primary(bug)})},
                 {"partialFingerprints", {{"primaryLocationLineHash", bug.id + ":1"}}},
                 {"fingerprints", {{fmt::format("fztBugId/v{}", kSignatureVersion), bug.id}}},
                 {"occurrenceCount", bug.inputs().size()}};
  if (findings.has_baseline) result["baselineState"] = bug.known ? "unchanged" : "new";
  if (Json flows = sarif_code_flows(bug, locator); !flows.empty()) result["codeFlows"] = std::move(flows);
  return result;
}

}  // namespace

std::string render_sarif(const Findings& findings, Sources& sources) {
  SarifLocator locator(sources);
  Json rules = Json::array();
  Json results = Json::array();
  for (const Bug& bug : findings.bugs) {
    const Json rule = sarif_rule(bug);
    const auto index = std::find(rules.begin(), rules.end(), rule) - rules.begin();
    if (static_cast<std::size_t>(index) == rules.size()) rules.push_back(rule);
    results.push_back(sarif_result(bug, findings, locator));
    results.back()["ruleIndex"] = index;
  }
  const Json driver = {{"name", "fzt"}, {"semanticVersion", version()}, {"rules", rules}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"invocations", Json::array({Json{{"executionSuccessful", findings.complete}}})},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", results}};
  return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}}) +
         '\n';
}

}  // namespace fzt
