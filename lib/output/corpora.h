#pragma once

#include <string>

#include "fzt/output/style.h"
#include "fzt/workflow/check.h"
#include "fzt/workflow/convert.h"
#include "fzt/workflow/migrate.h"
#include "fzt/workflow/show.h"

/// The results of the commands that work on files rather than on failures.
namespace fzt {

/// Leaves out the inputs that were not converted, which are messages rather than results.
std::string render_text(const Conversion& conversion, const Style& style);
std::string render_json(const Conversion& conversion);

std::string render_text(const Shown& shown, const Style& style);
std::string render_json(const Shown& shown);

std::string render_text(const CorpusCheck& check, const Style& style);
std::string render_json(const CorpusCheck& check);

std::string render_text(const Migration& migration, const Style& style);
std::string render_json(const Migration& migration);

}  // namespace fzt
