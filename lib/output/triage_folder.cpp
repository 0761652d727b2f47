#include <fmt/core.h>

#include "fzt/base/file.h"
#include "fzt/output/escape_internal.h"
#include "fzt/output/findings_words_internal.h"
#include "fzt/output/stacks_internal.h"
#include "fzt/output/triage.h"
#include "fzt/workflow/saved_report.h"

namespace fzt {
namespace {

std::string bug_report_file(const Bug& bug, Sources& sources) {
  std::string out = fmt::format("Bug {}, {}\n\nCall paths:\n", bug.id, counted(bug.inputs().size(), "input"));
  for (const CallPath& path : bug.paths) {
    out +=
        printable(fmt::format("{:>6}  {} ({})", path.inputs.size(), call_chain(path), path.smallest.input)) +
        '\n';
  }
  if (const std::string trigger = trigger_text(bug); !trigger.empty())
    out += "\nWhat triggers it:\n" + trigger;
  return out + '\n' + render_report(bug.smallest(), sources);
}

std::string bug_reproduce_file(const Bug& bug) {
  std::string out;
  const auto add = [&](std::string_view what, const std::string& command) {
    if (!command.empty()) out += fmt::format("# {}\n{}\n", what, printable(command));
  };
  if (bug.minimized) add("The minimized input:", bug.minimized->reproduce);
  if (bug.specimen) add("The smallest input, as saved here:", bug.specimen->reproduce);
  const Example& original = bug.smallest().smallest;
  add("The smallest input, where it was found:", original.reproduce);
  return out.empty()
             ? "# There is no command: the report comes from the log " + printable(original.input) + '\n'
             : out;
}

}  // namespace

std::string render_report(const CallPath& path, Sources& sources) {
  const CrashReport& report = path.report;
  std::string out = printable(path.signature.kind + " in " + describe(path.signature.place)) + '\n' +
                    printable(cause_of(report)) + '\n';
  for (const TitledStack& stack : stacks_of(report)) {
    out += fmt::format("\n{}:\n", stack.title);
    for (const ShownFrame& shown : shown_frames(*stack.frames)) {
      const Frame& frame = (*stack.frames)[shown.index];
      out += fmt::format("  #{} {}\n", shown.index, printable(describe(frame, true)));
      const std::string_view code = trim(sources.line(frame.file, frame.line));
      if (!code.empty()) out += "        " + printable(clipped(code, 200)) + '\n';
      if (shown.repeats != 0) out += "  " + repeat_words(shown) + '\n';
    }
  }
  if (!report.text.empty()) out += "\nAs printed:\n";
  for (const std::string_view line : split_lines(report.text))
    out += "  " + printable(without_tabs(line)) + '\n';
  return out;
}

void write_triage_folder(const std::string& folder, const Findings& findings, Sources& sources) {
  const fs::path root = folder;
  make_folder(root);
  for (const Bug& bug : findings.bugs) {
    make_folder(root / bug.id);
    write_file(root / bug.id / "report.txt", bug_report_file(bug, sources));
    write_file(root / bug.id / "reproduce.txt", bug_reproduce_file(bug));
  }
  write_file(root / "report.json", triage_json(findings));
  write_file(root / "report.sarif", render_sarif(findings, sources));
  write_file(root / "summary.md", render_markdown(findings));
  write_file(root / "index.html", render_html(findings, sources));
}

}  // namespace fzt
