#include "fzt/formats/ktest/ktest.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "fzt/base/text.h"

namespace fzt {
namespace {

std::string object_names(const KTest& test) {
  std::vector<std::string_view> names;
  for (const KTest::Object& object : test.objects) names.push_back(object.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

Value object_as(KTest::Object object, Type type, std::string_view path) {
  if (is_sequence(type)) return {type, 0, std::move(object.data)};
  if (object.data.size() != width_of(type)) {
    throw Error(fmt::format("{}: object '{}' has {}, and {} takes {}", path, object.name,
                            counted(object.data.size(), "byte"), type_name(type), width_of(type)));
  }
  const std::uint64_t bits = load_uint(object.data, ByteOrder::little);
  if (type == Type::boolean && bits > 1) {
    throw Error(fmt::format("{}: object '{}' is {}, which is not a bool", path, object.name, bits));
  }
  return Value::of_bits(type, bits);
}

/// The N of testN.ktest, which counts from 1; or 0.
std::size_t klee_test_number(std::string_view name) {
  std::uint32_t number = 0;
  if (name.starts_with("test")) std::from_chars(name.data() + 4, name.data() + name.size(), number);
  return number;
}

class KTestFormat : public Format {
 public:
  std::string_view name() const override { return "ktest"; }

  bool recognizes(ByteView head) const override { return starts_like_ktest(head); }

  Entry decode(Bytes contents, std::string_view path, const DecodeOptions& options) const override {
    KTest test = decode_ktest(contents, path);
    if (!options.object.empty()) {
      const auto found = std::ranges::find(test.objects, options.object, &KTest::Object::name);
      if (found == test.objects.end()) {
        throw Error(
            fmt::format("{}: no object is named '{}'; it has: {}", path, options.object, object_names(test)));
      }
      test.objects = {*found};
    }
    if (test.objects.empty()) throw Error(fmt::format("{}: it has no objects", path));

    const bool typed = options.types.size() == test.objects.size();
    if (!typed && !options.types.empty() && test.objects.size() > 1) {
      throw Error(fmt::format("{}: {} for {} ({}); give a type for each, or pick one with --object", path,
                              counted(options.types.size(), "type"), counted(test.objects.size(), "object"),
                              object_names(test)));
    }
    // A lone object with several types stands for a raw input.
    Entry entry{
        .format = this, .envelope = std::move(contents), .is_byte_string = !typed && !options.types.empty()};
    for (KTest::Object& object : test.objects) {
      entry.names.push_back(object.name);
      entry.values.push_back(
          object_as(std::move(object), typed ? options.types[entry.values.size()] : Type::bytes, path));
    }
    return entry;
  }

  Bytes encode(const Values& values, const Entry& like) const override {
    KTest test;
    std::size_t first = 0;
    if (like.format == this && like.names.size() == values.size()) {
      test = decode_ktest(like.envelope, name());
      first =
          std::ranges::find(test.objects, like.names.front(), &KTest::Object::name) - test.objects.begin();
    } else {
      // KLEE's replay tools expect the program's name.
      test.arguments = {"target.bc"};
      for (std::size_t i = 0; i < values.size(); ++i) {
        test.objects.push_back(
            {like.names.size() == values.size() ? like.names[i] : fmt::format("value{}", i + 1)});
      }
    }
    for (const Value& value : values) {
      test.objects[first++].data = is_sequence(value.type)
                                       ? value.data
                                       : store_uint(value.bits, width_of(value.type), ByteOrder::little);
    }
    return encode_ktest(test);
  }

  std::string file_name(ByteView, const Naming& naming) const override {
    return fmt::format("test{:06}.ktest", naming.number + 1);
  }

  std::size_t number_after(std::string_view file_name) const override { return klee_test_number(file_name); }

  std::string_view caveat(const Values& values) const override {
    const auto empty = [](const Value& value) { return is_sequence(value.type) && value.data.empty(); };
    return std::ranges::any_of(values, empty) ? "KLEE cannot load an empty object" : "";
  }
};

Facts read_klee_name(std::string_view name) {
  if (!name.ends_with(".ktest")) return {};
  const std::size_t number = klee_test_number(name);
  return {{"test", number > 0 ? std::to_string(number) : std::string(name.substr(0, name.rfind('.')))}};
}

/// A test that found an error has a report beside it: test000007.ptr.err.
void sift_klee_folder(Folder& folder, const ListOptions& options) {
  if (!folder.has_file("test000001.ktest") && !(folder.has_file("info") && folder.has_file("messages.txt")))
    return;
  std::set<std::size_t> failed;
  for (const Input& file : folder.files) {
    if (file.path.ends_with(".err")) failed.insert(klee_test_number(base_name(file.path)));
  }
  constexpr std::string_view reports[] = {"assembly.ll",  "info",      "messages.txt",
                                          "warnings.txt", "run.stats", "run.istats"};
  folder.drop_files([&](std::string_view name) {
    const std::size_t number = klee_test_number(name);
    if (name.ends_with(".ktest")) return options.findings_only && !failed.empty() && !failed.contains(number);
    return number > 0 || std::ranges::find(reports, name) != std::end(reports);
  });
  folder.drop_files([](std::string_view name) { return !name.ends_with(".ktest"); }, "not a KLEE test");
}

}  // namespace

const Format& ktest_format() {
  static const KTestFormat format;
  return format;
}

Engine klee_engine() { return {"KLEE", ktest_format, read_klee_name, sift_klee_folder}; }

}  // namespace fzt
