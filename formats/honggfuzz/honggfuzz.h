#pragma once

#include "fzt/corpus/engine.h"

namespace fzt {

Engine honggfuzz_engine();

}  // namespace fzt
