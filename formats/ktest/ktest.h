#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fzt/corpus/engine.h"

/// KLEE's test cases.
namespace fzt {

struct KTest {
  struct Object {
    std::string name;
    Bytes data;
    bool operator==(const Object&) const = default;
  };

  /// The program's command line.
  std::vector<std::string> arguments;
  std::uint32_t symbolic_arguments = 0;
  std::uint32_t symbolic_argument_length = 0;
  std::vector<Object> objects;

  bool operator==(const KTest&) const = default;
};

bool starts_like_ktest(ByteView head);
/// Reads versions 1 to 3. Throws Error, naming `name` and the offset.
KTest decode_ktest(ByteView bytes, std::string_view name);
/// Writes version 3.
Bytes encode_ktest(const KTest& test);

const Format& ktest_format();
Engine klee_engine();

}  // namespace fzt
