#include "fzt/symbolize/symbolizer.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Demangle/Demangle.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "fzt/base/file.h"
#include "fzt/base/text.h"
#include "fzt/report/names.h"
#include "fzt/symbolize/dwarf_internal.h"
#include "fzt/symbolize/elf.h"

namespace fzt {
namespace {

struct Module {
  /// Null if the file was not found.
  std::unique_ptr<ElfFile> elf;
  /// Empty for the C library and its like: their frames are never a bug's place, and their debug
  /// information would cost more to load than a whole triage.
  std::string debug_file;
  std::unique_ptr<Declarations> declarations;
  std::unordered_map<std::uint64_t, Stack> frames;
};

llvm::symbolize::LLVMSymbolizer::Options mangled_names() {
  llvm::symbolize::LLVMSymbolizer::Options options;
  options.Demangle = false;
  return options;
}

std::string known(const std::string& text) { return text == llvm::DILineInfo::BadString ? "" : text; }

}  // namespace

struct Symbolizer::State {
  std::vector<std::string> folders;
  std::mutex mutex;
  llvm::symbolize::LLVMSymbolizer llvm{mangled_names()};
  std::map<std::pair<std::string, std::string>, Module> modules;

  Module& module_of(const Frame& frame) {
    const auto [entry, fresh] = modules.try_emplace({frame.module, frame.build_id});
    Module& module = entry->second;
    for (std::size_t i = 0; fresh && module.elf == nullptr && i <= folders.size(); ++i) {
      module.elf =
          ElfFile::open(i == 0 ? frame.module : folders[i - 1] + '/' + std::string(base_name(frame.module)));
      if (module.elf != nullptr && !frame.build_id.empty() && module.elf->build_id() != frame.build_id)
        module.elf = nullptr;
      if (module.elf != nullptr && !is_runtime_module(frame.module))
        module.debug_file = module.elf->debug_file();
    }
    return module;
  }

  Stack from_debug_information(Module& module, const Frame& address) {
    auto lines = llvm.symbolizeInlinedCode(module.debug_file,
                                           {address.offset, llvm::object::SectionedAddress::UndefSection});
    if (!lines) llvm::consumeError(lines.takeError());
    if (!lines || lines->getNumberOfFrames() == 0) return {};
    // Without a line table, the file's name comes from the symbol table and has no folder.
    const llvm::DILineInfo& innermost = lines->getFrame(0);
    if (innermost.Line == 0 && innermost.StartLine == 0) return {};
    if (module.declarations == nullptr)
      module.declarations = std::make_unique<Declarations>(module.debug_file);
    const std::vector<FunctionFacts> facts = module.declarations->at(address.offset);

    Stack stack(lines->getNumberOfFrames(), address);
    for (std::size_t i = 0; i < stack.size(); ++i) {
      const llvm::DILineInfo& line = lines->getFrame(i);
      const std::string linked = known(line.FunctionName);
      const bool mangled = linked.starts_with("_Z") || linked.starts_with("_R");
      const bool declared = i < facts.size() && !facts[i].qualified_name.empty();
      const std::string file = known(line.Line != 0 ? line.FileName : line.StartFileName);
      stack[i].function =
          plain_function_name(declared && !mangled ? facts[i].qualified_name : llvm::demangle(linked));
      if (file.ends_with(".go") || linked.starts_with("runtime.")) stack[i].function = plain_go_name(linked);
      stack[i].file = fs::path(file).lexically_normal();
      stack[i].line = line.Line;
      stack[i].function_line = line.StartLine;
      stack[i].like_helper = declared && facts[i].like_helper;
    }
    return stack;
  }

  Stack resolve(Module& module, Frame frame) {
    if (module.elf == nullptr) return {frame};
    if (!module.debug_file.empty()) {
      if (Stack stack = from_debug_information(module, frame); !stack.empty()) return stack;
    }
    auto symbol = module.elf->function_at(frame.offset);
    const auto debug = symbol || module.debug_file.empty() ? nullptr : ElfFile::open(module.debug_file);
    if (debug != nullptr) symbol = debug->function_at(frame.offset);
    if (symbol) {
      frame.function = plain_function_name(llvm::demangle(std::string(symbol->name)));
      frame.function_offset = frame.offset - symbol->address;
    }
    return {frame};
  }
};

Symbolizer::Symbolizer(std::vector<std::string> folders) : state_(std::make_unique<State>()) {
  state_->folders = std::move(folders);
}
Symbolizer::~Symbolizer() = default;

Stack Symbolizer::symbolize(const Stack& stack) {
  const std::lock_guard lock(state_->mutex);
  Stack named;
  named.reserve(stack.size());
  for (const Frame& frame : stack) {
    if (frame.module.empty() || !frame.file.empty()) {
      named.push_back(frame);
      continue;
    }
    Module& module = state_->module_of(frame);
    Stack& frames = module.frames[frame.offset];
    if (frames.empty()) frames = state_->resolve(module, frame);
    named.insert(named.end(), frames.begin(), frames.end());
  }
  return named;
}

}  // namespace fzt
