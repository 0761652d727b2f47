// Sixteen planted bugs in the shapes that make C++ stacks hard to group. An input is a letter that names the
// bug, a byte that picks a call path, and a byte that varies the crash.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "bug.h"

namespace {

volatile int sink;
int* volatile nowhere;

// a: one bug in a template, whatever it is instantiated with.
template <class T>
NOINLINE void store(int index) {
  std::vector<T> cells(4);
  cells[4 + index % 2] = T(sink);
  sink = static_cast<int>(cells[0]);
}

// b, c: two lambdas in one function, below the standard library's frames.
NOINLINE void visit(bool second, int variant) {
  std::vector<int> items(2 + variant % 40, 1);
  const std::function<void(int)> first_visitor = [](int item) { *nowhere = item; };
  const std::function<void(int)> second_visitor = [](int item) { sink = nowhere[item]; };
  std::for_each(items.begin(), items.end(), second ? second_visitor : first_visitor);
}

// d, e: methods of the same name and shape, inlined or not as the optimizer likes.
struct Reader {
  int get(int divisor) const { return sink / divisor; }
};
struct Writer {
  int get(int divisor) const { return (sink + 1) % divisor; }
};

// f, g: two bugs behind one helper that ends the program.
NOINLINE void give_up(const char* why) {
  fprintf(stderr, "giving up: %s\n", why);
  abort();
}
NOINLINE void read_width(int width) {
  if (width >= 0) give_up("bad width");
  sink = width;
}
NOINLINE void read_height(int height) {
  if (height >= 0) give_up("bad height");
  sink = -height;
}

// h, i: uncaught exceptions, from the standard library and from this code.
NOINLINE void look_up(int variant) {
  const std::vector<int> table(3);
  sink = table.at(3 + variant);
}
NOINLINE void reject(int variant) { throw std::invalid_argument("record " + std::to_string(variant)); }

// j, k: two misuses of a third-party header, which throws from many places.
NOINLINE void parse_settings(int variant) {
  const char* broken[] = {"{", "[1,", "1e999", "{\"a\" 1}"};
  sink = static_cast<int>(nlohmann::json::parse(broken[variant % 2 * 3]).size());
}
NOINLINE void parse_manifest(int variant) {
  sink = static_cast<int>(nlohmann::json::parse(variant % 2 ? "[" : "]").size());
}

// l: one overflow, which lands next to the buffer, in a freed neighbour, or nowhere.
NOINLINE void poke(char* buffer, long index) { buffer[index] = 1; }
NOINLINE void poke_at(int variant) {
  char* buffer = static_cast<char*>(malloc(40));
  char* neighbour = static_cast<char*>(malloc(40));
  const long distances[] = {40, 43, neighbour - buffer + 8, 1L << 38};
  poke(neighbour, 0);
  free(neighbour);
  poke(buffer, distances[variant % 4]);
  free(buffer);
}

// m, n: two bugs behind one copying helper.
NOINLINE void fill(char* to, int count) {
  for (int i = 0; i < count; ++i) static_cast<volatile char*>(to)[i] = 'x';
}
NOINLINE void fill_name(int variant) {
  const auto name = std::make_unique<char[]>(8);
  fill(name.get(), 9 + variant);
}
NOINLINE void fill_title(int variant) {
  const auto title = std::make_unique<char[]>(12);
  fill(title.get(), 13 + variant);
}

// o: a recursion that runs out of stack in whatever it calls on the way.
NOINLINE int descend(int variant);
NOINLINE int label(int variant) { return static_cast<int>(std::to_string(variant).size()); }
NOINLINE int enter(int variant) {
  volatile char pad[64] = {};
  return (variant % 2 ? label(variant) : 0) + descend(variant) + pad[1];
}
NOINLINE int descend(int variant) {
  volatile char pad[24] = {};
  return variant < 0 ? 0 : enter(variant + pad[0]) + pad[1];
}

// p: a use after free.
NOINLINE void reuse(int variant) {
  auto owner = std::make_unique<std::map<int, int>>();
  int* volatile value = &(*owner)[variant];
  owner.reset();
  sink = *value;
}

NOINLINE void dispatch(char bug, int variant) {
  const volatile int zero = 0;
  if (bug == 'a') variant % 4 < 2 ? store<int>(variant) : store<double>(variant);
  if (bug == 'b' || bug == 'c') visit(bug == 'c', variant);
  if (bug == 'd') sink = Reader().get(zero);
  if (bug == 'e') sink = Writer().get(zero);
  if (bug == 'f') read_width(variant);
  if (bug == 'g') read_height(variant);
  if (bug == 'h') look_up(variant);
  if (bug == 'i') reject(variant);
  if (bug == 'j') parse_settings(variant);
  if (bug == 'k') parse_manifest(variant);
  if (bug == 'l') poke_at(variant);
  if (bug == 'm') fill_name(variant);
  if (bug == 'n') fill_title(variant);
  if (bug == 'o') sink = descend(variant);
  if (bug == 'p') reuse(variant);
  sink = 0;
}

NOINLINE void through_include(char bug, int variant) {
  dispatch(bug, variant);
  sink = 1;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 3) return 0;
  (data[1] % 2 ? through_include : dispatch)(static_cast<char>(data[0]), static_cast<signed char>(data[2]));
  return 0;
}
