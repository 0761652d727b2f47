#include "fzt/signature/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fzt/base/hash.h"
#include "fzt/base/text.h"
#include "fzt/signature/kinds_internal.h"
#include "fzt/signature/place_internal.h"
#include "fzt/signature/rules_internal.h"
#include "fzt/symbolize/sources.h"

namespace fzt {
namespace {

/// A function is part of a recursion if it is on the stack this often.
constexpr std::size_t kRecurring = 3;

std::string id_of(const std::vector<std::string>& parts) {
  return fmt::format("{:016x}", hash64(fmt::to_string(fmt::join(parts, "\n"))));
}

/// Works out one report's signature.
class Signing {
 public:
  Signing(const CrashReport& report, const FrameRules& rules, Sources& sources)
      : report_(report), rules_(rules), sources_(sources) {
    signature_.kind = coarse_kind(report);
    signature_.trail.resize(report.stack.size());
    own_ = rules_.own_frames(report.stack, &signature_.trail);
  }

  Signature finish(KeyDetail detail) {
    const std::vector<std::string> cycle =
        signature_.kind == "stack-overflow" ? find_cycle() : std::vector<std::string>();
    if (!cycle.empty()) {
      key_.push_back(fmt::format("recursion through {}", fmt::join(cycle, ", ")));
      signature_.path = cycle;
    } else {
      add_place(detail != KeyDetail::function && !is_snapshot(report_) &&
                signature_.kind != "stack-overflow");
    }
    signature_.path_id = id_of(signature_.path);
    if (detail == KeyDetail::path) key_.push_back(fmt::format("path {}", fmt::join(signature_.path, " < ")));

    // A far overflow may be reported as a use after free, so the two share a site.
    key_.insert(key_.begin(), signature_.kind == "use-after-free" ? "out-of-bounds" : signature_.kind);
    signature_.site = id_of(key_);
    key_[0] = signature_.kind;
    if (detail != KeyDetail::function) add_memory();
    signature_.id = id_of(key_);
    signature_.key = std::move(key_);
    return std::move(signature_);
  }

 private:
  std::string place_key(const Frame& frame, bool with_line) {
    return key_of_place(frame, with_line, sources_, signature_.tie);
  }

  /// The functions that recur, sorted, so that every rotation gives one list. The top of the stack is
  /// left out: it holds whatever was running when the stack ran out.
  std::vector<std::string> find_cycle() {
    std::map<std::string, std::vector<std::size_t>> seen;
    for (std::size_t i = own_.size() / 4; i < own_.size(); ++i)
      seen[function_key(report_.stack[own_[i]])].push_back(i);
    std::erase_if(seen, [](const auto& entry) { return entry.second.size() < kRecurring; });
    std::vector<std::string> cycle;
    for (const auto& [function, positions] : seen) {
      cycle.push_back(function);
      signature_.trail[own_[positions[0]]] = "in the id: part of the cycle";
    }
    if (cycle.empty()) return cycle;
    signature_.place = report_.stack[own_[seen.begin()->second[0]]];
    if (signature_.place.function.empty()) signature_.tie = Tie::build;
    return cycle;
  }

  /// For a report whose place is in a message rather than a stack.
  const LoggedLine* logged_place() const {
    const LoggedLine* last = nullptr;
    for (const LoggedLine& line : report_.logged) {
      if (rules_.judge(line.place).owner != Owner::user) continue;
      const std::string_view source = sources_.line(line.place.file, line.place.line);
      if (contains(source, ".Error") || contains(source, ".Fatal")) return &line;
      if (last == nullptr || !contains(source, ".Log")) last = &line;
    }
    return last;
  }

  /// Returns how many of the innermost frames are abort helpers. They stay in the key, so that mistaking a
  /// function for one can never hide a bug.
  std::size_t add_helpers(bool with_line) {
    constexpr std::size_t most = 3;
    std::size_t count = 0;
    for (; is_deliberate(signature_.kind) && count + 1 < own_.size() && count < most; ++count) {
      const Frame& frame = report_.stack[own_[count]];
      if (!is_abort_helper(frame)) break;
      key_.push_back(place_key(frame, with_line));
      signature_.trail[own_[count]] = "in the id: an abort helper, so its caller counts too";
    }
    return count;
  }

  /// Optimizers merge a function's failed checks into one call, which gets no line or that of any of them.
  /// The line that the check printed is then the better one.
  bool corrects(const Frame& printed, const Frame& frame) const {
    if (base_name(printed.file) != base_name(frame.file) || printed.line < frame.function_line) return false;
    const auto macro_at = [&](std::uint32_t line) {
      const std::string_view text = trim(sources_.line(frame.file, line));
      return text.substr(0, text.find('('));
    };
    const std::string_view macro = macro_at(printed.line);
    return frame.line == 0 ||
           (!macro.empty() && !contains(macro, " ") && macro != "if" && macro == macro_at(frame.line));
  }

