#include "fzt/formats/libfuzzer/libfuzzer.h"

#include "fzt/base/hash.h"
#include "fzt/base/text.h"
#include "fzt/formats/layouts/layout.h"

namespace fzt {
namespace {

Facts read_libfuzzer_name(std::string_view name) {
  constexpr std::string_view download = "clusterfuzz-testcase-";
  if (name.starts_with(download))
    return {{"ClusterFuzz testcase", std::string(name.substr(download.size()))}};

  constexpr std::size_t digits = 40;
  if (name.size() < digits || !is_hex(name.substr(name.size() - digits), digits)) return {};
  const Fact hash = {"sha1", std::string(name.substr(name.size() - digits))};
  name.remove_suffix(digits);
  if (name.empty()) return {hash};
  for (const std::string kind : {"crash", "leak", "timeout", "oom", "slow-unit", "minimized-from"}) {
    if (name.ends_with(kind + '-')) return {{"kind", kind}, hash};
  }
  return {};
}

}  // namespace

Entry RawFormat::decode(Bytes contents, std::string_view, const DecodeOptions&) const {
  Entry entry{.format = this, .is_byte_string = true};
  entry.values.push_back(Value::of_bytes(std::move(contents)));
  return entry;
}

Bytes RawFormat::encode(const Values& values, const Entry&) const { return pack(plain_layout(), values); }

std::string RawFormat::file_name(ByteView encoded, const Naming&) const { return sha1_hex(encoded); }

const Format& raw_format() {
  static const RawFormat format;
  return format;
}

Engine libfuzzer_engine() { return {"libFuzzer", raw_format, read_libfuzzer_name, nullptr}; }

}  // namespace fzt
