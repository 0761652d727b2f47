#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/corpus/cast.h"
#include "fzt/workflow/check_folder_internal.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/migrate_journal_internal.h"

namespace fzt {
namespace {

using ProblemKind = CorpusProblem::Kind;

/// What people and editors leave in a folder. Any other file that is not an entry is taken for a raw input.
bool is_stray_name(std::string_view name) {
  return is_litter(name) || is_readme(name) || name.starts_with('.') || name.starts_with("LICENSE") ||
         name.ends_with('~');
}

/// Nothing if a value would change, or change its nature.
std::optional<Values> retyped_in_kind(const Values& values, const Types& types) {
  Values retyped;
  for (const Value& value : values) {
    const Type type = types[retyped.size()];
    std::optional<Value> cast = cast_exactly(value, type);
    if (!cast || is_float(type) != is_float(value.type) ||
        (type == Type::boolean) != (value.type == Type::boolean)) {
      return std::nullopt;
    }
    retyped.push_back(std::move(*cast));
  }
  return retyped;
}

Types most_common_types(const std::vector<Input>& files, const Monitor& monitor) {
  std::map<Types, std::size_t> counts;
  for (const Input& file : files) {
    monitor.throw_if_stopped();
    try {
      ++counts[types_of(decode_go_v1(read_input(file), file.path))];
    } catch (const Error&) {
      // It is reported when its turn comes.
    }
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? Types() : most->first;
}

/// The name stays, as it is the subtest's. A symlink is replaced, and what it points to is left alone.
void rewrite_entry(const std::string& path, const Values& values) {
  const Bytes encoded = encode_go_v1(values);
  if (!fs::is_symlink(path)) return write_file(path, encoded);
  const TempFolder draft(folder_of(path));
  write_file(draft / "entry", encoded);
  fs::rename(draft / "entry", path);
}

/// Adds a number to the name if it is taken.
void move_into(const std::string& path, const std::string& folder) {
  make_folder(folder);
  const std::string wanted = as_folder(folder) + std::string(base_name(path));
  std::string name = wanted;
  for (int copy = 2; !move_unless_exists(path, name); ++copy) name = fmt::format("{}-{}", wanted, copy);
}

class GoFolderChecker {
 public:
  GoFolderChecker(const CheckedCorpus& corpus, bool fix) : corpus_(corpus), fix_(fix) {}

  std::optional<CorpusProblem> check_file(const Input& file) const {
    Bytes contents;
    try {
      contents = read_input(file);
    } catch (const Error& error) {
      return CorpusProblem{ProblemKind::unreadable, file.path, error.what(),
                           "make it readable, or remove it"};
    }
    if (!go_v1_format().recognizes(contents)) {
      return is_stray_name(base_name(file.path)) ? stray(file.path) : raw(file.path, std::move(contents));
    }
    Values values;
    try {
      values = decode_go_v1(contents, file.path);
    } catch (const Error& error) {
      return CorpusProblem{ProblemKind::malformed, file.path, error.what(),
                           "correct the line, or remove the file"};
    }
    if (!corpus_.types.empty() && types_of(values) != corpus_.types) return mistyped(file.path, values);
    if (has_exact_go_header(contents)) return std::nullopt;
    const char* const what = contents.size() != without_bom(contents).size()
                                 ? "a byte order mark (BOM) comes before the header"
                                 : "there is blank space around the header";
    return repaired(problem(ProblemKind::header, file.path, what, "remove it"),
                    [&] { rewrite_entry(file.path, values); });
  }

  CorpusProblem check_subfolder(const std::string& path) const {
    if (fs::is_symlink(path)) {
      return problem(ProblemKind::unreadable, path,
                     "a symlink to a folder, which Go tries to read as an entry",
                     "remove it, and copy in the entries with fzt convert");
    }
    CorpusProblem found = problem(ProblemKind::subfolder, path, "a subfolder, which Go does not read",
                                  fmt::format("move its entries up into {}", corpus_.folder));
    Folder inner;
    try {
      inner = read_folder(path);
    } catch (const Error&) {
      return found;
    }
    const GoFolderChecker onlooker(corpus_, false);
    if (!inner.subfolders.empty() || !inner.skipped.empty() ||
        std::ranges::any_of(inner.files, [&](const Input& file) {
          return fs::is_symlink(file.path) || onlooker.check_file(file);
        })) {
      found.remedy = fmt::format("fzt convert --to=go-v1 {} -o {}, then remove it", shell_word(path),
                                 shell_word(corpus_.folder));
      return found;
    }
    return repaired(found, [&] {
      for (const Input& file : inner.files) move_into(file.path, corpus_.folder);
      fs::remove(path);
    });
  }

  static CorpusProblem problem(ProblemKind kind, const std::string& path, std::string_view what,
                               std::string remedy) {
    return {kind, path, fmt::format("{}: {}", path, what), std::move(remedy)};
  }

 private:
  template <class Repair>
  CorpusProblem repaired(CorpusProblem found, const Repair& repair) const {
    found.fixable = true;
    if (fix_) repair();
    found.fixed = fix_;
    return found;
  }

  CorpusProblem stray(const std::string& path) const {
    const fs::path folder = whole_path(corpus_.folder);
    const fs::path aside = is_go_corpus_folder(folder)
                               ? folder.parent_path().parent_path() / "stray" / folder.filename()
                               : fs::path(folder.string() + ".stray");
    const std::string shown = aside.lexically_proximate(fs::current_path());
    return repaired(problem(ProblemKind::stray, path, "not a corpus entry", "move it to " + shown),
                    [&] { move_into(path, shown); });
  }

  CorpusProblem raw(const std::string& path, Bytes contents) const {
    const Types& types = corpus_.types;
    CorpusProblem found =
        problem(ProblemKind::raw, path, fmt::format("a raw file, without the '{}' header", kGoHeader), "");
    if (!is_one_sequence(types)) {
      found.remedy =
          types.empty()
              ? "say what the target takes with --types, and check again"
              : fmt::format("fzt convert --to=go-v1 --layout=NAME --types={} {} -o {}, then remove it",
                            shell_word(format_types(types)), shell_word(path),
                            shell_word(as_folder(corpus_.folder)));
      return found;
    }
    found.remedy = fmt::format("write it as one {}", type_name(types.front()));
    return repaired(found, [&] { rewrite_entry(path, {{types.front(), 0, std::move(contents)}}); });
  }

  CorpusProblem mistyped(const std::string& path, const Values& values) const {
    const bool same_count = values.size() == corpus_.types.size();
    const std::string wanted = format_types(corpus_.types);
    CorpusProblem found =
        problem(same_count ? ProblemKind::types : ProblemKind::count, path,
                fmt::format("holds ({}), but {} ({})", format_types(types_of(values)),
                            corpus_.types_inferred ? "most entries hold" : "the target takes", wanted),
                fmt::format("fzt migrate {} --types={}", shell_word(corpus_.folder), shell_word(wanted)));
    // The same types in another order call for moving the values, which is for migrate to plan.
    if (!same_count || corpus_.types_inferred || std::ranges::is_permutation(types_of(values), corpus_.types))
      return found;
    const std::optional<Values> retyped = retyped_in_kind(values, corpus_.types);
    if (!retyped) return found;
    found.remedy = fmt::format("write the same values as ({})", wanted);
    return repaired(found, [&] { rewrite_entry(path, *retyped); });
  }

  const CheckedCorpus& corpus_;
  bool fix_;
};

}  // namespace

void check_go_folder(const std::string& path, const std::string& only, const CheckOptions& options,
                     CorpusCheck& result, const Monitor& monitor) {
  Folder folder = read_folder(path);
  CheckedCorpus corpus{.folder = path, .types = go_corpus_types(path, options.run, monitor)};
  if (corpus.types.empty()) {
    corpus.types = most_common_types(folder.files, monitor);
    corpus.types_inferred = !corpus.types.empty();
  }
  if (!only.empty()) {
    folder.drop_files([&](std::string_view name) { return name != only; });
    folder.subfolders.clear();
    std::erase_if(folder.skipped, [&](const Skipped& skipped) { return base_name(skipped.path) != only; });
  }
  corpus.files = folder.files.size() + folder.skipped.size();

  const GoFolderChecker checker(corpus, options.fix);
  std::vector<std::unique_ptr<CorpusProblem>> found(folder.files.size());
  parallel_for(found.size(), options.run.jobs, [&](std::size_t i, unsigned) {
    monitor.throw_if_stopped();
    monitor.progress("checking", i, found.size());
    if (auto problem = checker.check_file(folder.files[i]))
      found[i] = std::make_unique<CorpusProblem>(std::move(*problem));
  });
  for (const auto& problem : found) {
    if (problem) result.problems.push_back(std::move(*problem));
  }
  for (const Skipped& skipped : folder.skipped) {
    result.problems.push_back(
        GoFolderChecker::problem(ProblemKind::unreadable, skipped.path, skipped.reason, "remove it"));
  }
  for (const std::string& name : folder.subfolders) {
    result.problems.push_back(name == kMigrationFolder
                                  ? GoFolderChecker::problem(ProblemKind::subfolder, folder.path + name,
                                                             "left by an interrupted migration",
                                                             "run the same fzt migrate command again")
                                  : checker.check_subfolder(folder.path + name));
  }
  result.corpora.push_back(std::move(corpus));
}

}  // namespace fzt
