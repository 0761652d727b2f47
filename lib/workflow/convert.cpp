#include "fzt/workflow/convert.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/formats/formats.h"
#include "fzt/workflow/convert_entry_internal.h"
#include "fzt/workflow/go_corpus.h"
#include "fzt/workflow/selection.h"
#include "fzt/workflow/survey.h"

namespace fzt {
namespace {

struct ConvertSources {
  std::vector<std::string> paths;
  std::vector<Input> inputs;
  bool one_file = false;
};

/// With --go-cache and no path, the target is the destination's, or the one in the working directory.
std::vector<std::string> convert_paths(const ConvertOptions& options, const Monitor& monitor) {
  if (!options.paths.empty())
    return with_go_corpora(options.paths, options.run.fuzz, options.go_cache, monitor);
  if (!options.go_cache) return {"-"};
  const bool from_output =
      options.run.fuzz.empty() && !options.output.empty() && declared_go_fuzz(options.output);
  std::vector<std::string> paths =
      with_go_corpora({from_output ? options.output : "."}, options.run.fuzz, true, monitor);
  std::erase_if(paths, is_go_corpus_folder);
  return paths;
}

ConvertSources convert_sources(const ConvertOptions& options, const Monitor& monitor) {
  ConvertSources sources{convert_paths(options, monitor)};
  const bool reads_stdin = std::erase(sources.paths, "-") > 0;
  sources.inputs = gather_inputs(sources.paths, false, options.run, monitor);
  if (reads_stdin) sources.inputs.push_back(stream_input(STDIN_FILENO, "stdin"));
  for (const std::string& path : sources.paths) {
    if (same_file(path, options.output)) throw Error(options.output + ": is both the source and the output");
  }
  drop_own_output(sources.inputs, sources.paths, options.output);
  if (sources.inputs.empty()) {
    throw Error(sources.paths.empty()
                    ? "no inputs to convert"
                    : fmt::format("{}: no inputs to convert", fmt::join(sources.paths, ", ")));
  }
  sources.one_file =
      sources.inputs.size() == 1 && (sources.paths.empty() || sources.inputs[0].path == sources.paths[0]);
  return sources;
}

/// The folder that says which target is meant: the destination, unless --fuzz picks one for a Go source.
std::string target_folder(const ConvertOptions& options, const ConvertSources& sources) {
  const std::string output = options.output.empty() ? "." : options.output;
  const bool source_says = !options.run.fuzz.empty() && !sources.paths.empty() && !declared_go_fuzz(output) &&
                           declared_go_fuzz(sources.paths[0]);
  return as_folder(source_says ? sources.paths[0] : output);
}

/// Says each caveat once, with the first input that it applies to.
class Caveats {
 public:
  void add(const std::string& text, const std::string& input) {
    if (!text.empty()) ++seen_.try_emplace(text, input, 0).first->second.second;
  }
  void tell(const Monitor& monitor) const {
    for (const auto& [text, inputs] : seen_) {
      const std::string more = inputs.second > 1 ? fmt::format(" and {} more", inputs.second - 1) : "";
      monitor.note(fmt::format("{}{}: {}", inputs.first, more, text));
    }
  }

