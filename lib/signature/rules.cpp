// Frame rules as data. Changing one changes bug ids, and so needs a new kSignatureVersion.

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "fzt/base/error.h"
#include "fzt/base/text.h"
#include "fzt/report/names.h"
#include "fzt/signature/rules_internal.h"

namespace fzt {
namespace {

constexpr std::string_view kEngineFrame = "fuzzing engine";
constexpr std::string_view kSanitizerFrame = "sanitizer runtime";

struct Rule {
  std::string Frame::*field;
  Owner owner;
  std::string_view reason;
  /// Searched for in the field.
  const char* pattern;
  /// Only for a frame with no source file; with one, a function of this name is the user's own.
  bool sourceless = false;
};

/// The first that matches decides.
constexpr Rule kRules[] = {
    {&Frame::function, Owner::machinery, kSanitizerFrame,
     R"(^_*(?:interceptor_|(?:a|l|m|t|ub|hwa)san(?:_|::)|sanitizer(?:_|::)|sancov|interception::))"},
    {&Frame::file, Owner::machinery, kSanitizerFrame, R"(/(?:compiler-rt|libsanitizer|sanitizer_common)/)"},
    {&Frame::function, Owner::machinery, kEngineFrame,
     R"(^(?:fuzzer::|libfuzzer_sys::|ExecuteFilesOnyByOne$|LLVMFuzzerRunDriver$|rust_fuzzer_test_input$|__afl_|fzt::agent::))"},
    {&Frame::file, Owner::machinery, kEngineFrame, R"(aflpp_driver\.c$|/libfuzzer-sys-|/go-118-fuzz-build)"},
    {&Frame::function, Owner::machinery, "standard library",
     R"(^(?:std|__gnu_cxx|__gnu_debug|__cxxabiv1|core|__rustc)::|^alloc::\w+::|^(?:__cxa_|_Unwind_|__rust_|rust_panic$|rust_begin_unwind$|__clang_call_terminate$|__libc_|__GI_|_start$))"},
    {&Frame::file, Owner::machinery, "standard library",
     R"(/include/(?:[\w-]+/)?(?:c\+\+|bits)/|/lib/(?:gcc|clang)/|^/rustc/|^/usr/src/rustc-|/library/(?:core|alloc|std|panic_\w+|unwind)/|^/rust/deps/|libstdc\+\+-v3/|(?:^|/)(?:sysdeps|glibc[^/]*)/|^(?:\./)?(?:nptl|csu|libio|stdio-common|stdlib|assert|malloc|signal|debug|misc)/(?:\./|\.\./)?[\w/.-]*(?:pthread_\w+|libc[-_]\w+|abort|assert|exit|raise|malloc|\w+_chk|\w+_fail|vfprintf[\w-]*)\.c$)"},
    {&Frame::function, Owner::machinery, "C library",
     R"(^(?:_*(?:mem|str|stp|wcs|wmem)(?:n?cpy|move|set|n?cmp|r?chr|n?len|n?cat|n?dup|mem|str|c?spn|n?casecmp|pbrk|to\w{1,3})(?:_\w+)?|bcmp|bzero|)"
     R"(_*(?:m|c|re|v|aligned_)alloc|_*c?free|_int_\w+|malloc_\w+|posix_memalign|operator (?:new|delete).*|_*v?[sf]?n?(?:print|scan)f\w*|)"
     R"(abort|raise|gsignal|_*exit|__run_exit_handlers|_*pthread_\w+|start_thread|_*clone3?|__assert\w+|__\w+_(?:chk|fail)|__restore_rt|)"
     R"(_*(?:clock_)?(?:nano|u)?sleep|pause|f?read|f?write|qsort\w*|MemcmpInterceptorCommon|StrstrCheck)$)",
     true},
    {&Frame::file, Owner::machinery, "Go runtime",
     R"((?:^|/go[^/]*/src/|/libexec/src/|^\$GOROOT/src/)(?:runtime|testing|reflect|internal|sync)/.*\.(?:go|s)$|^_testmain\.go$|^testing\.go$)"},
    {&Frame::function, Owner::machinery, "Go runtime", R"(^(?:runtime|testing|reflect)\.)"},
    {&Frame::file, Owner::library, "third-party header",
     R"(^/usr/(?:local/)?include/|(?:^|/)(?:third[-_]?party|3rd_?party|vendor|external|extern|_?deps|vcpkg_installed|\.conan2?)/.*\.(?:h|hh|hpp|hxx|inl|ipp)$)"},
    {&Frame::module, Owner::library, "system library",
     R"(^(?:/usr)?/lib(?:64)?/(?:[\w-]+-linux-\w+/)?[^/]*\.so)"},
};

const std::deque<RE2>& rule_patterns() {
  static const std::deque<RE2> patterns = [] {
    std::deque<RE2> compiled;
    for (const Rule& rule : kRules) compiled.emplace_back(rule.pattern, RE2::Latin1);
    return compiled;
  }();
  return patterns;
}

/// A Go installation may be anywhere, so its packages are known by their names and folders.
bool is_go_standard_library(const Frame& frame) {
  if (!frame.file.ends_with(".go")) return false;
  static const RE2 package(
      R"((?:^|/src/)(?:archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|encoding|errors|fmt|go|hash|html|)"
      R"(image|index|internal|io|iter|log|maps|math|mime|net|os|path|regexp|runtime|slices|sort|strconv|strings|sync|syscall|text|time|unicode|vendor)/[\w/]+\.go$)");
  return !contains(frame.file, "@") && !frame.file.ends_with("_test.go") &&
         RE2::PartialMatch(frame.file, package);
}

/// The last part of a function's name, as lowercase words joined by underscores.
std::string own_words(const std::string& function) {
  static const RE2 hump("([a-z0-9])([A-Z])");
  std::string name = function.substr(function.find_last_of(":.") + 1);
  RE2::GlobalReplace(&name, hump, "\\1_\\2");
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

}  // namespace

FrameRules::FrameRules(const std::vector<std::string>& ignored) {
  for (const std::string& pattern : ignored) {
    const RE2& compiled = *ignored_.emplace_back(std::make_unique<RE2>(pattern, RE2::Quiet));
    if (!compiled.ok())
      throw Error(fmt::format("cannot ignore frames by '{}': {}", pattern, compiled.error()));
  }
}

Ruling FrameRules::judge(const Frame& frame) const {
  for (const auto& pattern : ignored_) {
    for (const std::string* text : {&frame.function, &frame.file, &frame.module}) {
      if (!text->empty() && RE2::PartialMatch(*text, *pattern))
        return {Owner::machinery, "ignored on request"};
    }
  }
  if (frame.function.empty() && frame.file.empty() && frame.module.empty())
    return {Owner::machinery, "unknown code"};
  if (is_runtime_module(frame.module)) return {Owner::machinery, "runtime library"};
  for (std::size_t i = 0; i < std::size(kRules); ++i) {
    const Rule& rule = kRules[i];
    const std::string& text = frame.*rule.field;
    if (text.empty() || (rule.sourceless && !frame.file.empty())) continue;
    if (RE2::PartialMatch(text, rule_patterns()[i])) return {rule.owner, rule.reason};
  }
  return is_go_standard_library(frame) ? Ruling{Owner::library, "standard library"} : Ruling{};
}

/// In a stripped binary a sanitizer's inner functions have no names, but its entry points do.
std::size_t FrameRules::nameless_runtime_frames(const Stack& stack) const {
  constexpr std::size_t deepest = 4;
  for (std::size_t i = 0; i < std::min(stack.size(), deepest); ++i) {
    if (!stack[i].function.empty()) return judge(stack[i]).reason == kSanitizerFrame ? i : 0;
  }
  return 0;
}

std::vector<std::size_t> FrameRules::own_frames(const Stack& stack, std::vector<std::string>* trail) const {
  std::vector<std::size_t> own;
  std::vector<std::size_t> library;
  const std::size_t first = nameless_runtime_frames(stack);
  for (std::size_t i = 0; i < stack.size(); ++i) {
    const Ruling ruling = i < first ? Ruling{Owner::machinery, "called by the runtime"} : judge(stack[i]);
    if (ruling.owner == Owner::library && own.empty()) library.push_back(i);
    if (ruling.owner != Owner::user) {
      if (trail != nullptr) (*trail)[i] = fmt::format("skipped: {}", ruling.reason);
      // Below the engine there is only its main.
      if (ruling.reason == kEngineFrame && !(own.empty() && library.empty())) break;
      continue;
    }
    const bool engines_main =
        stack[i].function == "main" && i > 0 && judge(stack[i - 1]).reason == kEngineFrame;
    if (engines_main) break;
    own.push_back(i);
    if (is_harness(stack[i])) break;
  }
  // When the harness calls a library directly, the library is what is being fuzzed.
  if (own.empty() || is_harness(stack[own[0]])) own.insert(own.begin(), library.begin(), library.end());
  return own;
}

bool is_harness(const Frame& frame) {
  static const RE2 harness(R"(^LLVMFuzzerTestOneInput$|\.Fuzz[^.]*\.func\d+$|__libfuzzer_sys_run$)");
  return RE2::PartialMatch(frame.function, harness);
}

bool is_abort_helper(const Frame& frame) {
  static const RE2 helper(
      R"((?:^|_)x?(?:die|fatal|panic|abort|assert|bail|unreachable|terminate)f?$|^_*(?:die|fatal|panic|assert|assertion|bail|throw|raise)_|)"
      R"(^~?(?:\w+_)?(?:check|require|ensure|verify|expect|fail|error|must|invariant)f?(?:_(?:failed|fail|failure|impl|that|eq|equal|true|ok|if|unless|internal|out|with|message|msg|exit))*$|^must_|^~log_message)");
  return !is_harness(frame) && (frame.like_helper || RE2::PartialMatch(own_words(frame.function), helper));
}

bool is_heap_helper(const Frame& frame) {
  static const RE2 helper(R"((?:alloc|allocate|dup|free)(?:_|$)|(?:^|_)(?:new|make|create)(?:_|$))");
  return RE2::PartialMatch(own_words(frame.function), helper);
}

}  // namespace fzt
