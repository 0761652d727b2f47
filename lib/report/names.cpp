#include "fzt/report/names.h"

#include <re2/re2.h>

#include "fzt/base/text.h"

namespace fzt {
namespace {

/// Drops everything inside brackets, except those that spell an operator.
std::string without_brackets(std::string_view name) {
  static const RE2 symbol_operator(
      R"(operator\s*(\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?| (?:new|delete)(?:\[\])?))");
  std::string plain;
  int depth = 0;
  while (!name.empty()) {
    re2::StringPiece rest(name.data(), name.size());
    if (name.starts_with("operator") && RE2::Consume(&rest, symbol_operator)) {
      if (depth == 0) plain += name.substr(0, name.size() - rest.size());
      name.remove_prefix(name.size() - rest.size());
      continue;
    }
    const char c = name.front();
    name.remove_prefix(1);
    if (c == '<' || c == '(' || c == '[') {
      ++depth;
    } else if (c == '>' || c == ')' || c == ']') {
      depth -= depth > 0 ? 1 : 0;
    } else if (depth == 0) {
      plain += c;
    }
  }
  return plain;
}

std::string plain_rust_name(std::string name) {
  static const RE2 hash(R"(::h[0-9a-f]{16}.*$|\[[0-9a-f]+\])");
  static const RE2 closure(R"(\{\{closure\}\}|\{closure#\d+\})");
  static const RE2 implementation(R"(^_?<&?(?:mut |dyn )?([\w:]+)(?:<.*?>)?(?: as .*)?>::)");
  constexpr std::pair<const char*, const char*> escapes[] = {
      {"$LT$", "<"},  {"$GT$", ">"},  {"$RF$", "&"},  {"$C$", ","},   {"$LP$", "("},
      {"$RP$", ")"},  {"$BP$", "*"},  {"$u20$", " "}, {"$u5b$", "["}, {"$u5d$", "]"},
      {"$u7b$", "{"}, {"$u7d$", "}"}, {"..", "::"},   {"::_{", "::{"}};
  for (const auto& [from, to] : escapes) {
    for (std::size_t at = 0; (at = name.find(from, at)) != std::string::npos;) {
      name.replace(at, std::string_view(from).size(), to);
    }
  }
  RE2::GlobalReplace(&name, hash, "");
  RE2::GlobalReplace(&name, closure, "{closure}");
  RE2::Replace(&name, implementation, "\\1::");
  return name;
}

}  // namespace

std::string plain_function_name(std::string_view name) {
  // C names, with at most a clone's suffix, are by far the most common.
  if (name.find_first_of(":(< ") == std::string_view::npos)
    return std::string(name.substr(0, name.find('.')));
  static const RE2 rust(R"(::h[0-9a-f]{16}|^<|\{\{?closure)");
  static const RE2 qualifiers(R"( +(?:const|volatile|&&?)(?: const| &&?)*(::| *$))");
  static const RE2 lambda(R"((?:\$_\d+|\{lambda(?:#\d+)?\}|'lambda\d*')::(?:operator\(\)|__invoke|_FUN))");
  static const RE2 return_type(R"(^(?:.*?[ *&])??([^ *&]*operator.*|[^ *&]+)$)");
  static const RE2 empty_scopes(R"((^|::)(?:::)+|::$)");
  std::string plain =
      without_brackets(RE2::PartialMatch(name, rust) ? plain_rust_name(std::string(name)) : name);
  RE2::GlobalReplace(&plain, qualifiers, "\\1");
  RE2::GlobalReplace(&plain, lambda, "{lambda}");
  plain = std::string(trim(plain));
  RE2::Replace(&plain, return_type, "\\1");
  RE2::GlobalReplace(&plain, empty_scopes, "\\1");
  return plain.empty() ? std::string(name) : plain;
}

std::string plain_go_name(std::string_view name) {
  static const RE2 type_arguments(R"(\[.*\]|\.abi0$)");
  std::string plain(name);
  RE2::GlobalReplace(&plain, type_arguments, "");
  return std::string(base_name(plain));
}

bool is_runtime_module(std::string_view path) {
  static const RE2 runtime(
      R"((?:lib(?:c|m|dl|rt|pthread|stdc\+\+|c\+\+|c\+\+abi|gcc_s|unwind|(?:a|l|t|ub|hwa)san|fzt-agent)(?:-[\d.]+)?|)"
      R"(libclang_rt\..*|libstd-\w+|ld-.*|linux-vdso)\.so[.\d]*|\[vdso\]|<null>)");
  // The agent is loaded through /proc when its own path does not fit in LD_PRELOAD.
  return RE2::FullMatch(base_name(path), runtime) || (path.starts_with("/proc/") && contains(path, "/fd/"));
}

}  // namespace fzt
