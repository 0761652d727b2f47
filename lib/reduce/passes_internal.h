#pragma once

#include "fzt/reduce/draft_internal.h"

/// The passes. Each proposes edits and knows nothing of the others; reduce.cpp gives their order.
namespace fzt::reducer {

/// The whole schedule, for a pass that finds an input within the input.
Values run_all_passes(Engine& engine, Values start);

// Binary structure.

/// Drops, empties and hoists the records for which there is good evidence.
void reduce_records(Draft& draft);
/// The same on slighter evidence, and with more kinds of framing.
void reduce_doubtful_records(Draft& draft);
/// Takes the numbers in a header that give the size of the rest for lengths. It makes no edit of its own.
void assume_total_lengths(Draft& draft);
/// Looks for one of the lesser sums over the whole input.
void find_total_checksum(Draft& draft);
/// Top down: drops, empties and hoists the items of CBOR or MessagePack.
void reduce_items(Draft& draft);
/// Drops and empties the members of a ZIP file.
void reduce_zip(Draft& draft);
/// Reduces the contents of each DEFLATE stream, as in gzip, zlib, PNG and ZIP, and compresses them again.
void reduce_compressed(Draft& draft);
/// Drops and hoists what wide lengths count, where the headers around them vary.
void reduce_nested_lengths(Draft& draft);
/// Drops entries of a table of offsets and sizes, with the bytes that they point to.
void reduce_directory(Draft& draft);
/// Drops items of one size whose count is in a header.
void reduce_arrays(Draft& draft);
/// Tries each small number as the length or count of what follows it.
void reduce_lone_lengths(Draft& draft);

// Text.

/// Top down: empties brackets, quotes and elements, hoists their descendants, and drops siblings.
void reduce_outline(Draft& draft);
/// Reduces what base64 or hex digits spell.
void reduce_encoded(Draft& draft);
/// The same where they make up most of the input, before its lines are taken apart.
void reduce_encoded_bulk(Draft& draft);
void drop_spaces(Draft& draft);
/// Shortens a word everywhere that it occurs.
void shorten_names(Draft& draft);
/// Uses one name in place of another, so that what introduces the other can go.
void merge_names(Draft& draft);
/// Drops the same item from lists that are equally long.
void drop_columns(Draft& draft);
/// Drops pairs of delimiters, and replaces groups by their items or by literals.
void unwrap_groups(Draft& draft);
/// Drops short runs of tokens, or replaces them by a literal.
void drop_phrases(Draft& draft);
void lower_numerals(Draft& draft);

// Any bytes.

/// Inputs up to this size can afford several runs per byte.
inline constexpr std::size_t kShortInput = 256;

/// Cuts large blocks, in a number of runs that is logarithmic in the size.
void drop_blocks(Draft& draft);
/// Finds a size of which only multiples can be cut.
void drop_strides(Draft& draft);
/// Cuts blocks of every size down to one byte.
void drop_bytes(Draft& draft);
/// Cuts a few bytes at every position of a short input.
void drop_windows(Draft& draft);
/// Overwrites long stretches of a long input, after which most cuts are alike and need no test.
void fill_blocks(Draft& draft);
void make_plain(Draft& draft);
/// Cuts each byte and repairs nothing. When this finds nothing, the input is 1-minimal.
void drop_single_bytes(Draft& draft);

// Typed arguments.

/// Tries the zero value of each argument.
void zero_arguments(Engine& engine, Values& values);
/// Moves each number towards zero.
void simplify_numbers(Engine& engine, Values& values);
/// Lowers an integer together with another, or with the length of a string.
void lower_pairs(Engine& engine, Values& values);

}  // namespace fzt::reducer
