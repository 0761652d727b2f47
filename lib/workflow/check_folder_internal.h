#pragma once

#include "fzt/corpus/folder.h"
#include "fzt/workflow/check.h"

namespace fzt {

/// Checks one Go corpus folder, or with `only` one file in it, and adds what it finds to `result`.
void check_go_folder(const std::string& path, const std::string& only, const CheckOptions& options,
                     CorpusCheck& result, const Monitor& monitor);

}  // namespace fzt
