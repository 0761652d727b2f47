#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "fzt/report/report.h"

namespace fzt {

class Sources;

/// Raised whenever a change gives an existing bug another id. Stored with every id that outlives a run.
inline constexpr int kSignatureVersion = 1;

/// How much of a crash goes into its id.
enum class KeyDetail : std::uint8_t { function, line, path };
inline constexpr std::array<std::string_view, 3> kKeyNames = {"function", "line", "path"};

/// What, beyond the crashing function's own text, can change an id.
enum class Tie : std::uint8_t {
  none,
  /// The function's first line is unknown, so edits above it move the id.
  line,
  /// There is no line information, so another build may move the id.
  build,
};

/// How sure a memory error's report is about the object that was hit. A far overflow lands in a
/// neighbour, in freed memory or nowhere, and is then reported as something it is not.
enum class Evidence : std::uint8_t { firm, near, freed, wild };

/// The identity of one crash. Ids are 16 hex digits.
struct Signature {
  std::string id;
  /// Of the kind and the place alone. Crashes of one bug always agree in this.
  std::string site;
  /// Of `path`.
  std::string path_id;

  /// Coarser than the report's kind: "out-of-bounds", "use-after-free", "assertion", "timeout".
  std::string kind;
  /// The frame to show: the first of the user's code, past any abort helper. Empty with no stack.
  Frame place;
  /// The user's functions from the place outwards, each once.
  std::vector<std::string> path;
  /// The readable parts that `id` is the hash of.
  std::vector<std::string> key;
  /// For each frame of the report's stack, why it made the id or was skipped; empty for mere callers.
  std::vector<std::string> trail;

  Evidence evidence = Evidence::firm;
  Tie tie = Tie::none;
};

struct SignatureOptions {
  /// Regexes; a frame whose function, file or module matches is skipped.
  std::vector<std::string> ignore;
  KeyDetail key = KeyDetail::line;
};

/// Gives symbolized reports their signatures. Thread-safe.
class Signer {
 public:
  /// Throws Error for a bad regex. `sources` must outlive the signer.
  Signer(const SignatureOptions& options, Sources& sources);
  ~Signer();

  Signature sign(const CrashReport& report) const;
  /// The indexes of the frames that count as the user's, innermost first.
  std::vector<std::size_t> own_frames(const Stack& stack) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether `crash` is the bug that `known` is: the same id, or the same access seen from further away.
bool same_bug(const Signature& known, const Signature& crash);

}  // namespace fzt
