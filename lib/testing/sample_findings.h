#pragma once

#include <string>
#include <vector>

#include "fzt/workflow/findings.h"

/// Findings made without running anything, for the tests of what stores and shows them.
namespace fzt::test {

/// One input's crash. Its ids follow the Signer's rules: the line counts from the function's start.
struct SampleCrash {
  std::string input;
  std::string function = "parse";
  std::uint32_t line = 12;
  std::uint32_t function_line = 10;
  std::string caller = "main";
  /// What was overrun; part of the id but not of the site.
  std::string object = "buffer";
  Evidence evidence = Evidence::firm;
  std::string kind = "out-of-bounds";
  std::string file = "/src/parser.c";
  std::string message = "READ of size 1";
};

Findings sample_findings(const std::vector<SampleCrash>& crashes, std::vector<InputResult> others = {});

}  // namespace fzt::test
