#include <fmt/format.h>

#include "fzt/base/hash.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/output/corpora.h"
#include "fzt/output/values.h"
#include "fzt/workflow/json_internal.h"

namespace fzt {
namespace {

/// Without -v.
constexpr std::size_t kShownBytes = 4096;
constexpr std::size_t kShownRows = 10;

std::string shown_entry_text(const ShownEntry& entry, const Style& style) {
  std::string out = fmt::format("{}: {}, {}\n", style.paint(Colour::bold, entry.path), entry.format,
                                counted(entry.size, "byte"));
  if (!entry.facts.empty()) {
    std::vector<std::string> facts;
    for (const Fact& fact : entry.facts) facts.push_back(fact.key + ' ' + fact.value);
    out +=
        style.paint(Colour::dim, fmt::format("named by {}: {}", entry.engine, fmt::join(facts, ", "))) + '\n';
  }
  const std::size_t limit = style.verbose ? SIZE_MAX : kShownBytes;
  return out + (entry.typed ? value_list(entry.values, limit, entry.names)
                            : hex_dump(entry.values.front().data, limit));
}

/// A heading and its rows; nothing if there are none.
std::string shown_section(const std::string& heading, const std::vector<std::string>& rows,
                          const Style& style) {
  if (rows.empty()) return {};
  std::string out = "  " + heading + '\n';
  const std::size_t count = style.verbose ? rows.size() : std::min(rows.size(), kShownRows);
  for (std::size_t i = 0; i < count; ++i) out += "    " + printable(rows[i]) + '\n';
  if (count < rows.size()) out += fmt::format("    ... and {} more; -v lists all\n", rows.size() - count);
  return out;
}

std::size_t duplicate_count(const CorpusSummary& corpus) {
  std::size_t count = 0;
  for (const auto& group : corpus.duplicates) count += group.size() - 1;
  return count;
}

std::string corpus_summary_text(const CorpusSummary& corpus, const Style& style) {
  std::string out = fmt::format("{}: {}, {}\n", style.paint(Colour::bold, corpus.path),
                                counted(corpus.inputs, "input"), counted(corpus.total_size, "byte"));
  if (corpus.inputs > 0) {
    out += fmt::format("  sizes: smallest {}, median {}, largest {}\n", corpus.smallest, corpus.median,
                       corpus.largest);
  }
  std::vector<std::string> signatures, duplicates, skipped;
  for (const auto& [kind, count] : corpus.signatures) {
    signatures.push_back(
        fmt::format("{} {}{}", count, kind.first, kind.second.empty() ? "" : " (" + kind.second + ")"));
  }
  for (const auto& group : corpus.duplicates) {
    const std::size_t listed = style.verbose ? group.size() : 2;
    duplicates.push_back(
        fmt::format("{}{}", fmt::join(group.begin(), group.begin() + listed, " = "),
                    listed < group.size() ? fmt::format(" and {} more", group.size() - listed) : ""));
  }
  for (const Skipped& file : corpus.skipped) skipped.push_back(file.path + ": " + file.reason);
  return out + shown_section(counted(signatures.size(), "signature") + ':', signatures, style) +
         shown_section(counted(duplicate_count(corpus), "duplicate") + ':', duplicates, style) +
         shown_section(fmt::format("{} unreadable:", corpus.errors.size()), corpus.errors, style) +
         shown_section(fmt::format("{} passed over:", skipped.size()), skipped, style);
}

Json shown_entry_json(const ShownEntry& entry) {
  Json name = Json::object();
  for (const Fact& fact : entry.facts) name[fact.key] = fact.value;
  Json values = Json::array();
  for (const Value& value : entry.values) {
    Json item = {{"type", type_name(value.type)}, {"literal", go_literal(value)}};
    if (is_sequence(value.type)) item["hex"] = to_hex(value.data);
    if (!entry.names.empty()) item["name"] = entry.names[values.size()];
    values.push_back(std::move(item));
  }
  return {{"path", entry.path},      {"size", entry.size},
          {"format", entry.format},  {"engine", text_or_null(entry.engine)},
          {"name", std::move(name)}, {"values", std::move(values)}};
}

Json corpus_summary_json(const CorpusSummary& corpus) {
  Json signatures = Json::array();
  for (const auto& [kind, count] : corpus.signatures) {
    signatures.push_back({{"format", kind.first}, {"types", text_or_null(kind.second)}, {"inputs", count}});
  }
  Json skipped = Json::array();
  for (const Skipped& file : corpus.skipped)
    skipped.push_back({{"path", file.path}, {"reason", file.reason}});
  return {{"path", corpus.path},
          {"inputs", corpus.inputs},
          {"sizes",
           {{"total", corpus.total_size},
            {"smallest", corpus.smallest},
            {"median", corpus.median},
            {"largest", corpus.largest}}},
          {"signatures", std::move(signatures)},
          {"duplicates", corpus.duplicates},
          {"errors", corpus.errors},
          {"skipped", std::move(skipped)}};
}

}  // namespace

std::string render_text(const Shown& shown, const Style& style) {
  std::string out;
  for (const ShownEntry& entry : shown.entries)
    out.append(out.empty() ? "" : "\n") += shown_entry_text(entry, style);
  for (const CorpusSummary& corpus : shown.corpora)
    out.append(out.empty() ? "" : "\n") += corpus_summary_text(corpus, style);
  return out;
}

std::string render_json(const Shown& shown) {
  Json document = {{"entries", Json::array()}, {"corpora", Json::array()}};
  for (const ShownEntry& entry : shown.entries) document["entries"].push_back(shown_entry_json(entry));
  for (const CorpusSummary& corpus : shown.corpora)
    document["corpora"].push_back(corpus_summary_json(corpus));
  return json_report("show", std::move(document));
}

}  // namespace fzt
