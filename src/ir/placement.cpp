#include "ir/placement.hpp"

#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"

namespace sinter::ir {
namespace {

bool is_global_or_local(Op op) {
  return op == Op::Variable || op == Op::UntypedVariableKHR || op == Op::Undef ||
         op == Op::PoisonKHR || is_ext_inst(op);
}

}  // namespace

std::optional<Section> section_of(Op op) {
  if (grammar::has(op, Trait::Declaration)) return Section::Globals;
  switch (op) {
    case Op::Capability:
    case Op::Extension:
    case Op::ExtInstImport:
    case Op::MemoryModel:
    case Op::SamplerImageAddressingModeNV:
    case Op::EntryPoint:
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return Section::Header;
    case Op::String:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::ModuleProcessed: return Section::Sources;
    case Op::Function: return Section::Functions;
    default: return is_global_or_local(op) ? std::optional(Section::Globals) : std::nullopt;
  }
}

bool may_stand_in_function(Op op) {
  switch (op) {
    case Op::Nop:
    case Op::Param:
    case Op::Replaced:
    case Op::Label:
    case Op::Phi:
    case Op::Branch:
    case Op::BranchConditional:
    case Op::SelectionMerge:
    case Op::LoopMerge:
    case Op::FunctionParameter:
    case Op::FunctionEnd:
    case Op::Line:
    case Op::NoLine:
    case Op::DecorationGroup:
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: return false;
    default: return (!section_of(op) && !is_annotation(op)) || is_global_or_local(op);
  }
}

}  // namespace sinter::ir
