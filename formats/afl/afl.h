#pragma once

#include "fzt/corpus/engine.h"

namespace fzt {

/// Raw files with the names of an AFL queue.
const Format& afl_format();
Engine afl_engine();

}  // namespace fzt
