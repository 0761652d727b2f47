#include <fmt/core.h>

#include <algorithm>

#include "fzt/corpus/limits.h"
#include "fzt/formats/ktest/ktest.h"

namespace fzt {
namespace {

constexpr std::uint32_t kKTestVersion = 3;
constexpr std::size_t kKTestMagicSize = 5;

bool has_ktest_magic(ByteView bytes) { return bytes.starts_with("KTEST") || bytes.starts_with("BOUT\n"); }

class KTestReader {
 public:
  KTestReader(ByteView bytes, std::string_view name) : bytes_(bytes), name_(name) {}

  KTest read() {
    if (!has_ktest_magic(take(kKTestMagicSize, "the magic word"))) fail("not a .ktest file");
    const std::uint32_t version = number("the version");
    if (version > kKTestVersion) fail(fmt::format("version {}; fzt reads up to {}", version, kKTestVersion));
    KTest test;
    for (std::uint32_t left = count("arguments"); left > 0; --left)
      test.arguments.push_back(blob("an argument"));
    if (version >= 2) {
      test.symbolic_arguments = number("the header");
      test.symbolic_argument_length = number("the header");
    }
    for (std::uint32_t left = count("objects"); left > 0; --left) {
      test.objects.push_back({blob("an object's name"), blob("an object's data")});
    }
    return test;
  }

 private:
  [[noreturn]] void fail(std::string_view reason) const {
    throw Error(fmt::format("{}: offset {}: {}", name_, field_, reason));
  }

  ByteView take(std::size_t size, std::string_view what) {
    field_ = next_;
    if (size > bytes_.size() - next_) fail(fmt::format("the file ends inside {}", what));
    next_ += size;
    return bytes_.substr(field_, size);
  }

  std::uint32_t number(std::string_view what) { return load_uint(take(4, what), ByteOrder::big); }
  Bytes blob(std::string_view what) { return Bytes(take(number(what), what)); }

  std::uint32_t count(std::string_view things) {
    const std::uint32_t found = number("a count");
    if (found > kMaxValues) fail(fmt::format("{} {}, and the limit is {}", found, things, kMaxValues));
    return found;
  }

  ByteView bytes_;
  std::string_view name_;
  std::size_t field_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

bool starts_like_ktest(ByteView head) {
  // The version's high bytes keep text that starts with the magic word from matching.
  return has_ktest_magic(head) && head.substr(kKTestMagicSize).starts_with(ByteView("\0\0\0", 3));
}

KTest decode_ktest(ByteView bytes, std::string_view name) { return KTestReader(bytes, name).read(); }

Bytes encode_ktest(const KTest& test) {
  Bytes out = "KTEST";
  const auto put_number = [&](std::size_t number) { out += store_uint(number, 4, ByteOrder::big); };
  const auto put_blob = [&](ByteView bytes) {
    put_number(bytes.size());
    out += bytes;
  };
  put_number(kKTestVersion);
  put_number(test.arguments.size());
  std::ranges::for_each(test.arguments, put_blob);
  put_number(test.symbolic_arguments);
  put_number(test.symbolic_argument_length);
  put_number(test.objects.size());
  for (const KTest::Object& object : test.objects) {
    put_blob(object.name);
    put_blob(object.data);
  }
  return out;
}

}  // namespace fzt
