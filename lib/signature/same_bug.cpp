#include "fzt/signature/signature.h"

namespace fzt {

bool same_bug(const Signature& known, const Signature& crash) {
  if (known.id == crash.id) return true;
  if (known.site != crash.site || known.path_id != crash.path_id) return false;
  // Two reports that each name their object with confidence, or each a free, name two bugs.
  return known.evidence != crash.evidence || known.evidence == Evidence::near;
}

}  // namespace fzt