 private:
  std::map<std::string, std::pair<std::string, std::size_t>> seen_;
};

/// Inputs are encoded in parallel and named in order, a batch at a time so that memory stays small.
std::size_t end_of_batch(const std::vector<Input>& inputs, std::size_t first) {
  constexpr std::size_t most_inputs = 1024;
  constexpr std::uint64_t most_bytes = 4 << 20;
  std::size_t end = first;
  for (std::uint64_t bytes = 0; end < inputs.size() && end - first < most_inputs && bytes < most_bytes;
       ++end) {
    bytes += inputs[end].size;
  }
  return end;
}

/// `records` must have room for every input. Throws Interrupted.
void convert_all(std::vector<Input> inputs, const EntryConverter& converter, Destination& destination,
                 std::vector<ConvertedInput>& records, unsigned jobs, const Monitor& monitor) {
  Caveats caveats;
  for (std::size_t first = 0; first < inputs.size(); first = records.size()) {
    monitor.progress("converting", first, inputs.size());
    const std::size_t count = end_of_batch(inputs, first) - first;
    std::vector<ConvertedInput> drafts(count);
    std::vector<std::optional<EntryConverter::Result>> results(count);
    parallel_for(count, jobs, [&](std::size_t i, unsigned worker) {
      monitor.throw_if_stopped();
      results[i] = converter.convert(inputs[first + i], drafts[i], worker);
    });
    std::vector<EncodedInput> batch;
    for (std::size_t i = 0; i < count; ++i) {
      ConvertedInput& record = records.emplace_back(std::move(drafts[i]));
      record.input = std::move(inputs[first + i].path);
      if (auto& result = results[i]) {
        caveats.add(result->caveat, record.input);
        const Fingerprint fingerprint = fingerprint_of(result->bytes);
        batch.push_back({std::move(result->bytes), fingerprint, &record});
      }
    }
    destination.add(batch);
  }
  caveats.tell(monitor);
}

Findings verify_outputs(const Conversion& conversion, Subject& subject) {
  std::set<std::string_view> outputs;
  for (const ConvertedInput& record : conversion.inputs) {
    if (record.converted()) outputs.insert(record.output);
  }
  std::vector<Input> inputs;
  if (outputs.contains(conversion.output) || fs::is_directory(conversion.output)) {
    for (const std::string_view output : outputs) inputs.push_back(file_input(std::string(output)));
  } else {
    inputs = list_inputs({conversion.output}).inputs;
  }
  return survey(subject, inputs, {}).into_findings(subject.options().signature().key);
}

}  // namespace

std::size_t Conversion::count(ConvertedInput::Status status) const {
  return std::ranges::count(inputs, status, &ConvertedInput::status);
}

std::size_t Conversion::unconverted() const {
  return std::ranges::count(inputs, false, &ConvertedInput::converted);
}

Conversion convert(const ConvertOptions& options, const Monitor& monitor) {
  const Format* const format = options.to == kGoAddFormat ? nullptr : &find_format(options.to);
  if (options.verify && (format == nullptr || options.output.empty())) {
    throw Error("--verify runs the files that were written, so it needs -o and a format other than go-add");
  }
  ConvertSources sources = convert_sources(options, monitor);
  if (options.output.empty() && format != nullptr && sources.inputs.size() > 1) {
    throw Error(fmt::format("{} need a folder or a zip file to go to; add -o PATH",
                            counted(sources.inputs.size(), "input")));
  }

  const bool automatic = options.run.layout == kAutoLayout;
  const std::string folder = target_folder(options, sources);
  RunOptions on_outputs = options.run;
  on_outputs.from = format != nullptr ? format->name() : "";
  if (automatic) on_outputs.layout.clear();
  std::optional<Subject> subject;
  if (automatic || options.verify)
    subject.emplace(TargetFinder(on_outputs).choose(folder), on_outputs, monitor);
  Types types = subject ? options.run.types : go_corpus_types(folder, options.run, monitor);
  if (types.empty() && subject && subject->target().driver == Driver::go_test)
    types = go_argument_types(subject->target(), monitor);
  const EntryConverter converter(options.run, std::move(types), format,
                                 automatic && subject ? &*subject : nullptr);
  const std::unique_ptr<Destination> destination =
      open_destination(options, format, sources.one_file, monitor);

  Conversion conversion{.format = format != nullptr ? on_outputs.from : options.to, .output = options.output};
  conversion.inputs.reserve(sources.inputs.size());
  try {
    const unsigned jobs = subject ? subject->workers() : options.run.jobs;
    convert_all(std::move(sources.inputs), converter, *destination, conversion.inputs, jobs, monitor);
  } catch (const Interrupted&) {
    // Only a folder keeps a part of the work.
    if (!fs::is_directory(options.output)) throw;
    conversion.complete = false;
    return conversion;
  }
  if (conversion.unconverted() == conversion.inputs.size()) return conversion;
  destination->finish();
  if (options.verify && subject) conversion.verified = verify_outputs(conversion, *subject);
  return conversion;
}

}  // namespace fzt
