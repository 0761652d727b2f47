#include "fzt/reduce/experiment_internal.h"
#include "fzt/reduce/scalar_internal.h"

namespace fzt {
namespace reducer {

Experiment::Experiment(Engine& engine, const Values& values, std::size_t argument)
    : engine_(engine),
      frame_(with_argument(values, argument, {})),
      argument_(argument),
      value_(values[argument]) {}

std::vector<bool> Experiment::each(std::size_t count, const Fields& fields,
                                   const std::function<Edit(std::size_t)>& edit) {
  return engine_.each(count, [&](std::size_t index) -> std::optional<Values> {
    std::optional<Bytes> changed = repaired(bytes(), combine({}, edit(index)), fields);
    if (!changed) return std::nullopt;
    return with_argument(frame_, argument_, {value_.type, 0, std::move(*changed)});
  });
}

bool Experiment::reproduces(const Edit& edit, const Fields& fields) {
  return each(1, fields, [&](std::size_t) { return edit; })[0];
}

std::vector<bool> Experiment::each(const std::vector<Value>& others) {
  return engine_.each(others.size(),
                      [&](std::size_t index) { return with_argument(frame_, argument_, others[index]); });
}

}  // namespace reducer

Explanation explain_values(const Values& values, Oracle& oracle) {
  reducer::Engine engine(oracle);
  Explanation explanation;
  for (std::size_t argument = 0; argument < values.size(); ++argument) {
    reducer::Experiment experiment(engine, values, argument);
    explanation.arguments.push_back(is_sequence(values[argument].type) ? explain_sequence(experiment)
                                                                       : explain_scalar(experiment));
  }
  return explanation;
}

}  // namespace fzt
