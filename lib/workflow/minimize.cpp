#include "fzt/workflow/minimize.h"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "fzt/base/file.h"
#include "fzt/exec/go_package.h"
#include "fzt/workflow/selection.h"

namespace fzt {
namespace {

/// Where the best result so far goes.
class ResultFile {
 public:
  ResultFile(const MinimizeOptions& options, const Input& input) : path_(options.output) {
    std::error_code ignored;
    if (path_.empty() && !input.in_archive() && is_go_corpus_folder(folder_of(input.path))) {
      go_folder_ = folder_of(input.path);
    } else if (path_.empty()) {
      path_ = (input.in_archive() ? std::string(base_name(input.path)) : input.path) + ".min";
    } else if (fs::is_directory(path_, ignored) && is_go_corpus_folder(path_)) {
      go_folder_ = std::exchange(path_, {});
    }
    if (same_file(path_, input.path))
      throw Error(path_ + ": the output is the input, which fzt never changes");
    require_writable(go_folder_.empty() ? path_ : go_folder_ + "/entry");
    is_stream_ = fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored);
  }

  const std::string& path() const { return path_; }
  bool in_go_corpus() const { return !go_folder_.empty(); }

  /// A pipe or a device gets only the last.
  void save(ByteView file, bool last) {
    if (go_folder_.empty()) {
      if (last || !is_stream_) write_file(path_, file);
      return;
    }
    // Go names an entry by its contents, so each result has a new name and the one before must go.
    const std::string path = (fs::path(go_folder_) / go_file_name(file)).lexically_normal();
    if (path == path_) return;
    const Created created = create_file(path, file);
    if (created == Created::different_exists)
      throw Error(path + ": another entry has this name; choose an output with -o");
    if (ours_) unlink(path_.c_str());
    path_ = path;
    ours_ = created == Created::fresh;
  }

  /// A Go corpus folder gets none of these: `go test` would fail on them.
  std::string other_bug_path(const std::string& id, const std::string& input) const {
    const fs::path beside = is_stream_ ? std::string(base_name(input)) : path_;
    const std::optional<GoFuzz> go = go_fuzz_of(beside);
    if (!go) return fmt::format("{}.other-{}", beside.native(), id);
    const std::string folder = (fs::path(go->package_folder) / "testdata/fzt" / go->name).lexically_normal();
    make_folder(folder);
    return fmt::format("{}/other-{}", folder, id);
  }

 private:
  std::string path_;
  std::string go_folder_;
  bool is_stream_ = false;
  bool ours_ = false;
};

bool fails_on_nothing(BugOracle& oracle, const Values& smallest) {
  if (smallest == zero_values(smallest)) return true;
  // A driver that will not run an empty file leaves one byte, which may be any.
  return payload_size(smallest) == 1 &&
         !oracle.confirm(zero_values(smallest), Isolation::clean).has_value() &&
         oracle.confirm({Value::of_bytes("\xa5")}, Isolation::clean) == true;
}

}  // namespace

Minimized minimize(const MinimizeOptions& options, const Monitor& monitor) {
  const Input input = single_input(options.input);
  ResultFile output(options, input);
  Subject subject(TargetFinder(options.run).choose(input.path), options.run, monitor);
  if (same_file(output.path(), subject.target().program))
    throw Error(output.path() + ": the output is the target");
  const Case original = subject.load(input, true);
  const auto file_for = [&](const Values& values) {
    return output.in_go_corpus() && original.typed ? encode_go_v1(values)
                                                   : subject.file_for(original, values);
  };
  if (output.in_go_corpus() && !original.typed)
    throw Error(input.path + ": a raw result would break this Go corpus; choose an output with -o");

  Minimized result{.input = input.path, .original_size = input.size};
  BugOracle oracle(subject, original, input.path, options.any_failure);
  Shrunk shrunk;
  if (oracle.bug() != nullptr) {
    shrunk = shrink(oracle, original.values, options.max_time, monitor,
                    [&](const Values& best) { output.save(file_for(best), false); });
  }
  result.runs = oracle.runs();
  if (oracle.bug() == nullptr) return result;

  const Bytes file = file_for(shrunk.values);
  output.save(file, true);
  result.bug = *oracle.bug();
  if (const std::optional<Crash> last = oracle.last_confirmed()) {
    // The id stays the input's own, which a far overflow's nearer hit need not share.
    result.bug->report = last->report;
    if (options.any_failure || subject.has_criteria()) result.bug = last;
  }
  result.output = output.path();
  result.size = file.size();
  result.typed = original.typed;
  result.reproduce = subject.reproduce_command(
      result.output, subject.is_native(output.in_go_corpus() ? go_v1_format() : *original.entry.format));
  result.end = shrunk.end;
  result.fails_on_empty = shrunk.end == ShrinkEnd::finished && fails_on_nothing(oracle, shrunk.values);
  result.measured_runs = oracle.measured_runs();
  result.measured_failures = oracle.measured_failures();
  result.passes = std::move(shrunk.passes);
  result.values = std::move(shrunk.values);
  for (const SideFinding& other : shrunk.other_bugs) {
    const std::string path = output.other_bug_path(other.crash.signature.id, input.path);
    create_file(path, file_for(other.values));
    result.other_bugs.push_back({other.crash.signature, other.crash.cause(), path});
  }
  return result;
}

}  // namespace fzt
