#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace fzt {

/// A program or library on disk. Addresses are the file's own, before relocation.
class ElfFile {
 public:
  struct Section {
    std::uint64_t address;
    std::string_view contents;
  };
  struct Symbol {
    std::string_view name;
    std::uint64_t address;
  };

  /// Null unless `path` is a readable 64-bit little-endian ELF file.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  ~ElfFile();

  /// It is started by the dynamic loader, so LD_PRELOAD applies.
  bool is_dynamic() const;
  /// Where its first byte is mapped.
  std::uint64_t first_address() const;
  /// Hex; empty if it has none.
  std::string build_id() const;
  std::optional<Section> section(std::string_view name) const;
  /// Whether its constants or the names that it links to include `text`.
  bool mentions(std::string_view text) const;

  /// The address of a symbol that it defines; 0 if there is none.
  std::uint64_t address_of(std::string_view name) const;
  /// Whether it has its own, not a weak, definition of a symbol.
  bool overrides(std::string_view name) const;
  std::optional<Symbol> function_at(std::uint64_t address) const;

  /// The file with its debug information: the one that its build id or debug link names, else itself.
  std::string debug_file() const;

 private:
  struct State;
  explicit ElfFile(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace fzt
