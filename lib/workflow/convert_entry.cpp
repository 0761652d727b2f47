#include <fmt/format.h>

#include <algorithm>

#include "fzt/formats/formats.h"
#include "fzt/workflow/convert_entry_internal.h"

namespace fzt {

EntryConverter::EntryConverter(const RunOptions& options, Types types, const Format* format, Subject* judge)
    : decoding_(options.decoding(std::move(types))),
      format_(format),
      layout_(judge != nullptr ? plain_layout() : options.chosen_layout()),
      judge_(judge),
      pool_(judge == nullptr ? nullptr : judge->make_pool(Isolation::clean, "")) {
  if (judge != nullptr && (judge->target().driver == Driver::go_test) == writes_raw()) {
    throw Error(fmt::format("--layout=auto runs what it would write, so it needs {}",
                            writes_raw() ? "a target that reads raw files" : "a Go target"));
  }
}

Values EntryConverter::output_values(const Entry& entry, Values values, const Layout& layout) const {
  if (entry.is_byte_string && writes_raw()) return values;
  values = arguments_of(entry, std::move(values), decoding_.types, layout);
  if (!writes_raw()) return values;
  Values packed;
  packed.push_back(Value::of_bytes(pack(layout, values)));
  return packed;
}

Values EntryConverter::values_that_fail(const Entry& entry, ConvertedInput& record, std::string& caveat,
                                        unsigned worker) const {
  // `plain` comes last: a harness that OSS-Fuzz built from a Go target never uses it.
  std::vector<const Layout*> layouts;
  for (const Layout& layout : all_layouts()) layouts.push_back(&layout);
  std::rotate(layouts.begin(), layouts.begin() + 1, layouts.end());

  std::vector<Values> tried;
  std::vector<std::string_view> others;
  Values chosen;
  for (const Layout* layout : layouts) {
    Values values;
    try {
      values = output_values(entry, entry.values, *layout);
    } catch (const Unrepresentable&) {
      continue;
    }
    if (std::ranges::count(tried, values) > 0) continue;
    tried.push_back(values);
    const Bytes fed = writes_raw() ? values.front().data : judge_->feed(values);
    if (!judge_->judge(pool_->run(worker, fed, {.timeout = judge_->timeout()}))) continue;
    if (chosen.empty()) {
      chosen = std::move(values);
      record.layout = layout->name;
    } else {
      others.push_back(layout->name);
    }
  }
  if (chosen.empty()) throw Unrepresentable("the target does not fail on it under any layout");
  caveat = fmt::format("read as {}, which makes the target fail", record.layout);
  if (!others.empty()) caveat += fmt::format("; so does {}", fmt::join(others, ", "));
  return chosen;
}

std::optional<EntryConverter::Result> EntryConverter::convert(const Input& input, ConvertedInput& record,
                                                              unsigned worker) const {
  try {
    Entry entry = decode_entry(input, read_input(input), decoding_);
    Result result;
    if (entry.format->is_raw() && decoding_.format == nullptr) {
      if (const Format& claimed = claimed_format(entry.values.front().data); !claimed.is_raw()) {
        result.caveat = fmt::format(
            "starts like {0}, but was taken as raw by its name or its neighbours; --from={0} overrules that",
            claimed.name());
      }
    }
    Values values = judge_ != nullptr ? values_that_fail(entry, record, result.caveat, worker)
                                      : output_values(entry, std::move(entry.values), layout_);
    if (format_ != nullptr && result.caveat.empty()) result.caveat = format_->caveat(values);
    result.bytes = format_ == nullptr ? go_add_call(values)
                   : writes_raw()     ? std::move(values.front().data)
                                      : format_->encode(values, entry);
    return result;
  } catch (const Unrepresentable& refusal) {
    record.output = fmt::format("{}: {}", input.path, refusal.what());
    // With no layout or no types, it is the command that is incomplete.
    const bool told_how =
        judge_ != nullptr || (&layout_ != &plain_layout() && (writes_raw() || !decoding_.types.empty()));
    if (told_how) record.status = ConvertedInput::Status::refused;
  } catch (const Error& error) {
    record.output = error.what();
  } catch (const std::bad_alloc&) {
    record.output = input.path + ": there is not enough memory for it";
  }
  return std::nullopt;
}

}  // namespace fzt
