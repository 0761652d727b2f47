#include "fzt/output/corpora.h"
#include "run_options.h"

namespace fzt::cli {
namespace {

ExitStatus run_convert(Console& console, ConvertOptions& options) {
  if (options.output == "-") options.output.clear();
  if (console.json && options.output.empty())
    throw Error("--json takes standard output, so the entries need -o PATH");
  options.print = [&console](ByteView bytes) { console.print(bytes); };
  const Conversion conversion = convert(options, console.monitor());
  for (const ConvertedInput& record : conversion.inputs) {
    if (!record.converted()) console.complain(record.output);
  }
  const bool all_failed = conversion.count(ConvertedInput::Status::failed) == conversion.inputs.size();
  if (console.json || (!options.output.empty() && !all_failed)) console.show(conversion);
  if (all_failed) return kCouldNotRun;
  const bool unrunnable = conversion.verified && conversion.verified->count(Outcome::error) > 0;
  return conversion.unconverted() > 0 || unrunnable ? kBadNews : kNothingToReport;
}

}  // namespace

void add_convert(Program& program) {
  const auto options = std::make_shared<ConvertOptions>();
  CLI::App& command = program.add_command(
      "convert", "Rewrite inputs for another engine",
      {"fzt convert --to=go-v1 < crash.bin", "fzt convert --to=go-v1 corpus/ -o testdata/fuzz/FuzzParse/",
       "fzt convert --to=raw --layout=oss-fuzz-v2 testdata/fuzz/FuzzParse/ -o parse_seed_corpus.zip",
       "fzt convert --to=go-v1 --layout=auto clusterfuzz-testcase-123 -o testdata/fuzz/FuzzParse/",
       "fzt convert --to=raw --layout=fdp --verify testdata/fuzz/FuzzParse/ -o corpus/ -- ./target"},
      [&program, options] {
        complete_run_options(program, options->run);
        return run_convert(program.console, *options);
      });
  command.add_option("PATH", options->paths, "Inputs, folders, zip files, or a Go package (default: stdin)");
  std::vector<std::string> formats = format_names();
  formats.emplace_back(kGoAddFormat);
  command.add_option("--to", options->to, "The format to write")
      ->type_name("FORMAT")
      ->required()
      ->check(CLI::IsMember(formats));
  command
      .add_option("-o,--output", options->output,
                  "A folder, a zip file, or a file for one input (default: stdout)")
      ->type_name("PATH");
  add_jobs_option(command, options->run);
  add_limit_options(command, options->run);
  add_fuzz_option(command, options->run);
  add_input_options(command, options->run, AutoLayout::allowed);
  command.add_flag("--verify", options->verify, "Run what was written against the destination's target");
  add_go_cache_flag(command, options->go_cache);
  command.add_flag("--portable-names", options->portable_names,
                   "AFL names without colons, for Windows and artifact stores");
}

}  // namespace fzt::cli
