#pragma once

#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "fzt/base/hash.h"
#include "fzt/reduce/oracle.h"

/// Targets for the tests, as plain functions.
namespace fzt::toy {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  std::size_t between(std::size_t low, std::size_t high) { return low + engine_() % (high - low + 1); }
  char pick(ByteView choices) { return choices[between(0, choices.size() - 1)]; }
  Bytes bytes(std::size_t count) {
    Bytes result(count, '\0');
    for (char& byte : result) byte = static_cast<char>(engine_());
    return result;
  }
  Bytes word(std::size_t shortest = 3, std::size_t longest = 8) {
    Bytes result(between(shortest, longest), '\0');
    for (char& letter : result) letter = pick("bcdfghjklmnpqrstvw");
    return result;
  }

 private:
  std::mt19937 engine_;
};

/// A format with a planted bug.
struct Toy {
  std::string name;
  std::function<Bytes(Random&)> generate;
  std::function<bool(ByteView)> fails;
  /// The size of the smallest input that fails.
  std::size_t smallest;
  std::size_t most_runs = 2500;
  /// False where a compressor or base64 decides the size, so that `smallest` is only an upper bound.
  bool exact = true;
};

class FunctionOracle : public Oracle {
 public:
  explicit FunctionOracle(std::function<bool(const Values&)> fails, unsigned workers = 1)
      : fails_(std::move(fails)), workers_(workers) {}
  explicit FunctionOracle(const Toy& toy, unsigned workers = 1)
      : FunctionOracle([fails = toy.fails](const Values& values) { return fails(values[0].data); }, workers) {
  }

  unsigned workers() const override { return workers_; }
  Answer test(const Values& candidate, unsigned /*worker*/) override { return {fails_(candidate)}; }
  void commit(const Values& candidate, Answer answer) override {
    ++runs;
    crashes += answer.reproduces ? 1 : 0;
    for (const Value& value : candidate) history = hash64(value.data, history + value.bits);
  }

  std::size_t runs = 0;
  std::size_t crashes = 0;
  /// A hash of all committed candidates, in order.
  std::uint64_t history = 0;

 private:
  std::function<bool(const Values&)> fails_;
  unsigned workers_;
};

/// Reads from the front of some bytes. Reading past the end spoils it, and gives zeros.
struct Cursor {
  ByteView rest;
  bool ok = true;

  bool more() const { return ok && !rest.empty(); }
  bool done() const { return ok && rest.empty(); }
  void require(bool condition) { ok = ok && condition; }
  ByteView take(std::size_t count) {
    require(count <= rest.size());
    const ByteView taken = rest.substr(0, ok ? count : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }
  bool skip(ByteView text) { return ok && rest.starts_with(text) && !take(text.size()).empty(); }
  void expect(ByteView text) { require(text.empty() || skip(text)); }
  ByteView take_any(ByteView alphabet) {
    return take(std::min(rest.find_first_not_of(alphabet), rest.size()));
  }
  std::uint64_t little(std::size_t width) { return load_uint(take(width), ByteOrder::little); }
  std::uint64_t big(std::size_t width) { return load_uint(take(width), ByteOrder::big); }
  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = little(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }
  std::uint64_t decimal() {
    const ByteView digits = take_any("0123456789");
    require(!digits.empty() && digits.size() < 10);
    return ok ? std::stoul(Bytes(digits)) : 0;
  }
};

}  // namespace fzt::toy
