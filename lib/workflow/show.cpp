#include "fzt/workflow/show.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "fzt/base/parallel.h"
#include "fzt/corpus/value.h"
#include "fzt/formats/formats.h"
#include "fzt/workflow/go_corpus.h"

namespace fzt {
namespace {

class EntryReader {
 public:
  EntryReader(const RunOptions& options, Types types)
      : decoding_(options.decoding(std::move(types))), layout_(options.chosen_layout()) {}

  const Format* format() const { return decoding_.format; }

  ShownEntry read(const Input& input) const {
    Entry entry = decode_entry(input, read_input(input), decoding_);
    ShownEntry shown{.path = input.path, .size = input.size, .format = entry.format->name()};
    shown.typed = !entry.is_byte_string || !decoding_.types.empty();
    try {
      // A Go entry says what it holds, whatever was expected.
      shown.values =
          arguments_of(entry, std::move(entry.values), is_go_v1(entry) ? Types() : decoding_.types, layout_);
    } catch (const Unrepresentable& problem) {
      throw Error(fmt::format("{}: {}", input.path, problem.what()));
    }
    if (entry.names.size() == shown.values.size()) shown.names = std::move(entry.names);
    return shown;
  }

 private:
  DecodeOptions decoding_;
  const Layout& layout_;
};

ShownEntry with_name_facts(ShownEntry shown) {
  NameReading name = read_name(shown.path);
  if (name.engine != nullptr) shown.engine = name.engine->name;
  shown.facts = std::move(name.facts);
  return shown;
}

void measure_sizes(const std::vector<Input>& inputs, CorpusSummary& summary) {
  std::vector<std::uint64_t> sizes;
  for (const Input& input : inputs) summary.total_size += sizes.emplace_back(input.size);
  if (sizes.empty()) return;
  std::ranges::sort(sizes);
  summary.smallest = sizes.front();
  summary.median = sizes[sizes.size() / 2];
  summary.largest = sizes.back();
}

CorpusSummary summarize_corpus(const std::string& path, Listing listing, const EntryReader& reader,
                               unsigned jobs, const Monitor& monitor) {
  struct Digest {
    std::string_view format;
    /// The argument types; or with no format, the error.
    std::string text;
    Fingerprint fingerprint;
  };
  const std::vector<Input>& inputs = listing.inputs;
  std::vector<Digest> digests(inputs.size());
  parallel_for(inputs.size(), jobs, [&](std::size_t i, unsigned) {
    monitor.throw_if_stopped();
    monitor.progress("reading", i, inputs.size());
    try {
      const ShownEntry entry = reader.read(inputs[i]);
      digests[i] = {entry.format, entry.typed ? format_types(types_of(entry.values)) : "",
                    fingerprint_of(entry.values)};
    } catch (const Error& error) {
      digests[i].text = error.what();
    }
  });

  CorpusSummary summary{.path = path, .inputs = inputs.size(), .skipped = std::move(listing.skipped)};
  measure_sizes(inputs, summary);
  std::map<Fingerprint, std::size_t> first_with;
  std::map<std::size_t, std::vector<std::string>> groups;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Digest& digest = digests[i];
    if (digest.format.empty()) {
      summary.errors.push_back(digest.text);
      continue;
    }
    ++summary.signatures[{digest.format, digest.text}];
    const std::size_t first = first_with.emplace(digest.fingerprint, i).first->second;
    if (first != i) groups.try_emplace(first, 1, inputs[first].path).first->second.push_back(inputs[i].path);
  }
  for (auto& [first, group] : groups) summary.duplicates.push_back(std::move(group));
  return summary;
}

}  // namespace

Shown show(const ShowOptions& options, const Monitor& monitor) {
  const RunOptions& run = options.run;
  const std::vector<std::string> paths =
      !options.paths.empty() ? options.paths : std::vector<std::string>{options.go_cache ? "." : "-"};
  // The target is built only if a layout needs its arguments.
  const EntryReader reader(run, run.layout.empty() ? run.types : go_corpus_types(".", run, monitor));
  Shown shown;
  for (const std::string& path : with_go_corpora(paths, run.fuzz, options.go_cache, monitor)) {
    if (path == "-") {
      shown.entries.push_back(reader.read(stream_input(STDIN_FILENO, "stdin")));
      continue;
    }
    Listing listing = list_inputs({path}, {.format = reader.format()});
    if (listing.inputs.size() == 1 && listing.inputs.front().path == path) {
      shown.entries.push_back(with_name_facts(reader.read(listing.inputs.front())));
    } else {
      shown.corpora.push_back(summarize_corpus(path, std::move(listing), reader, run.jobs, monitor));
    }
  }
  return shown;
}

}  // namespace fzt
