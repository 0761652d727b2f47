#pragma once

#include <string>

#include "fzt/signature/signature.h"

namespace fzt {

/// A frame's function, as it goes into a key or a call path.
std::string function_key(const Frame& frame);

/// A place in the code, in terms that outlive edits elsewhere. Where they cannot, `tie` is raised.
std::string key_of_place(Frame frame, bool with_line, Sources& sources, Tie& tie);

}  // namespace fzt
