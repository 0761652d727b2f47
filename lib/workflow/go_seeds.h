#pragma once

#include "fzt/workflow/subject.h"
#include "fzt/workflow/tally.h"

namespace fzt {

/// Runs the f.Add seeds of a Go target, named FuzzX/seed#N.
Tally survey_go_seeds(Subject& subject);

}  // namespace fzt
