#pragma once

#include "fzt/corpus/engine.h"

namespace fzt {

/// go-fuzz, which came before Go's own fuzzer and keeps raw files.
Engine gofuzz_engine();

}  // namespace fzt
