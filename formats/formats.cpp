#include "fzt/formats/formats.h"

#include <fmt/format.h>

#include <array>

#include "fzt/base/text.h"
#include "fzt/formats/afl/afl.h"
#include "fzt/formats/gofuzz/gofuzz.h"
#include "fzt/formats/honggfuzz/honggfuzz.h"
#include "fzt/formats/ktest/ktest.h"

namespace fzt {
namespace {

constexpr std::string_view kRawAlias = "libfuzzer";

std::array<const Format*, 4> all_formats() {
  return {&go_v1_format(), &raw_format(), &afl_format(), &ktest_format()};
}

}  // namespace

const std::vector<Engine>& all_engines() {
  static const std::vector<Engine> engines = {go_engine(),     afl_engine(),       libfuzzer_engine(),
                                              gofuzz_engine(), honggfuzz_engine(), klee_engine()};
  return engines;
}

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format* format : all_formats()) {
    names.emplace_back(format->name());
    if (format == &raw_format()) names.emplace_back(kRawAlias);
  }
  return names;
}

const Format& find_format(std::string_view name) {
  if (name == kRawAlias) return raw_format();
  for (const Format* format : all_formats()) {
    if (format->name() == name) return *format;
  }
  throw Error(fmt::format("'{}' is not a format; the choices are {}", name, fmt::join(format_names(), ", ")));
}

NameReading read_name(std::string_view path) {
  for (const Engine& engine : all_engines()) {
    if (Facts facts = engine.read_name(base_name(path)); !facts.empty()) return {&engine, std::move(facts)};
  }
  return {};
}

const Format& claimed_format(ByteView head) {
  for (const Format* format : all_formats()) {
    if (format->recognizes(head)) return *format;
  }
  return raw_format();
}

const Format& recognize_format(const Input& input, ByteView contents) {
  const Format& claimed = claimed_format(contents);
  if (claimed.is_raw() || input.neighbours == &claimed) return claimed;
  const Engine* const namer = read_name(input.path).engine;
  const Format* const expected = namer != nullptr ? &namer->format() : input.neighbours;
  return expected != nullptr && expected->is_raw() ? *expected : claimed;
}

Entry decode_entry(const Input& input, Bytes contents, const DecodeOptions& options) {
  const Format& format = options.format != nullptr ? *options.format : recognize_format(input, contents);
  return format.decode(std::move(contents), input.path, options);
}

Values arguments_of(const Entry& entry, Values values, const Types& types, const Layout& layout) {
  const bool plain = &layout == &plain_layout();
  if (types.empty() && entry.is_byte_string && !plain) {
    throw Unrepresentable(fmt::format("to read it as {}, give the arguments with --types", layout.name));
  }
  if (types.empty()) return values;
  if (plain && is_one_sequence(types) && is_one_sequence(types_of(values))) {
    values.front().type = types.front();
    return values;
  }
  if (entry.is_byte_string) return unpack(layout, values.front().data, types);
  if (types_of(values) == types) return values;
  throw Unrepresentable(fmt::format("it holds ({}), not ({}); see fzt migrate",
                                    format_types(types_of(values)), format_types(types)));
}

Bytes encode_like(const Entry& original, const Values& values) {
  return original.format->encode(values, original);
}

}  // namespace fzt
