#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "fzt/output/findings_words_internal.h"
#include "fzt/output/stacks_internal.h"
#include "fzt/output/triage.h"

namespace fzt {
namespace {

/// The parts of a bug's key that set it apart from others of the same kind and place.
std::string what_sets_apart(const Bug& bug, const Findings& findings) {
  const Signature& own = bug.signature();
  std::vector<std::string> parts;
  for (const std::string& part : own.key) {
    const auto twin_without_it = [&](const Bug& other) {
      const Signature& twin = other.signature();
      return twin.place.line == own.place.line && twin.kind == own.kind &&
             describe(twin.place) == describe(own.place) && std::ranges::count(twin.key, part) == 0;
    };
    if (std::ranges::any_of(findings.bugs, twin_without_it)) parts.push_back(part);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string_view tie_mark(Tie tie) { return tie == Tie::build ? "*" : tie == Tie::line ? "+" : ""; }

class BugTable {
 public:
  BugTable(const Findings& findings, const Style& style) : findings_(findings), style_(style) {
    for (const Bug& bug : findings.bugs) {
      id_width_ = std::max(id_width_, id_cell(bug).size());
      kind_width_ = std::max(kind_width_, printable(bug.signature().kind).size());
      place_width_ = std::max(place_width_, place_cell(bug).size());
    }
  }

  std::string render() {
    out_ = style_.paint(Colour::dim, fmt::format("{:<{}}  {}{:<{}}  {:<{}}  COUNT  SMALLEST", "ID", id_width_,
                                                 findings_.has_baseline ? "STATUS  " : "", "KIND",
                                                 kind_width_, "PLACE", place_width_)) +
           '\n';
    for (const Bug& bug : findings_.bugs) {
      add_row(bug);
      add_remarks(bug);
      if (style_.verbose) add_details(bug);
    }
    for (const Tie tie : {Tie::build, Tie::line}) {
      const auto tied = [&](const Bug& bug) { return bug.signature().tie == tie; };
      if (std::ranges::any_of(findings_.bugs, tied))
        add_line(0, fmt::format("{} {}", tie_mark(tie), tie_words(tie)));
    }
    return out_;
  }

 private:
  static std::string id_cell(const Bug& bug) { return bug.id + std::string(tie_mark(bug.signature().tie)); }

  static std::string place_cell(const Bug& bug) {
    Frame place = bug.signature().place;
    constexpr std::size_t longest = 48;
    place.function = clipped(place.function, longest);
    return printable(describe(place));
  }

  void add_line(std::size_t indent, std::string_view text, Colour colour = Colour::dim) {
    out_ += std::string(indent, ' ') + style_.paint(colour, text) + '\n';
  }

  void add_row(const Bug& bug) {
    const auto add_cell = [&](Colour colour, std::string_view text, std::size_t width) {
      out_ += style_.paint(colour, fmt::format("{:<{}}", text, width)) + "  ";
    };
    add_cell(Colour::bold, id_cell(bug), id_width_);
    if (findings_.has_baseline)
      add_cell(bug.known ? Colour::green : Colour::red, bug.known ? "known" : "new", 6);
    add_cell(bug.known ? Colour::none : Colour::red, printable(bug.signature().kind), kind_width_);
    add_cell(Colour::cyan, place_cell(bug), place_width_);
    const Example& smallest = bug.smallest().smallest;
    out_ += fmt::format("{:>5}  {} ({} B)\n", bug.inputs().size(), printable(smallest.input), smallest.size);
  }

  void add_remarks(const Bug& bug) {
    if (const std::string apart = what_sets_apart(bug, findings_); !apart.empty()) add_line(4, apart);
    for (const std::string& remark : baseline_remarks(bug, findings_)) add_line(4, remark, Colour::yellow);
    if (bug.minimized) {
      const std::string& saved = bug.minimized->saved_as;
      add_line(
          4,
          fmt::format("minimized to {} B{}{}", bug.minimized->file.size(), saved.empty() ? "" : ": ", saved),
          Colour::green);
    }
  }

  void add_details(const Bug& bug) {
    const CallPath& first = bug.paths[0];
    add_line(4, cause_of(first.report), Colour::none);
    add_line(4, fmt::format("key: {}", fmt::join(first.signature.key, " | ")), Colour::none);
    const Stack& stack = first.report.stack;
    for (const ShownFrame& shown : shown_frames(stack)) {
      const std::size_t i = shown.index;
      const std::string_view trail = trail_of(first, stack, i);
      out_ += fmt::format("      #{} {}", i, printable(describe(stack[i])));
      out_ += trail.empty() ? "\n" : "  " + style_.paint(Colour::dim, fmt::format("[{}]", trail)) + '\n';
      if (shown.repeats != 0) add_line(6, repeat_words(shown));
    }
    add_line(4, counted(bug.paths.size(), "call path") + ':', Colour::none);
    for (const CallPath& path : bug.paths) {
      add_line(4, fmt::format("{:>5}  {} ({})", path.inputs.size(), call_chain(path), path.report.kind),
               Colour::none);
    }
    if (!reproduce_command(bug).empty()) add_line(4, "reproduce: " + reproduce_command(bug), Colour::none);
    out_ += '\n';
  }

  const Findings& findings_;
  const Style& style_;
  std::size_t id_width_ = 0;
  std::size_t kind_width_ = 4;
  std::size_t place_width_ = 5;
  std::string out_;
};

}  // namespace

std::string render_triage_text(const Findings& findings, const Style& style) {
  std::string out;
  if (!findings.bugs.empty()) out = BugTable(findings, style).render() + '\n';
  if (!findings.absent.empty()) {
    out += style.paint(Colour::green, "In the baseline, but no longer occurring:") + '\n';
    for (const AbsentBug& bug : findings.absent) out += "  " + printable(absent_words(bug)) + '\n';
    out += '\n';
  }
  for (const InputList& list : other_inputs(findings, style.verbose ? SIZE_MAX : 10)) {
    out +=
        style.paint(list.outcome == Outcome::pass ? Colour::bold : Colour::yellow, list.title + ':') + '\n';
    for (const std::string& line : list.lines) out += "  " + printable(line) + '\n';
    if (list.omitted != 0) out += fmt::format("  and {} more; -v lists them all\n", list.omitted);
    out += '\n';
  }
  return out + style.paint(Colour::bold, triage_summary(findings)) + '\n';
}

}  // namespace fzt