  void add_place(bool with_line) {
    const LoggedLine* logged = logged_place();
    std::size_t shown = 0;
    const bool aborts = signature_.kind == "abort" || signature_.kind == "assertion";
    if (own_.empty() || (logged != nullptr && !aborts && report_.stack[own_[0]].line == 0)) {
      if (logged != nullptr) add_logged_place(*logged, with_line);
    } else {
      shown = add_helpers(with_line);
      Frame& place = signature_.place = report_.stack[own_[shown]];
      if (aborts && logged != nullptr && corrects(logged->place, place)) place.line = logged->place.line;
      key_.push_back(place_key(place, with_line));
      signature_.trail[own_[shown]] = "in the id";
      if (is_deliberate(signature_.kind) && with_line && place.line == 0 && !place.file.empty()) {
        key_.push_back("message " + without_values(report_.last_words));
      }
    }
    std::set<std::string> on_path;
    for (std::size_t i = shown; i < own_.size(); ++i) {
      std::string function = function_key(report_.stack[own_[i]]);
      if (on_path.insert(function).second) signature_.path.push_back(std::move(function));
    }
    if (!signature_.place.file.empty()) sources_.find_function(signature_.place);
    if (!report_.assertion.empty() && with_line)
      key_.push_back(signature_.kind == "assertion" ? report_.assertion : "type " + report_.assertion);
    if (const std::vector<std::size_t> other = rules_.own_frames(report_.raced); !other.empty()) {
      // Either access may be the one that is caught.
      key_.push_back(place_key(report_.raced[other[0]], with_line));
      std::ranges::sort(key_);
    }
    if (key_.empty())
      key_.push_back(report_.kind == "exit" ? report_.message + ' ' + constant_part(report_.last_words)
                                            : report_.kind);
  }

  void add_logged_place(const LoggedLine& logged, bool with_line) {
    Frame& place = signature_.place = logged.place;
    if (const std::string path = sources_.locate(place.file); !path.empty()) place.file = path;
    sources_.find_function(place);
    key_.push_back(place_key(place, with_line));
    // `t.Fatal(err)` stands for as many bugs as there are errors.
    const std::string_view source = sources_.line(place.file, place.line);
    static const RE2 literal(R"(["`][^"`%]*[A-Za-z]{2})");
    if (report_.kind == "test-failure" && with_line && !source.empty() &&
        !RE2::PartialMatch(source, literal)) {
      key_.push_back("message " + constant_part(logged.message));
    }
  }

  /// Where the user's code allocated or freed the memory, past wrappers; null if it did not.
  const Frame* origin_in(const Stack& stack) const {
    const std::vector<std::size_t> own = rules_.own_frames(stack);
    for (const std::size_t i : own) {
      if (!is_heap_helper(stack[i]) || i == own.back() || in_crashing_function(stack[i])) return &stack[i];
    }
    return nullptr;
  }

  bool in_crashing_function(const Frame& frame) const {
    return !frame.function.empty() && frame.function == signature_.place.function;
  }

  void add_memory() {
    if (signature_.kind == "out-of-bounds") {
      const bool named = report_.freed.empty() && report_.placement != Placement::unknown;
      signature_.evidence = !named                                 ? Evidence::wild
                            : report_.placement == Placement::near ? Evidence::near
                                                                   : Evidence::firm;
      if (!named) return;
      const Frame* origin = origin_in(report_.allocated);
      // A function's own buffer adds nothing to its line, and leaving it out gives every distance one id.
      if (origin != nullptr && in_crashing_function(*origin)) return;
      if (!report_.variable.empty()) {
        key_.push_back("variable " + report_.variable +
                       (origin != nullptr ? " of " + function_key(*origin) : ""));
      } else if (origin != nullptr && origin->function != "main") {
        key_.push_back("allocated at " + place_key(*origin, true));
      }
      return;
    }
    if (signature_.kind == "use-after-free") signature_.evidence = Evidence::freed;
    if (const Frame* origin = origin_in(report_.freed))
      key_.push_back("freed at " + place_key(*origin, true));
  }

  const CrashReport& report_;
  const FrameRules& rules_;
  Sources& sources_;
  Signature signature_;
  std::vector<std::size_t> own_;
  std::vector<std::string> key_;
};

}  // namespace

struct Signer::State {
  FrameRules rules;
  KeyDetail detail;
  Sources& sources;
};

Signer::Signer(const SignatureOptions& options, Sources& sources)
    : state_(new State{FrameRules(options.ignore), options.key, sources}) {}
Signer::~Signer() = default;

std::vector<std::size_t> Signer::own_frames(const Stack& stack) const {
  return state_->rules.own_frames(stack);
}

Signature Signer::sign(const CrashReport& report) const {
  return Signing(report, state_->rules, state_->sources).finish(state_->detail);
}

}  // namespace fzt
