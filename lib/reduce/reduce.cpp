#include "fzt/reduce/reduce.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "fzt/reduce/passes_internal.h"

namespace fzt {
namespace reducer {
namespace {

/// Works on each string and []byte in turn, or else on the arguments as a whole.
struct Pass {
  std::string_view name;
  void (*on_sequence)(Draft&) = nullptr;
  void (*on_values)(Engine&, Values&) = nullptr;
  /// What it finds lets earlier passes work.
  bool unlocks = false;
};

/// Inferring structure takes time and memory in step with the size, so a huge input first loses what it can.
void drop_blocks_if_huge(Draft& draft) {
  if (draft.bytes().size() > 1 << 20) drop_blocks(draft);
}

constexpr Pass kProof = {"single bytes", drop_single_bytes};

/// Those that gain the most for their runs come first.
constexpr Pass kPasses[] = {
    {"arguments", nullptr, zero_arguments},
    {"zip", reduce_zip},
    {"blocks", drop_blocks_if_huge},
    {"records", reduce_records},
    {"envelope", assume_total_lengths},
    // Once more, since a false guess that was accepted may have cost the members their fields.
    {"zip", reduce_zip},
    {"compressed", reduce_compressed},
    {"items", reduce_items},
    {"encoded", reduce_encoded_bulk},
    {"outline", reduce_outline},
    {"encoded", reduce_encoded},
    {"blocks", drop_blocks},
    {.name = "checksum", .on_sequence = find_total_checksum, .unlocks = true},
    {"numbers", nullptr, simplify_numbers},
    {"pairs", nullptr, lower_pairs},
    {"directory", reduce_directory},
    {"arrays", reduce_arrays},
    {"nesting", reduce_nested_lengths},
    {"doubtful records", reduce_doubtful_records},
    {"fill", fill_blocks},
    {"columns", drop_columns},
    {"groups", unwrap_groups},
    {"phrases", drop_phrases},
    {"names", shorten_names},
    {"spaces", drop_spaces},
    {"names", merge_names},
    {"lengths", reduce_lone_lengths},
    {"strides", drop_strides},
    {"bytes", drop_bytes},
    kProof,
    {"numerals", lower_numerals},
    {"plain", make_plain},
    {"windows", drop_windows},
};

class Schedule {
 public:
  Schedule(Values start, Engine& engine)
      : engine_(engine), result_{std::move(start)}, knowledge_(result_.values.size()) {}

  Reduction run(std::span<const Pass> passes) {
    go_round(passes);
    while (std::ranges::any_of(knowledge_, &Knowledge::doubtful)) {
      if (!forget_narrow_fields()) forget_fields();
      go_round(passes);
    }
    return std::move(result_);
  }

 private:
  /// Goes on until no pass finds anything, and back to the cheap passes after each large gain.
  void go_round(std::span<const Pass> passes) {
    for (std::size_t next = 0, fruitless = 0; fruitless < passes.size();) {
      const std::size_t before = size();
      fruitless = run_pass(passes[next]) ? 0 : fruitless + 1;
      const bool large_gain = before - size() > std::max<std::size_t>(before / 4, 8);
      next = large_gain || (fruitless == 0 && passes[next].unlocks) ? 0 : (next + 1) % passes.size();
    }
  }

  /// A false field is most often a single byte, and wide ones are hard to find again in a short input.
  /// Returns false unless that leaves some.
  bool forget_narrow_fields() {
    const auto is_narrow = [](const Field& field) {
      return field.number.at.size() == 1 && !field.is_checksum();
    };
    bool left_some = false;
    for (Knowledge& knowledge : knowledge_) {
      if (knowledge.doubtful && !std::exchange(knowledge.narrowed, true))
        left_some |= std::erase_if(knowledge.fields, is_narrow) > 0 && !knowledge.fields.empty();
    }
    return left_some;
  }

  void forget_fields() {
    for (Knowledge& knowledge : knowledge_) {
      knowledge.fields.clear();
      knowledge.doubtful = false;
      // What was spared as a field may now be made plain.
      knowledge.size_made_plain = 0;
    }
  }

  std::size_t size() const { return payload_size(result_.values); }

  bool run_pass(const Pass& pass) {
    const std::size_t runs = engine_.runs();
    const std::size_t before = size();
    const bool gained = pass.on_values != nullptr ? run_on_values(pass) : run_on_sequences(pass);
    if (engine_.runs() > runs) {
      auto stats = std::ranges::find(result_.passes, pass.name, &PassStats::name);
      if (stats == result_.passes.end()) stats = result_.passes.insert(stats, {std::string(pass.name)});
      stats->runs += engine_.runs() - runs;
      stats->bytes_saved += before - size();
    }
    return gained;
  }

  bool run_on_values(const Pass& pass) {
    const std::size_t found = engine_.found();
    const std::size_t before = size();
    pass.on_values(engine_, result_.values);
    if (size() != before) forget_fields();
    return engine_.found() > found;
  }

  bool run_on_sequences(const Pass& pass) {
    const std::size_t found = engine_.found();
    for (std::size_t argument = 0; argument < result_.values.size(); ++argument) {
      if (result_.values[argument].data.empty()) continue;
      Draft draft(engine_, result_.values, argument, knowledge_[argument]);
      pass.on_sequence(draft);
      draft.finish();
    }
    return engine_.found() > found;
  }

  Engine& engine_;
  Reduction result_;
  std::vector<Knowledge> knowledge_;
};

}  // namespace

Values run_all_passes(Engine& engine, Values start) {
  return Schedule(std::move(start), engine).run(kPasses).values;
}

}  // namespace reducer

Reduction reduce(Values start, Oracle& oracle, const ReduceOptions& options) {
  reducer::Engine engine(oracle);
  reducer::Schedule schedule(std::move(start), engine);
  return options.deletions_only ? schedule.run({&reducer::kProof, 1}) : schedule.run(reducer::kPasses);
}

}  // namespace fzt
