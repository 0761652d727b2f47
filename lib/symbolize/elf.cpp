#include "fzt/symbolize/elf.h"

#include <fmt/core.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>

#include "fzt/base/file.h"
#include "fzt/base/hash.h"

namespace fzt {
namespace {

using Elf = llvm::object::ELF64LEFile;

/// A damaged part of a file reads as an absent one.
template <class T>
T or_empty(llvm::Expected<T> result) {
  if (result) return std::move(*result);
  llvm::consumeError(result.takeError());
  return {};
}

}  // namespace

struct ElfFile::State {
  std::string path;
  std::unique_ptr<llvm::MemoryBuffer> image;
  Elf elf;

  const Elf::Elf_Phdr* segment(std::uint32_t type) const {
    for (const auto& header : or_empty(elf.program_headers())) {
      if (header.p_type == type) return &header;
    }
    return nullptr;
  }

  /// The first defined symbol that `wanted(entry, name)` accepts.
  template <class Predicate>
  std::optional<Symbol> find_symbol(Predicate wanted) const {
    for (const auto& table : or_empty(elf.sections())) {
      if (table.sh_type != llvm::ELF::SHT_SYMTAB && table.sh_type != llvm::ELF::SHT_DYNSYM) continue;
      const llvm::StringRef names = or_empty(elf.getStringTableForSymtab(table));
      for (const auto& entry : or_empty(elf.symbols(&table))) {
        if (entry.isUndefined() || entry.st_name >= names.size()) continue;
        const char* name = names.data() + entry.st_name;
        if (wanted(entry, name)) return Symbol{name, entry.st_value};
      }
    }
    return std::nullopt;
  }
};

ElfFile::ElfFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
ElfFile::~ElfFile() = default;

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return nullptr;
  auto image = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!image || !std::string_view((*image)->getBuffer()).starts_with("\177ELF\2\1")) return nullptr;
  auto elf = Elf::create((*image)->getBuffer());
  if (!elf) {
    llvm::consumeError(elf.takeError());
    return nullptr;
  }
  return std::unique_ptr<ElfFile>(new ElfFile(std::make_unique<State>(State{path, std::move(*image), *elf})));
}

bool ElfFile::is_dynamic() const { return state_->segment(llvm::ELF::PT_INTERP) != nullptr; }

std::uint64_t ElfFile::first_address() const {
  const auto* load = state_->segment(llvm::ELF::PT_LOAD);
  return load == nullptr ? 0 : load->p_vaddr - load->p_offset;
}

std::string ElfFile::build_id() const {
  constexpr std::size_t note_header = 16;
  const auto note = section(".note.gnu.build-id");
  return note && note->contents.size() > note_header ? to_hex(note->contents.substr(note_header)) : "";
}

std::optional<ElfFile::Section> ElfFile::section(std::string_view name) const {
  for (const auto& header : or_empty(state_->elf.sections())) {
    if (std::string_view(or_empty(state_->elf.getSectionName(header))) != name) continue;
    const auto bytes = or_empty(state_->elf.getSectionContents(header));
    return Section{header.sh_addr, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
  }
  return std::nullopt;
}

bool ElfFile::mentions(std::string_view text) const {
  for (const char* name : {".dynstr", ".rodata"}) {
    const auto found = section(name);
    if (found &&
        memmem(found->contents.data(), found->contents.size(), text.data(), text.size()) != nullptr) {
      return true;
    }
  }
  return false;
}

std::uint64_t ElfFile::address_of(std::string_view name) const {
  const auto found = state_->find_symbol([&](const Elf::Elf_Sym& entry, const char* candidate) {
    return entry.getBinding() != llvm::ELF::STB_LOCAL && candidate[0] == name[0] && name == candidate;
  });
  return found ? found->address : 0;
}

bool ElfFile::overrides(std::string_view name) const {
  return state_
      ->find_symbol([&](const Elf::Elf_Sym& entry, const char* candidate) {
        return entry.getBinding() == llvm::ELF::STB_GLOBAL && name == candidate;
      })
      .has_value();
}

std::optional<ElfFile::Symbol> ElfFile::function_at(std::uint64_t address) const {
  return state_->find_symbol([&](const Elf::Elf_Sym& entry, const char*) {
    return entry.getType() == llvm::ELF::STT_FUNC && address - entry.st_value < entry.st_size;
  });
}

std::string ElfFile::debug_file() const {
  if (section(".debug_info")) return state_->path;
  const std::string id = build_id();
  std::vector<std::string> candidates;
  if (id.size() > 2)
    candidates.push_back(fmt::format("/usr/lib/debug/.build-id/{}/{}.debug", id.substr(0, 2), id.substr(2)));
  const std::string folder = fs::absolute(state_->path).parent_path();
  if (const auto link = section(".gnu_debuglink")) {
    const std::string_view name = link->contents.substr(0, link->contents.find('\0'));
    for (const std::string& home : {folder, folder + "/.debug", "/usr/lib/debug" + folder}) {
      candidates.push_back(fmt::format("{}/{}", home, name));
    }
  }
  if (!id.empty()) candidates.push_back(state_->path + ".debug");
  for (const std::string& candidate : candidates) {
    const auto debug = open(candidate);
    if (debug != nullptr && debug->build_id() == id && debug->section(".debug_info")) return candidate;
  }
  return state_->path;
}

}  // namespace fzt
