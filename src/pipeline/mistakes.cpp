#include "pipeline/mistakes.hpp"

#include <utility>

#include "analysis/memory.hpp"
#include "grammar/layout.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"

namespace sinter::pipeline {
namespace {

using namespace ir;

/// For grammar::walk_layout: takes each operand away, and fails if one is missing.
struct OperandCounter {
  bool has_more(grammar::OperandKind kind) const {
    return kind == grammar::OperandKind::Id ? ids != 0 : !literals.empty();
  }
  void id() {
    if (ids-- == 0) mistake(grammar::name(op), " needs more operands");
  }
  uint32_t word(grammar::OperandKind /*kind*/ = {}) {
    if (literals.empty()) mistake(grammar::name(op), " needs more literals");
    return std::exchange(literals, literals.subspan(1)).front();
  }
  void string() {
    while (!ends_string(word())) continue;
  }
  void number() {
    word();
    literals = {};
  }

  Op op;
  size_t ids;
  std::span<const uint32_t> literals;
};

}  // namespace

void check_layout(const InstSpec& spec) {
  OperandCounter counter{spec.op, spec.operands.size(), spec.literals};
  grammar::walk_layout(grammar::layout_of(spec.op), counter);
  if (counter.ids != 0 || !counter.literals.empty()) {
    mistake(grammar::name(spec.op), " has too many operands or literals");
  }
}

Op op_of(const SinterInstruction& instruction) {
  const std::optional<Op> op = instruction.glsl_opcode != 0
                                   ? grammar::glsl_op(instruction.glsl_opcode)
                                   : grammar::core_op(instruction.opcode);
  if (!op) mistake("there is no such opcode");
  const bool is_plain_global =
      grammar::has(*op, {Trait::Type, Trait::Constant}) && grammar::has(*op, Trait::HasResult);
  const bool is_plain_code = may_stand_in_function(*op) && *op != Op::Switch &&
                             *op != Op::Variable && *op != Op::FunctionCall;
  if (!is_plain_global && !is_plain_code) mistake(grammar::name(*op), " cannot be built");
  return *op;
}

void check_sense(const ir::Module& module, const InstSpec& spec) {
  if (spec.op == Op::TypeInt || spec.op == Op::TypeFloat) {
    const uint32_t width = spec.literals[0];
    const bool is_float = spec.op == Op::TypeFloat;
    const bool is_allowed =
        width == 32 || (width == 8 && !is_float && module.features.has(Feature::Int8)) ||
        (width == 16 && module.features.has(is_float ? Feature::Float16 : Feature::Int16)) ||
        (width == 64 && module.features.has(is_float ? Feature::Float64 : Feature::Int64));
    if (!is_allowed && !module.find_global(spec))
      mistake("no capability that is declared allows a number of ", width, " bits");
  }
  if (grammar::has(spec.op, Trait::Type)) return;
  for (const Value operand : spec.operands) {
    if (module[operand].has(Trait::Type))
      mistake("an operand of ", grammar::name(spec.op), " is a type");
  }
  if (spec.op != Op::Store) return;
  using enum grammar::StorageClass;
  const grammar::StorageClass storage = analysis::storage_of(module, spec.operands[0]);
  if (storage == Input || storage == PushConstant || storage == UniformConstant)
    mistake("a store is to memory that is read-only");
}

}  // namespace sinter::pipeline
