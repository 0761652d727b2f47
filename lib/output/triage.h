#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/symbolize/sources.h"
#include "fzt/workflow/findings.h"

/// Findings by bug.
namespace fzt {

/// A row for each bug, the inputs that are in none, then a summary.
std::string render_triage_text(const Findings& findings, const Style& style);
/// The symbolized stacks with their source lines, then the report as the tool printed it.
std::string render_report(const CallPath& path, Sources& sources);
/// For a CI job's summary.
std::string render_markdown(const Findings& findings);
/// SARIF 2.1.0. Paths are relative to the git checkout around the working directory, or else to that.
std::string render_sarif(const Findings& findings, Sources& sources);
/// One page that needs no other file.
std::string render_html(const Findings& findings, Sources& sources);

/// Writes index.html, report.json, report.sarif, summary.md, and report.txt and reproduce.txt in a folder
/// for each bug. Each file is replaced atomically, and nothing else is touched.
void write_triage_folder(const std::string& folder, const Findings& findings, Sources& sources);

}  // namespace fzt
