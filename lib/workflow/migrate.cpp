#include "fzt/workflow/migrate.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/migrate_journal_internal.h"

namespace fzt {
namespace {

std::vector<std::string> migration_folders(const std::string& corpus, bool skip_cache,
                                           const Monitor& monitor) {
  std::vector<std::string> folders = {corpus};
  if (!skip_cache && declared_go_fuzz(corpus)) {
    try {
      folders = with_go_corpora(folders, "", true, monitor);
    } catch (const Error& error) {
      throw Error(fmt::format("{} (--skip-cache leaves Go's cache alone)", error.what()));
    }
  }
  if (folders.empty()) throw_errno(corpus, ENOENT);
  return folders;
}

/// A map that only exchanges arguments of equal types, which the signature does not show.
bool only_swaps(const ArgumentMap& map, const Types& types) {
  std::set<std::size_t> used;
  bool moves = false;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const std::size_t old = map[i].old.value_or(types.size());
    if (old >= types.size() || types[old] != types[i] || !used.insert(old).second) return false;
    moves = moves || old != i;
  }
  return moves;
}

class Migrator {
 public:
  Migrator(const MigrateOptions& options, Migration& migration, const Monitor& monitor)
      : options_(options), migration_(migration), monitor_(monitor) {}

  void plan() {
    read_signatures();
    const Types& types = migration_.types;
    const std::optional<ArgumentMap> given =
        options_.map.empty() ? std::nullopt : std::optional(parse_argument_map(options_.map, types));
    for (const File& file : files_) {
      if (!file.types.empty()) steps_[file.types].from = file.types;
    }
    if (steps_.empty()) throw Error(migration_.folders.front() + ": no Go entries to migrate");
    // Entries that already fit are left alone, so that running a migration twice does no harm.
    if (steps_.size() > 1 || !given || !only_swaps(*given, types)) steps_.erase(types);
    for (auto& [from, step] : steps_) step.map = given ? *given : inferred_map(from);

    for (File& file : files_) {
      if (const auto step = steps_.find(file.types); step != steps_.end()) file.map = step->second.map;
    }
    for_each_file("planning", [&](File& file) {
      try {
        if (!file.map.empty()) migrated_values(file);
      } catch (const Unrepresentable& loss) {
        file.complaint = fmt::format("{}: {}", file.input.path, loss.what());
      }
    });
    for (File& file : files_) {
      if (file.map.empty()) {
        migration_.up_to_date += file.types.empty() ? 0 : 1;
      } else if (file.complaint.empty()) {
        ++steps_[file.types].entries;
      } else {
        migration_.lossy.push_back(file.complaint);
        file.map = {};
      }
    }
    for (const auto& [from, step] : steps_) migration_.steps.push_back(step);
  }

  void apply(MigrationJournal& journal) {
    std::set<std::string_view> staying;
    std::vector<std::vector<std::string>> obsolete(migration_.folders.size());
    for (const File& file : files_) {
      if (file.map.empty()) {
        staying.insert(file.input.path);
      } else {
        obsolete[file.folder].emplace_back(base_name(file.input.path));
      }
    }
    journal.begin();
    for_each_file("migrating", [&](const File& file) {
      if (file.map.empty()) return;
      const Bytes encoded = encode_go_v1(migrated_values(file));
      journal.stage(file.folder, new_name(file, encoded, staying), encoded);
    });
    journal.commit(obsolete);
    journal.finish();
  }

 private:
  struct File {
    Input input;
    std::size_t folder = 0;
    /// Empty if it is not an entry.
    Types types;
    /// Empty if it stays as it is.
    std::span<const ArgumentSource> map;
    std::string complaint;
  };

  template <class Work>
  void for_each_file(std::string_view activity, const Work& work) {
    parallel_for(files_.size(), options_.run.jobs, [&](std::size_t i, unsigned) {
      monitor_.throw_if_stopped();
      monitor_.progress(activity, i, files_.size());
      work(files_[i]);
    });
  }

  void read_signatures() {
    for (std::size_t folder = 0; folder < migration_.folders.size(); ++folder) {
      for (Input& input : read_folder(migration_.folders[folder]).files)
        files_.push_back({std::move(input), folder});
    }
    for_each_file("reading", [](File& file) {
      try {
        file.types = types_of(decode_go_v1(read_input(file.input), file.input.path));
      } catch (const Error& error) {
        file.complaint = error.what();
      }
    });
    for (const File& file : files_) {
      if (file.types.empty() && !is_litter(base_name(file.input.path)))
        monitor_.note("left as it is: " + file.complaint);
    }
  }

  ArgumentMap inferred_map(const Types& from) const {
    if (auto map = infer_argument_map(from, migration_.types)) return std::move(*map);
    throw Error(fmt::format(
        "the way from ({}) to ({}) is not certain; give --map an old position, a value or _ for each "
        "new argument, as in --map='2,1,int(5),_'",
        format_types(from), format_types(migration_.types)));
  }

  Values migrated_values(const File& file) const {
    return apply_argument_map(file.map, decode_go_v1(read_input(file.input), file.input.path),
                              migration_.types);
  }

  /// A name that a person chose is kept, and a hash is made anew.
  std::string new_name(const File& file, ByteView encoded, const std::set<std::string_view>& staying) const {
    std::string old_name(base_name(file.input.path));
    if (go_engine().read_name(old_name).empty()) return old_name;
    std::string name = go_file_name(encoded);
    const std::string path = as_folder(migration_.folders[file.folder]) + name;
    return staying.contains(path) && read_file(path) != encoded ? old_name : name;
  }

  const MigrateOptions& options_;
  Migration& migration_;
  const Monitor& monitor_;
  std::vector<File> files_;
  std::map<Types, MigrationStep> steps_;
};

}  // namespace

std::size_t Migration::entries() const {
  std::size_t total = 0;
  for (const MigrationStep& step : steps) total += step.entries;
  return total;
}

Migration migrate(const MigrateOptions& options, const Monitor& monitor) {
  const std::string corpus = go_corpus_of(options.path, options.run.fuzz);
  Migration migration{.folders = migration_folders(corpus, options.skip_cache, monitor)};
  MigrationJournal journal(migration.folders);
  if (journal.is_committed()) {
    if (!options.apply) throw Error(corpus + ": a migration was interrupted here; --apply finishes it");
    journal.finish();
    migration.state = Migration::State::resumed;
    return migration;
  }
  migration.types = go_corpus_types(corpus, options.run, monitor);
  if (migration.types.empty())
    throw Error(corpus + ": no Go fuzz target is declared for it; give the new arguments with --types");

  Migrator migrator(options, migration, monitor);
  migrator.plan();
  if (!migration.lossy.empty() && !options.skip_lossy) {
    migration.state = Migration::State::refused;
  } else if (options.apply) {
    if (migration.entries() > 0) migrator.apply(journal);
    migration.state = Migration::State::applied;
  }
  return migration;
}

}  // namespace fzt
