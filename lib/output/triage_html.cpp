#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "fzt/base/version.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/output/escape_internal.h"
#include "fzt/output/findings_words_internal.h"
#include "fzt/output/html_assets_internal.h"
#include "fzt/output/stacks_internal.h"
#include "fzt/output/triage.h"
#include "fzt/output/values.h"

namespace fzt {
namespace {

// The page stays quick to open however large the run; report.json has everything.
constexpr std::size_t kPageInputs = 200;
constexpr std::size_t kPagePaths = 20;
constexpr std::size_t kPageFrames = 40;
constexpr std::size_t kPageBytes = 2048;
constexpr std::size_t kPageReportBytes = 32 << 10;

/// Writes the page. Text reaches it only through put(), which escapes every argument.
class TriagePage {
 public:
  TriagePage(const Findings& findings, Sources& sources) : findings_(findings), sources_(sources) {}

  std::string render() {
    const std::string summary = triage_summary(findings_);
    put("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv=Content-Security-Policy "
        "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>fzt triage: {}</title>\n",
        summary);
    out_.append("<style>").append(kPageStyle).append("</style>\n");
    put("<p class=soft id=top>fzt {} triage</p>\n<h1>{}</h1>\n", version(), summary);
    if (!findings_.bugs.empty()) put_table();
    for (const Bug& bug : findings_.bugs) put_bug(bug);
    std::vector<std::string> absent;
    absent.reserve(findings_.absent.size());
    for (const AbsentBug& bug : findings_.absent) absent.push_back(absent_words(bug));
    if (!absent.empty()) put_list_section("In the baseline, but no longer occurring", absent, 0);
    for (const InputList& list : other_inputs(findings_, kPageInputs)) {
      put_list_section(list.title, list.lines, list.omitted);
    }
    return out_.append("<script>").append(kPageScript).append("</script>\n</html>\n");
  }

 private:
  template <class... Arguments>
  void put(const char* markup, const Arguments&... arguments) {
    out_ += fmt::format(fmt::runtime(markup), escaped(arguments)...);
  }
  static std::string escaped(std::string_view text) { return xml_text(text); }
  static std::string escaped(std::uint64_t number) { return std::to_string(number); }

  void put_pre(std::string_view text, std::string_view css_class = {}) {
    put("<pre class='{}'>", css_class);
    for (const std::string_view line : split_lines(text)) put("{}\n", without_tabs(line));
    put("</pre>\n");
  }

  void put_omitted(std::size_t count) {
    if (count != 0) put("<p class=soft>and {} more, listed in report.json</p>\n", count);
  }

  void put_list(const std::vector<std::string>& lines, std::size_t omitted) {
    put("<ul>");
    for (const std::string& line : lines) put("<li><code>{}</code></li>\n", line);
    put("</ul>");
    put_omitted(omitted);
  }

  void put_list_section(std::string_view title, const std::vector<std::string>& lines, std::size_t omitted) {
    put(lines.size() <= 10 ? "<section><details open>" : "<section><details>");
    put("<summary><b>{}</b></summary>", title);
    put_list(lines, omitted);
    put("</details></section>\n");
  }

  void put_status(const Bug& bug) { put("<span class='badge {0}'>{0}</span>", bug.known ? "known" : "new"); }

  void put_table() {
    const bool minimized =
        std::ranges::any_of(findings_.bugs, [](const Bug& bug) { return bug.minimized.has_value(); });
    put("<section class=list><table id=bugs><thead><tr><th><button>Bug</button>");
    if (findings_.has_baseline) put("<th><button>Status</button>");
    put("<th><button>Kind</button><th><button>Place</button>"
        "<th class=number aria-sort=descending><button>Inputs</button>"
        "<th class=number><button>Paths</button><th class=number><button>Smallest</button>");
    if (minimized) put("<th class=number><button>Minimized</button>");
    put("</thead>\n<tbody>");
    for (const Bug& bug : findings_.bugs) {
      put("<tr><td><a href='#bug-{0}'><code>{0}</code></a>", bug.id);
      if (findings_.has_baseline) {
        put("<td>");
        put_status(bug);
      }
      put("<td>{}<td class=wide><code>{}</code><td class=number>{}<td class=number>{}<td class=number>{} B",
          bug.signature().kind, describe(bug.signature().place), bug.inputs().size(), bug.paths.size(),
          bug.smallest().smallest.size);
      if (minimized)
        put("<td class=number>{}", bug.minimized ? fmt::format("{} B", bug.minimized->file.size()) : "");
      put("</tr>\n");
    }
    put("</tbody></table></section>\n");
  }

