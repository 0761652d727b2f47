#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fzt/workflow/findings.h"

/// The list of known bugs that a CI gate lets through. docs/ci.md describes the file.
namespace fzt {

/// One call path of a listed bug.
struct Sighting {
  std::string id;
  std::string path_id;
  Evidence evidence = Evidence::firm;

  auto operator<=>(const Sighting&) const = default;
};

struct BaselineEntry {
  std::string id;
  std::string kind;
  std::string function;
  /// A base name, so that a checkout may move.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t function_line = 0;
  std::string note;
  std::string site;
  std::vector<Sighting> paths;
  /// The bug stopped occurring, and is kept only for its note. If it returns, it is new.
  bool retired = false;

  bool operator==(const BaselineEntry&) const = default;
};

struct Baseline {
  /// For messages.
  std::string name;
  int signature_version = kSignatureVersion;
  KeyDetail key = KeyDetail::line;
  std::vector<BaselineEntry> entries;

  /// Whether its ids mean the same as those of a run with `run_key`.
  bool fits(KeyDetail run_key) const;
  /// Throws an Error that says what to do unless it fits. Call it before long work.
  void require_fit(KeyDetail run_key) const;
};

/// Throws Error, with the line, for anything but a baseline. An empty file is an empty baseline.
Baseline parse_baseline(std::string_view text, const std::string& name);
Baseline read_baseline(const std::string& path);
std::string format_baseline(const Baseline& baseline);

/// Marks bugs as known, call paths as new and entries as absent. Throws Error if the baseline does not fit,
/// so an update should call it only if `baseline.fits(findings.key)`.
void apply_baseline(const Baseline& baseline, Findings& findings);

/// The baseline that lists the bugs of `findings`, with every note of `old`. `old` need not fit: its notes
/// then follow their bugs by kind and place. An interrupted or sharded run only adds.
Baseline updated_baseline(const Baseline& old, const Findings& findings);
void write_baseline(const std::string& path, const Baseline& old, const Findings& findings);

}  // namespace fzt
