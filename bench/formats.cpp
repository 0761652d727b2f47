#include <benchmark/benchmark.h>

#include <functional>
#include <random>

#include "fzt/formats/go/go_v1.h"
#include "fzt/formats/ktest/ktest.h"
#include "fzt/formats/layouts/layout.h"

namespace fzt {
namespace {

void add_timing(const std::string& name, std::size_t bytes, const std::function<std::size_t()>& call) {
  benchmark::RegisterBenchmark((name + " / " + std::to_string(bytes)).c_str(), [=](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(call());
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
  });
}

void add_timings(std::size_t size) {
  std::mt19937 random(1);
  Bytes data(size, '\0');
  for (char& byte : data) byte = static_cast<char>(random());

  const Values one = {Value::of_bytes(data)};
  add_timing("go-v1 write", size, [=] { return encode_go_v1(one).size(); });
  add_timing("go-v1 read", size, [file = encode_go_v1(one)] { return decode_go_v1(file, "entry").size(); });

  const KTest test{.objects = {{"data", data}}};
  add_timing("ktest write", size, [=] { return encode_ktest(test).size(); });
  add_timing("ktest read", size,
             [file = encode_ktest(test)] { return decode_ktest(file, "test").objects.size(); });

  const Values two = {Value::of_bits(Type::uint32, 7), Value::of_bytes(data)};
  const Types types = types_of(two);
  for (const Layout& layout : all_layouts()) {
    if (&layout == &plain_layout()) continue;
    const std::string name(layout.name);
    add_timing(name + " pack", size, [=] { return pack(layout, two).size(); });
    add_timing(name + " unpack", size,
               [=, bytes = pack(layout, two)] { return unpack(layout, bytes, types).size(); });
  }
}

}  // namespace
}  // namespace fzt

int main(int argc, char** argv) {
  for (const std::size_t size : {100, 1 << 20}) fzt::add_timings(size);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