  void put_bug(const Bug& bug) {
    const Signature& signature = bug.signature();
    put("<section id='bug-{}'><a class=top href='#top'>All bugs</a><h2>{} <code>{}</code> ", bug.id,
        signature.kind, describe(signature.place));
    if (findings_.has_baseline) put_status(bug);
    put("</h2>\n<p class=soft><code>{}</code> &middot; {}</p>\n", bug.id, cause_of(bug.smallest().report));
    for (const std::string& remark : baseline_remarks(bug, findings_))
      put("<p class=remark>{}</p>\n", remark);
    if (signature.tie != Tie::none) put("<p class=remark>The id is {}.</p>\n", tie_words(signature.tie));
    if (!reproduce_command(bug).empty()) {
      put("<h3>Reproduce</h3><pre class='wrap command'>{}</pre>\n", reproduce_command(bug));
    }
    put_stacks(bug.smallest());
    if (bug.minimized) put_specimen("Minimized input", *bug.minimized, true);
    if (const std::string trigger = trigger_text(bug); !trigger.empty()) {
      put("<h3>What triggers it</h3>");
      put_pre(clipped(trigger, kPageReportBytes));
    }
    if (bug.specimen) put_specimen("Smallest input", *bug.specimen, !bug.minimized);
    put_paths(bug);
    put_more(bug);
    put("</section>\n");
  }

  void put_stacks(const CallPath& path) {
    for (const TitledStack& stack : stacks_of(path.report)) {
      const Stack& frames = *stack.frames;
      const std::vector<ShownFrame> shown = shown_frames(frames);
      const std::size_t place = std::ranges::find(frames, path.signature.place) - frames.begin();
      put("<h3>{}</h3><ol class=stack>\n", stack.title);
      for (const ShownFrame& row : std::span(shown).first(std::min(shown.size(), kPageFrames))) {
        const Frame& frame = frames[row.index];
        put("<li value={}><span class='{}' title='{}'>{}</span> <span class=trail>{}</span>", row.index,
            row.index == place ? "place"
            : frame.line == 0  ? "soft"
                               : "",
            frame.file, describe(frame), trail_of(path, frames, row.index));
        put_source(frame, row.index == place ? 2 : 0);
        if (row.repeats != 0) put("<p class=soft>{}</p>", repeat_words(row));
        put("</li>\n");
      }
      put("</ol>");
      put_omitted(shown.size() - std::min(shown.size(), kPageFrames));
    }
  }

  /// The frame's line, with `around` lines on each side.
  void put_source(const Frame& frame, std::uint32_t around) {
    if (sources_.line(frame.file, frame.line).empty()) return;
    put("<pre class='{}'>", around != 0 ? "around" : "");
    for (std::uint32_t number = frame.line - std::min(around, frame.line - 1); number <= frame.line + around;
         ++number) {
      put("<span class='{}'>{:>4}  {}</span>", number == frame.line ? "hit" : "", number,
          clipped(without_tabs(sources_.line(frame.file, number)), 300));
    }
    put("</pre>");
  }

  void put_specimen(std::string_view title, const Specimen& specimen, bool open) {
    put("<h3>{}</h3><details {}><summary>{} <code class=soft>{}</code></summary>", title, open ? "open" : "",
        counted(specimen.file.size(), "byte"), specimen.saved_as);
    if (specimen.typed) {
      for (const Value& value : specimen.values) put_pre(clipped(go_literal(value), 4 * kPageBytes), "wrap");
    } else if (!specimen.file.empty()) {
      put_pre(hex_dump(specimen.values.size() == 1 ? specimen.values[0].data : specimen.file, kPageBytes));
    }
    put("</details>\n");
  }

  void put_paths(const Bug& bug) {
    put("<h3>{}</h3>\n", counted(bug.paths.size(), "call path"));
    std::vector<const CallPath*> paths;
    paths.reserve(bug.paths.size());
    for (const CallPath& path : bug.paths) paths.push_back(&path);
    std::ranges::stable_sort(paths, std::greater(), &CallPath::is_new);
    paths.resize(std::min(paths.size(), kPagePaths));
    for (const CallPath* path : paths) {
      put("<details><summary><code>{}</code> <span class=soft>{}, {}</span> ", call_chain(*path),
          counted(path->inputs.size(), "input"), path->report.kind);
      if (path->is_new) put("<span class='badge new'>new path</span>");
      put("</summary><p>Smallest: <code>{}</code>, {}</p>", path->smallest.input,
          counted(path->smallest.size, "byte"));
      if (path != &bug.smallest()) put_stacks(*path);
      put("</details>\n");
    }
    put_omitted(bug.paths.size() - paths.size());
  }

  void put_more(const Bug& bug) {
    std::vector<std::string> inputs = bug.inputs();
    const std::size_t count = inputs.size();
    inputs.resize(std::min(count, kPageInputs));
    put("<h3>More</h3><details><summary>{}</summary>", counted(count, "input"));
    put_list(inputs, count - inputs.size());
    put("</details><details><summary>What the id is made of</summary>");
    put_list(bug.signature().key, 0);
    put("</details>");
    if (bug.smallest().report.text.empty()) return;
    put("<details><summary>The report as printed</summary>");
    put_pre(clipped(bug.smallest().report.text, kPageReportBytes));
    put("</details>");
  }

  const Findings& findings_;
  Sources& sources_;
  std::string out_;
};

}  // namespace

std::string render_html(const Findings& findings, Sources& sources) {
  return TriagePage(findings, sources).render();
}

}  // namespace fzt
