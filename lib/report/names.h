#pragma once

#include <string>
#include <string_view>

namespace fzt {

/// A demangled C, C++ or Rust name without what differs between compilers, builds and instantiations:
/// return type, parameters, template arguments, anonymous namespaces, clone suffixes, hashes and the
/// numbering of lambdas. "int (anonymous namespace)::Box<int>::get() const" gives "Box::get".
std::string plain_function_name(std::string_view name);

/// A Go name without its import path and type arguments: "example.com/a/b.(*T[int]).F" gives "b.(*T).F".
std::string plain_go_name(std::string_view name);

/// Whether a path is that of the C or C++ library, the loader, a sanitizer's runtime or fzt's agent.
bool is_runtime_module(std::string_view path);

}  // namespace fzt
