#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fzt/corpus/engine.h"
#include "fzt/corpus/format.h"
#include "fzt/corpus/input.h"
#include "fzt/formats/go/go_v1.h"
#include "fzt/formats/layouts/layout.h"
#include "fzt/formats/libfuzzer/libfuzzer.h"

/// Finding inputs and decoding them, whichever engine wrote them.
namespace fzt {

/// Every engine whose files fzt knows.
const std::vector<Engine>& all_engines();
/// The formats' names and aliases.
std::vector<std::string> format_names();
/// Throws Error, naming the choices.
const Format& find_format(std::string_view name);

/// What a file's name says, if an engine chose it.
struct NameReading {
  const Engine* engine = nullptr;
  Facts facts;
};
NameReading read_name(std::string_view path);

/// The inputs in files, folders and zip files: in the order of `paths`, sorted within each, and each once.
/// A folder is walked as its engine would walk it. A file that is named is always an input, except that
/// NAME.zip is opened; `NAME.zip/member` names one member. Throws Error for a missing path.
Listing list_inputs(const std::vector<std::string>& paths, const ListOptions& options = {});

/// The format that a file with this start claims to be in; otherwise raw.
const Format& claimed_format(ByteView head);
/// The format that an input is read as. A claim is overruled by a name that an engine gives to raw files,
/// or by raw neighbours, unless the name supports it.
const Format& recognize_format(const Input& input, ByteView contents);

/// Throws Error, naming the file and the place in it.
Entry decode_entry(const Input& input, Bytes contents, const DecodeOptions& options = {});
/// The entry's values as arguments of `types`, or as they are if there are none. A raw input, or a lone
/// .ktest object, is cut up by `layout`. Throws Unrepresentable if the entry holds other types.
Values arguments_of(const Entry& entry, Values values, const Types& types, const Layout& layout);
/// A file like the one that `original` came from, holding `values`. Throws Unrepresentable.
Bytes encode_like(const Entry& original, const Values& values);

}  // namespace fzt
