#include "fzt/output/explain.h"

#include <fmt/core.h>

#include "fzt/base/hash.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/output/conditions_internal.h"
#include "fzt/output/one_bug_internal.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

constexpr std::string_view kExplainCaveat = "Observed by changing one part at a time, not proved.";

Colour role_colour(Role role) {
  constexpr Colour colours[] = {Colour::red, Colour::yellow, Colour::cyan, Colour::dim};
  return colours[static_cast<int>(role)];
}

/// A span's first rows of hex and characters, with its role beside the first.
std::string span_rows(const SpanCondition& span, ByteView bytes, std::string_view indent,
                      const Style& style) {
  constexpr std::size_t row_size = 8;
  const std::size_t most_rows = style.verbose ? 64 : span.role == Role::free ? 3 : 8;
  const ByteView shown = span.span.of(bytes).substr(0, most_rows * row_size);
  const Colour colour = role_colour(span.role);
  std::string rows;
  for (std::size_t at = 0; at < shown.size(); at += row_size) {
    std::string hex;
    std::string characters;
    for (const char byte : shown.substr(at, row_size)) {
      hex += to_hex({&byte, 1}) + ' ';
      characters += byte >= ' ' && byte <= '~' ? byte : '.';
    }
    const std::string note = fmt::format("  {:<6}  {}", role_name(span.role), span_condition(span));
    rows += fmt::format("{}{:04x}  {}\n", indent, span.span.begin + at,
                        style.paint(colour, at > 0 ? fmt::format("{:<25}{}", hex, characters)
                                                   : fmt::format("{:<25}{:<8}{}", hex, characters, note)));
  }
  if (shown.size() < span.span.size()) {
    rows += fmt::format("{}      {}\n", indent,
                        style.paint(colour, "... " + counted(span.span.size() - shown.size(), "more byte")));
  }
  return rows;
}

std::string annotated_dump(const ArgumentCondition& argument, std::string_view indent, const Style& style) {
  const std::string gap =
      fmt::format("{}      {}\n", indent, style.paint(Colour::dim, "(other bytes may come here)"));
  std::string dump;
  bool after_free = false;
  for (const SpanCondition& span : argument.spans) {
    if (span.open_before && !after_free) dump += gap;
    dump += span_rows(span, argument.value.data, indent, style);
    after_free = span.role == Role::free;
  }
  if (argument.spans.empty()) dump += fmt::format("{}      (empty)\n", indent);
  return argument.open_at_end && !after_free ? dump + gap : dump;
}

std::string argument_lines(const ArgumentCondition& argument, std::size_t number, const Style& style) {
  const std::string name = fmt::format("arg {} ({})", number, type_name(argument.value.type));
  const std::optional<std::string> condition = argument_condition(argument);
  if (!condition) return name + ":\n" + annotated_dump(argument, "  ", style);
  if (*condition == "any") return style.paint(Colour::dim, name + ": any") + '\n';
  const Role role = argument.role == Role::range ? Role::range : Role::fixed;
  return fmt::format("{} {}\n", name, style.paint(role_colour(role), *condition));
}

Json span_json(const SpanCondition& span, std::size_t argument) {
  Json entry = {{"offset", span.span.begin},         {"length", span.span.size()},
                {"role", role_name(span.role)},      {"argument", argument},
                {"condition", span_condition(span)}, {"open_before", span.open_before}};
  if (span.role == Role::free) entry["needed"] = span.needed;
  if (span.role == Role::length) {
    entry["measure"] = span.measure;
    entry["of"] = {{"offset", span.measured.begin}, {"length", span.measured.size()}};
  } else if (span.role != Role::fixed && !span.allowed.all()) {
    for (std::size_t byte = 0; byte < span.allowed.size(); ++byte) {
      if (span.allowed[byte]) entry["allowed"].push_back(byte);
    }
  }
  return entry;
}

}  // namespace

std::string explanation_text(const Explanation& explanation, bool typed, const Style& style) {
  std::string text;
  for (std::size_t i = 0; i < explanation.arguments.size(); ++i) {
    const ArgumentCondition& argument = explanation.arguments[i];
    text += typed ? argument_lines(argument, i + 1, style) : annotated_dump(argument, "", style);
  }
  return fmt::format("{}\n{}\n", text, kExplainCaveat);
}

std::string render_text(const Explained& result, const Style& style) {
  if (!result.bug) return does_not_fail(result.input, result.runs, "explain");
  return fmt::format("{}: explained in {}{}\n  bug  {}\n\n{}", printable(result.input),
                     counted(result.runs, "run"),
                     result.flaky ? "; the failure is flaky, so a condition may be too strict" : "",
                     bug_line(result.bug->signature, result.bug->cause(), style),
                     explanation_text(result.explanation, result.typed, style));
}

std::string render_json(const Explained& result) {
  Json document = {{"input", result.input},
                   {"runs", result.runs},
                   {"bug", nullptr},
                   {"spans", Json::array()},
                   {"arguments", Json::array()}};
  if (!result.bug) return json_report("explain", std::move(document));
  document.update({{"bug", result.bug->signature.id},
                   {"kind", result.bug->signature.kind},
                   {"flaky", result.flaky},
                   {"caveat", kExplainCaveat}});
  std::size_t number = 0;
  for (const ArgumentCondition& argument : result.explanation.arguments) {
    const std::optional<std::string> condition = argument_condition(argument);
    Json entry = {{"argument", ++number},
                  {"type", type_name(argument.value.type)},
                  {"condition", condition ? Json(*condition) : Json()}};
    if (is_sequence(argument.value.type)) {
      entry["open_at_end"] = argument.open_at_end;
      for (const SpanCondition& span : argument.spans) document["spans"].push_back(span_json(span, number));
    } else {
      entry["value"] = go_literal(argument.value);
      document["spans"].push_back({{"offset", 0},
                                   {"length", width_of(argument.value.type)},
                                   {"role", role_name(argument.role)},
                                   {"argument", number},
                                   {"condition", entry["condition"]}});
    }
    document["arguments"].push_back(std::move(entry));
  }
  return json_report("explain", std::move(document));
}

}  // namespace fzt
