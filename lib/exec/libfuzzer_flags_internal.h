#pragma once

#include <string_view>

#include "fzt/exec/target.h"

namespace fzt {

inline constexpr std::string_view kRestIsNotLibFuzzers = "-ignore_remaining_args=1";

/// OSS-Fuzz's TARGET.options: libFuzzer's flags and the sanitizers' options. The command line overrides it.
void read_options_file(Target& target, const Monitor& monitor);

/// Takes the limits from the command line. Throws Error for a flag that would start fuzzing.
void read_libfuzzer_flags(Target& target);

}  // namespace fzt
