#include <fmt/core.h>

#include "fzt/output/findings_words_internal.h"
#include "fzt/output/triage.h"

namespace fzt {
namespace {

// GitHub drops a job summary over 1 MiB.
constexpr std::size_t kMarkdownBudget = 300 << 10;
constexpr std::size_t kMarkdownListed = 20;

/// A code span: the one place where Markdown makes no markup, links or mentions of its own.
std::string markdown_code(std::string_view raw) {
  const std::string text = printable(clipped(raw, 1000));
  if (trim(text).empty()) return {};
  std::string fence = "`";
  while (contains(text, fence)) fence += '`';
  const char* pad = fence.size() > 1 ? " " : "";
  return fence + pad + text + pad + fence;
}

/// A bar ends a table cell even inside a code span, and renderers disagree about a backslash before one.
std::string markdown_cell(std::string_view raw) {
  std::string cell;
  for (const char c : markdown_code(raw)) {
    if (c == '|') cell += cell.ends_with('\\') ? "x5c\\" : "\\";
    cell += c;
  }
  return cell;
}

std::string markdown_row(const Bug& bug, bool has_baseline) {
  const Example& smallest = bug.smallest().smallest;
  const char* status = bug.known ? " known |" : " **new** |";
  return fmt::format("| `{}` |{} {} | {} | {} | {} ({} B) |\n", bug.id, has_baseline ? status : "",
                     markdown_cell(bug.signature().kind), markdown_cell(describe(bug.signature().place)),
                     bug.inputs().size(), markdown_cell(smallest.input), smallest.size);
}

std::string markdown_details(const Bug& bug, const Findings& findings) {
  std::string out;
  const auto add = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) out += fmt::format("- {}{}\n", label, markdown_code(text));
  };
  for (const std::string& remark : baseline_remarks(bug, findings)) add("", remark);
  if (!bug.known) {
    add("Cause: ", cause_of(bug.smallest().report));
    add("Call path: ", call_chain(bug.smallest()));
    add("Reproduce: ", reproduce_command(bug));
    if (bug.minimized) out += fmt::format("- Minimized to {}\n", counted(bug.minimized->file.size(), "byte"));
    if (bug.signature().tie != Tie::none)
      out += fmt::format("- The id is {}\n", tie_words(bug.signature().tie));
  }
  if (out.empty()) return out;
  return fmt::format("\n### `{}` {}\n\n{}", bug.id, markdown_code(bug.signature().kind), out);
}

std::string markdown_list(std::string_view title, const std::vector<std::string>& lines,
                          std::size_t omitted) {
  std::string out = fmt::format("\n### {}\n\n", title);
  for (const std::string& line : lines) out += "- " + markdown_code(line) + '\n';
  return omitted == 0 ? out : out + fmt::format("- and {} more, listed in report.json\n", omitted);
}

}  // namespace

std::string render_markdown(const Findings& findings) {
  std::string table;
  std::string details;
  std::size_t omitted = 0;
  for (const bool known : {false, true}) {
    for (const Bug& bug : findings.bugs) {
      if (bug.known != known) continue;
      if (table.size() >= kMarkdownBudget) {
        ++omitted;
        continue;
      }
      table += markdown_row(bug, findings.has_baseline);
      if (details.size() < kMarkdownBudget) details += markdown_details(bug, findings);
    }
  }
  std::string out = "## " + triage_summary(findings) + '\n';
  if (!table.empty()) {
    out += fmt::format("\n| Bug |{} Kind | Place | Inputs | Smallest |\n|---|{}---|---|--:|---|\n",
                       findings.has_baseline ? " Status |" : "", findings.has_baseline ? "---|" : "");
  }
  out += table;
  if (omitted != 0) out += fmt::format("\nAnd {} more, listed in report.json.\n", omitted);
  out += details;

  std::vector<std::string> absent;
  for (const AbsentBug& bug : findings.absent) {
    if (absent.size() < kMarkdownListed) absent.push_back(absent_words(bug));
  }
  if (!absent.empty())
    out += markdown_list("No longer occurring", absent, findings.absent.size() - absent.size());
  for (const InputList& list : other_inputs(findings, kMarkdownListed)) {
    out += markdown_list(list.title, list.lines, list.omitted);
  }
  return out;
}

}  // namespace fzt
