#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace fzt {

/// What LLVM's symbolizer does not tell about a function.
struct FunctionFacts {
  /// With its namespaces and classes, which gcc leaves out of the name of an internal function.
  std::string qualified_name;
  bool like_helper = false;
};

/// Reads functions' declarations from a file's debug information.
class Declarations {
 public:
  explicit Declarations(const std::string& path);

  /// For the function at `address` and each that it is inlined into; empty without debug information.
  std::vector<FunctionFacts> at(std::uint64_t address);

 private:
  llvm::object::OwningBinary<llvm::object::ObjectFile> binary_;
  std::unique_ptr<llvm::DWARFContext> context_;
};

}  // namespace fzt
