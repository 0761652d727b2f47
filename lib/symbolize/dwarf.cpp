#include <llvm/Config/llvm-config.h>
#include <re2/re2.h>

#include "fzt/symbolize/dwarf_internal.h"

namespace fzt {
namespace {

namespace dw = llvm::dwarf;

/// Follows inlined and out-of-line copies back to the declaration, which is inside its scopes.
llvm::DWARFDie declaration_of(llvm::DWARFDie die) {
  for (const auto link : {dw::DW_AT_abstract_origin, dw::DW_AT_abstract_origin, dw::DW_AT_specification}) {
    if (const llvm::DWARFDie linked = die.getAttributeValueAsReferencedDie(link)) die = linked;
  }
  return die;
}

std::string qualified_name_of(const llvm::DWARFDie& function) {
  constexpr int deepest = 64;
  std::string name;
  llvm::DWARFDie die = function;
  for (int depth = 0; die && die.getTag() != dw::DW_TAG_compile_unit && depth < deepest; ++depth) {
    die = declaration_of(die);
    const char* part = die.getShortName();
    const bool is_class = die.getTag() == dw::DW_TAG_class_type || die.getTag() == dw::DW_TAG_structure_type;
    if (part == nullptr && is_class && name.starts_with("operator()")) part = "{lambda}";
    if (part != nullptr) name.insert(0, name.empty() ? part : std::string(part) + "::");
    die = die.getParent();
  }
  return name;
}

bool has_message_parameter(const llvm::DWARFDie& function) {
  static const RE2 message(
      R"((?i)_*(?:msg|message|fmt|format|why|what|reason|cond|condition|expr|expression|ok|complaint)_*)");
  for (const llvm::DWARFDie& child : function.children()) {
    const char* name = child.getTag() == dw::DW_TAG_formal_parameter ? child.getShortName() : nullptr;
    if (name == nullptr || !RE2::FullMatch(name, message)) continue;
    // A parser's `const Message& message` is its input, not a complaint.
    llvm::DWARFDie type = declaration_of(child);
    for (int depth = 0; depth < 8; ++depth) {
      const llvm::DWARFDie inner = type.getAttributeValueAsReferencedDie(dw::DW_AT_type);
      if (inner) type = inner;
    }
    static const RE2 text_or_truth(R"(char|bool|_Bool|int|&str|basic_string.*)");
    if (type.getShortName() != nullptr && RE2::FullMatch(type.getShortName(), text_or_truth)) return true;
  }
  return false;
}

/// A function that never returns, or has nothing to decide on, fails on its caller's behalf too.
bool is_declared_like_helper(const llvm::DWARFDie& function) {
  const auto is_parameter = [](const llvm::DWARFDie& child) {
    return child.getTag() == dw::DW_TAG_formal_parameter;
  };
  const bool fully_described = function.findRecursively(dw::DW_AT_decl_line).operator bool();
  return has_message_parameter(function) || function.findRecursively(dw::DW_AT_noreturn) ||
         (fully_described && std::none_of(function.begin(), function.end(), is_parameter));
}

}  // namespace

Declarations::Declarations(const std::string& path) {
  auto binary = llvm::object::ObjectFile::createObjectFile(path);
  if (!binary) {
    llvm::consumeError(binary.takeError());
    return;
  }
  binary_ = std::move(*binary);
  context_ =
      llvm::DWARFContext::create(*binary_.getBinary(), llvm::DWARFContext::ProcessDebugRelocations::Process,
                                 nullptr, "", llvm::consumeError, llvm::consumeError);
}

std::vector<FunctionFacts> Declarations::at(std::uint64_t address) {
  llvm::SmallVector<llvm::DWARFDie, 4> chain;
#if LLVM_VERSION_MAJOR >= 17
  auto* unit = context_ ? context_->getCompileUnitForCodeAddress(address) : nullptr;
#else
  auto* unit = context_ ? context_->getCompileUnitForAddress(address) : nullptr;
#endif
  if (unit != nullptr) unit->getInlinedChainForAddress(address, chain);
  std::vector<FunctionFacts> facts;
  for (const llvm::DWARFDie& function : chain) {
    const llvm::DWARFDie origin = function.getAttributeValueAsReferencedDie(dw::DW_AT_abstract_origin);
    facts.push_back({qualified_name_of(function), is_declared_like_helper(origin ? origin : function)});
  }
  return facts;
}

}  // namespace fzt
