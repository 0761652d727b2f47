#include "fzt/output/distill.h"

#include <fmt/core.h>

#include "fzt/output/triage.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {

std::string render_text(const Distilled& result, const Style& style) {
  std::string text;
  if (!result.set_aside.results.empty()) {
    text += fmt::format("Set aside {}:\n\n{}\n", counted(result.set_aside.results.size(), "input"),
                        render_triage_text(result.set_aside, style));
  }
  text += render_chart(result.growth, style) + '\n';
  for (std::size_t i = 0; style.verbose && i < result.kept.size(); ++i)
    text += "kept " + printable(result.kept[i].input) + '\n';
  text += fmt::format("Kept {} of {} ({} of {}) in {}: {}",
                      style.paint(Colour::green, std::to_string(result.kept.size())),
                      counted(result.inputs, "input"), result.kept_bytes, counted(result.input_bytes, "byte"),
                      printable(result.output), counted(result.edges, "edge"));
  if (result.growth.unit != "edges") text += ", " + counted(result.features, "feature");
  text += ", checked by running them.\n";
  if (result.unstable_features > 0) {
    text += fmt::format("{} of those did not show again: they depend on chance or on earlier inputs.\n",
                        result.unstable_features);
  }
  return text;
}

std::string render_json(const Distilled& result) {
  Json document = {
      {"output", result.output},
      {"inputs", result.inputs},
      {"input_bytes", result.input_bytes},
      {"kept_bytes", result.kept_bytes},
      {"edges", result.edges},
      {"features", result.features},
      {"unstable_features", result.unstable_features},
      {"kept", Json::array()},
      {"set_aside", Json::array()},
      {"growth", {{"source", result.growth.source}, {"seconds_to", nullptr}, {"points", Json::array()}}}};
  for (const Distilled::Kept& kept : result.kept)
    document["kept"].push_back({{"input", kept.input}, {"output", kept.output}});
  for (const InputResult& input : result.set_aside.results) {
    document["set_aside"].push_back({{"input", input.input},
                                     {"outcome", outcome_name(input.outcome)},
                                     {"bug", text_or_null(input.bug)},
                                     {"cause", input.cause}});
  }
  Json& growth = document["growth"];
  for (const Growth::Point& point : result.growth.points)
    growth["points"].push_back({in_seconds(point.time), point.covered});
  for (const unsigned percent : kMilestonePercents) {
    if (!result.growth.points.empty())
      growth["seconds_to"][std::to_string(percent)] = in_seconds(result.growth.time_to(percent));
  }
  return json_report("distill", std::move(document));
}

}  // namespace fzt
