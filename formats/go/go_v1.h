#pragma once

#include <string>
#include <string_view>

#include "fzt/corpus/engine.h"
#include "fzt/formats/go/quote.h"

/// Go's native fuzzing: the `go test fuzz v1` files and their folders.
namespace fzt {

constexpr std::string_view kGoHeader = "go test fuzz v1";

/// The bytes that Go itself writes.
Bytes encode_go_v1(const Values& values);
/// Takes what Go takes, and also a byte order mark or blank space around the header.
/// Throws Error with "NAME:LINE:COLUMN: reason".
Values decode_go_v1(ByteView text, std::string_view name);
/// Whether the first line is the header exactly as Go demands it.
bool has_exact_go_header(ByteView text);

std::string go_file_name(ByteView encoded);
/// One line of an entry, without its newline: `int64(-5)`.
std::string go_literal(const Value& value);
/// The inverse. Throws Error with the reason.
Value parse_go_literal(std::string_view literal);
/// A line of source, `f.Add(...)`, that compiles to exactly these values. It may need package math.
std::string go_add_call(const Values& values);

/// Whether the path, which need not exist, is `testdata/fuzz/FuzzX`.
bool is_go_corpus_folder(const std::string& path);

const Format& go_v1_format();
Engine go_engine();

inline bool is_go_v1(const Entry& entry) { return entry.format == &go_v1_format(); }

}  // namespace fzt
