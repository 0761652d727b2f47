#include "fzt/base/version.h"

namespace fzt {

std::string_view version() { return FZT_VERSION; }

}  // namespace fzt
