#pragma once

#include <nlohmann/json.hpp>

#include "fzt/reduce/toys/toy_internal.h"

namespace fzt::toy {

using Document = nlohmann::ordered_json;

inline Document random_container(Random& random, int depth, bool keyed) {
  Document all;
  for (std::size_t count = random.between(2, 7); count > 0; --count) {
    Document& item = keyed ? all[random.word()] : all[all.size()];
    const std::size_t kind = random.between(0, depth > 0 ? 5 : 3);
    item = kind < 2   ? Document(random.between(0, kind == 0 ? 20 : 60000))
           : kind < 4 ? Document(random.word(0, kind == 2 ? 12 : 60))
                      : random_container(random, depth - 1, kind == 4);
  }
  return all;
}

inline Document random_document(Random& random) {
  Document culprit = random_container(random, 1, false);
  for (int depth = 0; depth < 3; ++depth) {
    Document outer = random_container(random, 2, true);
    outer[depth == 0 ? "id" : random.word()] = culprit;
    outer.update(random_container(random, 1, true));
    culprit = outer;
  }
  return culprit;
}

/// The bug: the key "id" with a list of two or more.
inline bool document_fails(const Document& document) {
  if (document.contains("id") && document["id"].is_array() && document["id"].size() >= 2) return true;
  return document.is_structured() && std::any_of(document.begin(), document.end(), document_fails);
}

/// `read` may throw.
template <class Write, class Read>
Toy document_toy(const std::string& name, Write write, Read read, std::size_t smallest) {
  const auto generate = [=](Random& random) {
    const std::vector<std::uint8_t> bytes = write(random_document(random));
    return Bytes(bytes.begin(), bytes.end());
  };
  const auto fails = [=](ByteView input) {
    try {
      return document_fails(read(input));
    } catch (const std::exception&) {
      return false;
    }
  };
  return {name, generate, fails, smallest};
}

/// Real encodings, through a real parser.
inline std::vector<Toy> document_toys() {
  using D = Document;
  return {
      document_toy(
          "cbor", [](const D& d) { return D::to_cbor(d); }, [](ByteView in) { return D::from_cbor(in); }, 7),
      document_toy(
          "message_pack", [](const D& d) { return D::to_msgpack(d); },
          [](ByteView in) { return D::from_msgpack(in); }, 7),
  };
}

/// Its headers vary, and its lengths nest. No pass knows it.
inline Toy bson_toy() {
  using D = Document;
  return document_toy(
      "bson", [](const D& d) { return D::to_bson(d); }, [](ByteView in) { return D::from_bson(in); }, 18);
}

}  // namespace fzt::toy
