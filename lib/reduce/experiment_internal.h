#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fzt/reduce/engine_internal.h"
#include "fzt/reduce/explanation.h"
#include "fzt/reduce/field_internal.h"

namespace fzt::reducer {

/// Tries changes to one argument. Unlike a Draft, it keeps none of them.
class Experiment {
 public:
  Experiment(Engine& engine, const Values& values, std::size_t argument);

  const Value& value() const { return value_; }
  ByteView bytes() const { return value_.data; }

  /// Whether each of `count` edits reproduces once `fields` are repaired.
  std::vector<bool> each(std::size_t count, const Fields& fields,
                         const std::function<Edit(std::size_t)>& edit);
  bool reproduces(const Edit& edit, const Fields& fields);
  /// Whether each of these values reproduces in the argument's place.
  std::vector<bool> each(const std::vector<Value>& others);

 private:
  Engine& engine_;
  /// The arguments, with this one emptied.
  Values frame_;
  std::size_t argument_;
  const Value& value_;
};

/// The checksums that the target insists on.
Fields confirm_checksums(Experiment& experiment);
/// Adds the lengths and counts among the bytes that matter: those that cannot change alone, but can together
/// with what they measure.
void confirm_lengths(Experiment& experiment, const std::vector<bool>& matters, Fields& fields);

ArgumentCondition explain_sequence(Experiment& experiment);
ArgumentCondition explain_scalar(Experiment& experiment);

}  // namespace fzt::reducer
