// The little that Sinter needs to know of extended instruction sets that have no ops of their own.
// Their instructions stay ExtInst: operands are the set and then the arguments, and the literal is
// the instruction's number.
#pragma once

#include <optional>
#include <string_view>

#include "ir/module.hpp"

namespace sinter::ir {

enum class ExtSet : uint32_t {
  /// A set whose operands are known to be ids, and nothing more.
  Opaque,
  NonSemantic,
  /// NonSemantic.Shader.DebugInfo.100
  DebugInfo,
  /// DebugInfo and OpenCL.DebugInfo.100, which no Vulkan driver takes. The reader drops them.
  LegacyDebugInfo,
  Glsl,
  OpenCl,
  Unknown,
};

ExtSet classify_set(std::string_view name);

/// Whether its instructions are ops of their own. The writer imports such a set if it is used.
inline bool has_own_ops(ExtSet set) { return set == ExtSet::Glsl || set == ExtSet::OpenCl; }

/// The instructions of NonSemantic.Shader.DebugInfo.100 that Sinter treats specially.
enum class DebugOp : uint32_t {
  DebugInfoNone = 0,
  DebugScope = 23,
  DebugNoScope = 24,
  DebugInlinedAt = 25,
  DebugDeclare = 28,
  DebugValue = 29,
  DebugFunctionDefinition = 101,
  DebugLine = 103,
  DebugNoLine = 104,
};

/// These hang in front of an instruction.
inline bool is_record(DebugOp op) {
  return op == DebugOp::DebugDeclare || op == DebugOp::DebugValue ||
         op == DebugOp::DebugFunctionDefinition;
}

/// These set a part of a Location.
inline bool is_location(DebugOp op) {
  return op == DebugOp::DebugLine || op == DebugOp::DebugNoLine || op == DebugOp::DebugScope ||
         op == DebugOp::DebugNoScope;
}

/// Positions among the operands, which start with the set.
namespace debug_operand {
/// What a Declare, Value or FunctionDefinition describes.
inline constexpr size_t kSubject = 2;
inline constexpr size_t kScopeScope = 1, kScopeInlinedAt = 2;
inline constexpr size_t kLineStart = 2;
inline constexpr size_t kInlinedAtLine = 1, kInlinedAtScope = 2, kInlinedAtOuter = 3;
}  // namespace debug_operand

inline bool is_ext_inst(Op op) { return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR; }

/// An import keeps its ExtSet in `link`.
inline ExtSet set_of(const Inst& import) { return ExtSet{import.link}; }

inline std::optional<DebugOp> debug_op(const Module& module, const InstSpec& spec) {
  if (!is_ext_inst(spec.op) || set_of(module[spec.operands[0]]) != ExtSet::DebugInfo) {
    return std::nullopt;
  }
  return DebugOp{spec.literals[0]};
}

}  // namespace sinter::ir
