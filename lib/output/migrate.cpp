#include <fmt/core.h>

#include <algorithm>

#include "fzt/formats/go/go_v1.h"
#include "fzt/output/corpora.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

std::vector<std::size_t> dropped_arguments(const MigrationStep& step) {
  std::vector<std::size_t> dropped;
  for (std::size_t old = 0; old < step.from.size(); ++old) {
    if (std::ranges::count(step.map, std::optional(old), &ArgumentSource::old) == 0)
      dropped.push_back(old + 1);
  }
  return dropped;
}

std::string migration_step_text(const MigrationStep& step, const Types& types, const Style& style) {
  std::string out =
      style.paint(Colour::bold, fmt::format("{} from ({}) to ({})", counted(step.entries, "entry", "entries"),
                                            format_types(step.from), format_types(types))) +
      '\n';
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::optional<std::size_t> old = step.map[i].old;
    std::string source =
        old ? fmt::format("old argument {}", *old + 1) : "new, " + go_literal(step.map[i].constant);
    if (old && *old < step.from.size() && step.from[*old] != types[i])
      source += fmt::format(", which was {}", type_name(step.from[*old]));
    out += fmt::format("  {:<2} {:<8} {}\n", i + 1, type_name(types[i]), source);
  }
  for (const std::size_t old : dropped_arguments(step)) {
    out += style.paint(Colour::yellow,
                       fmt::format("  old argument {}, {}, is dropped", old, type_name(step.from[old - 1]))) +
           '\n';
  }
  return out;
}

std::string migration_verdict(const Migration& migration) {
  using State = Migration::State;
  const std::string entries = counted(migration.entries(), "entry", "entries");
  const std::string lossy = counted(migration.lossy.size(), "entry", "entries");
  if (migration.state == State::resumed) return "Finished the migration that was interrupted.";
  if (migration.state == State::refused)
    return fmt::format("Nothing changed: {} would lose a value. --skip-lossy migrates the rest.", lossy);
  if (migration.steps.empty())
    return fmt::format("Nothing to do: every entry holds ({}).", format_types(migration.types));
  std::string rest = migration.up_to_date > 0 ? fmt::format("; {} up to date", migration.up_to_date) : "";
  if (!migration.lossy.empty()) rest += fmt::format("; {} skipped", lossy);
  return migration.state == State::applied
             ? fmt::format("Migrated {}{}.", entries, rest)
             : fmt::format("Nothing changed yet: --apply migrates {}{}.", entries, rest);
}

}  // namespace

std::string render_text(const Migration& migration, const Style& style) {
  std::string out;
  for (const std::string& folder : migration.folders) out += "in " + printable(folder) + '\n';
  for (const MigrationStep& step : migration.steps) out += migration_step_text(step, migration.types, style);
  for (const std::string& message : migration.lossy)
    out += style.paint(Colour::red, "LOSSY") + ' ' + printable(message) + '\n';
  return out +
         style.paint(migration.lossy.empty() ? Colour::green : Colour::red, migration_verdict(migration)) +
         '\n';
}

std::string render_json(const Migration& migration) {
  constexpr std::string_view states[] = {"planned", "refused", "applied", "resumed"};
  Json steps = Json::array();
  for (const MigrationStep& step : migration.steps) {
    Json map = Json::array();
    for (const ArgumentSource& source : step.map)
      map.push_back(source.old ? Json(*source.old + 1) : Json(go_literal(source.constant)));
    steps.push_back({{"from", format_types(step.from)},
                     {"entries", step.entries},
                     {"map", std::move(map)},
                     {"dropped", dropped_arguments(step)}});
  }
  return json_report("migrate", {{"state", states[static_cast<int>(migration.state)]},
                                 {"folders", migration.folders},
                                 {"types", format_types(migration.types)},
                                 {"steps", std::move(steps)},
                                 {"up_to_date", migration.up_to_date},
                                 {"lossy", migration.lossy}});
}

}  // namespace fzt
