#pragma once

#include <optional>

#include "fzt/corpus/value.h"

namespace fzt {

/// The same value in another type, or nothing if any of it would be lost. A string and a []byte convert to
/// each other, and so do numbers; a bool counts as 0 or 1.
std::optional<Value> cast_exactly(Value value, Type type);

}  // namespace fzt
