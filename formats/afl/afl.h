#pragma once

#include "fzt/corpus/engine.h"

namespace fzt {

/// Raw files with the names of an AFL queue.
const Format& afl_format();
Engine afl_engine();

/// The key of the fact that says when an input was found.
inline constexpr std::string_view kAflTimeFact = "time (ms)";

}  // namespace fzt
