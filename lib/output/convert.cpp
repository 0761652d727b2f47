#include <fmt/core.h>

#include "fzt/output/corpora.h"
#include "fzt/output/replay.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {

std::string render_text(const Conversion& conversion, const Style& style) {
  using Status = ConvertedInput::Status;
  std::string out;
  for (const ConvertedInput& record : conversion.inputs) {
    if (record.converted() &&
        (style.verbose || (conversion.inputs.size() == 1 && record.output != conversion.output))) {
      out += printable(record.input + " -> " + record.output) + '\n';
    }
  }
  std::string summary = fmt::format("{}: {} written to {} as {}", counted(conversion.inputs.size(), "input"),
                                    conversion.count(Status::written), conversion.output, conversion.format);
  if (const std::size_t count = conversion.count(Status::duplicate))
    summary += ", " + counted(count, "duplicate");
  if (const std::size_t count = conversion.count(Status::present))
    summary += fmt::format(", {} already there", count);
  if (const std::size_t count = conversion.unconverted()) summary += fmt::format(", {} not converted", count);
  if (!conversion.complete) summary += "; interrupted before the rest";
  out += style.paint(conversion.unconverted() == 0 && conversion.complete ? Colour::green : Colour::red,
                     summary) +
         '\n';
  if (conversion.verified)
    out += "\nRun against the target:\n" + render_replay_text(*conversion.verified, style);
  return out;
}

std::string render_json(const Conversion& conversion) {
  constexpr std::string_view statuses[] = {"written", "duplicate", "present", "refused", "failed"};
  Json document = {
      {"format", conversion.format},
      {"output", conversion.output},
      {"complete", conversion.complete},
      {"written", conversion.count(ConvertedInput::Status::written)},
      {"unconverted", conversion.unconverted()},
      {"verified", conversion.verified ? Json::parse(render_replay_json(*conversion.verified)) : Json()}};
  Json& inputs = document["inputs"] = Json::array();
  for (const ConvertedInput& record : conversion.inputs) {
    inputs.push_back({{"input", record.input},
                      {"status", statuses[static_cast<int>(record.status)]},
                      {record.converted() ? "output" : "error", record.output}});
    if (!record.layout.empty()) inputs.back()["layout"] = record.layout;
  }
  return json_report("convert", std::move(document));
}

}  // namespace fzt
