#pragma once

#include "fzt/reduce/field_internal.h"

/// Checksum fields, and the search for CRC-32 and Adler-32. A match of 32 bits is no accident, so these need
/// no test by the oracle.
namespace fzt::reducer {

/// Recomputes a checksum. One that lies inside the span it covers is summed as zeros.
void write_checksum(Bytes& bytes, const Field& checksum);

/// Checksums near either end of `region` that cover the bulk of it. Linear in its size.
Fields checksums_around(ByteView bytes, Span region);

/// Checksums anywhere that directly follow what they cover. The work is bounded: in a long input, only
/// spans that start early are tried.
Fields checksums_within(ByteView bytes);

}  // namespace fzt::reducer
