#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "fzt/base/file.h"
#include "fzt/base/text.h"
#include "fzt/corpus/archive.h"
#include "fzt/corpus/limits.h"
#include "fzt/formats/formats.h"

namespace fzt {
namespace {

/// A zip file that an engine saved is a finding about a program that reads zip files.
bool is_corpus_zip(const std::string& path) {
  std::error_code ignored;
  return is_zip_name(path) && fs::is_regular_file(path, ignored) && read_name(path).engine == nullptr &&
         !read_name(path.substr(0, path.size() - 4)).engine;
}

/// Looks at a few files, spread through the folder, to learn what kind of corpus it is.
void sample_folder(Folder& folder) {
  if (folder.files.size() < 2 || folder.files.front().neighbours != nullptr) return;
  const std::size_t samples = std::min<std::size_t>(folder.files.size(), 15);
  std::size_t raw = 0;
  std::size_t engine_made = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const Input& file = folder.files[i * folder.files.size() / samples];
    try {
      const bool is_raw = recognize_format(file, read_head(file)).is_raw();
      raw += is_raw ? 1 : 0;
      engine_made += !is_raw || read_name(file.path).engine != nullptr ? 1 : 0;
    } catch (const Error&) {
      // An unreadable file has no say. Whoever reads it as an input reports the cause.
    }
  }
  if (2 * engine_made >= samples) {
    folder.drop_files(is_readme, "a README among a fuzzer's files");
  }
  if (2 * raw > samples) {
    for (Input& file : folder.files) file.neighbours = &raw_format();
  }
}

class Lister {
 public:
  explicit Lister(const ListOptions& options) : options_(options) {}

  void add(const std::string& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) return walk(read_folder(path), read_folder, 0);
    if (is_corpus_zip(path)) return add_from_zip(path, "");
    for (std::size_t end = path.find('/', 1); !fs::exists(status) && end != std::string::npos;
         end = path.find('/', end + 1)) {
      if (is_corpus_zip(path.substr(0, end))) return add_from_zip(path.substr(0, end), path.substr(end + 1));
    }
    Input file = file_input(path);
    const std::string folder = fs::canonical(folder_of(path));
    add_named(std::move(file), folder);
  }

  Listing finish() && { return std::move(listing_); }

 private:
  using FolderReader = std::function<Folder(const std::string& path)>;

  /// `part` is a member, a folder, or nothing for all of it.
  void add_from_zip(const std::string& zip, const std::string& part) {
    std::map<std::string, Folder> folders = read_zip(zip);
    const FolderReader reader = [&](const std::string& path) {
      return std::move(folders.at(as_folder(path)));
    };
    const std::string path = zip + '/' + part;
    if (folders.contains(as_folder(path))) return walk(reader(path), reader, 0);
    const Folder& folder = folders[path.substr(0, path.rfind('/') + 1)];
    const auto member = std::ranges::find(folder.files, path, &Input::path);
    if (member == folder.files.end()) throw_errno(path, ENOENT);
    add_named(*member, folder.real_path);
  }

  void add_named(Input file, const std::string& real_folder) {
    const std::string_view name = base_name(file.path);
    if (!named_.insert(fmt::format("{}/{}", real_folder, name)).second) return;
    if (const auto walked = walked_.find(real_folder); walked != walked_.end()) {
      const auto first = listing_.inputs.begin() + walked->second.first;
      const auto name_of = [](const Input& input) { return base_name(input.path); };
      if (std::ranges::binary_search(first, first + walked->second.count, name, {}, name_of)) return;
    }
    listing_.inputs.push_back(std::move(file));
  }

  void walk(Folder folder, const FolderReader& reader, std::size_t depth) {
    const auto [place, fresh] = walked_.try_emplace(folder.real_path);
    if (!fresh) return;
    folder.drop_files(is_litter);
    folder.drop_subfolders([](std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; });
    for (const Engine& engine : all_engines()) {
      if (engine.sift != nullptr) engine.sift(folder, options_);
    }
    sample_folder(folder);
    if (!named_.empty()) {
      folder.drop_files([&](std::string_view name) {
        return named_.contains(fmt::format("{}/{}", folder.real_path, name));
      });
    }
    if (depth == kMaxFolderDepth && !folder.subfolders.empty()) {
      throw Error(fmt::format("{}: folders nest deeper than {}, the limit", folder.path, kMaxFolderDepth));
    }

    place->second = {listing_.inputs.size(), folder.files.size()};
    move_to_end(listing_.inputs, std::move(folder.files));
    std::ranges::stable_sort(folder.skipped, {}, &Skipped::path);
    move_to_end(listing_.skipped, std::move(folder.skipped));
    for (const std::string& name : folder.subfolders) {
      if (std::optional<Folder> child = open_subfolder(folder, name, reader))
        walk(std::move(*child), reader, depth + 1);
    }
  }

  std::optional<Folder> open_subfolder(const Folder& parent, const std::string& name,
                                       const FolderReader& reader) {
    const std::string path = parent.path + name;
    try {
      Folder child = reader(path);
      if (!as_folder(parent.real_path).starts_with(as_folder(child.real_path))) return child;
      listing_.skipped.push_back({path, "a symlink loop"});
    } catch (const Error& error) {
      listing_.skipped.push_back({path, reason_for(path, error)});
    }
    return std::nullopt;
  }

  template <class Item>
  static void move_to_end(std::vector<Item>& all, std::vector<Item> more) {
    if (all.empty()) return all.swap(more);
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  }

  /// The inputs that a folder itself holds, as positions in the listing.
  struct Span {
    std::size_t first = 0, count = 0;
  };

  ListOptions options_;
  Listing listing_;
  std::map<std::string, Span> walked_;
  std::unordered_set<std::string> named_;
};

}  // namespace

Listing list_inputs(const std::vector<std::string>& paths, const ListOptions& options) {
  Lister lister(options);
  for (const std::string& path : paths) lister.add(path);
  return std::move(lister).finish();
}

}  // namespace fzt
