#pragma once

#include <cstddef>
#include <cstdint>

/// What fzt refuses to read. Each is far above real use, and docs/formats.md lists them.
namespace fzt {

/// One input, on disk or unpacked. It also bounds a line of a Go entry.
constexpr std::uint64_t kMaxInputBytes = std::uint64_t{512} << 20;
/// All the members of one zip file, unpacked.
constexpr std::uint64_t kMaxArchiveBytes = std::uint64_t{8} << 30;
/// Folders within folders, on disk or in a zip file.
constexpr std::size_t kMaxFolderDepth = 64;
/// Values in a Go entry, and objects or arguments in a .ktest file.
constexpr std::size_t kMaxValues = 65536;
/// Arguments packed into one byte string.
constexpr std::size_t kMaxLayoutArguments = 1024;

}  // namespace fzt
