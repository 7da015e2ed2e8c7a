#include "spirv/legalize_indices.hpp"

#include "ir/constants.hpp"
#include "ir/walk.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

/// The operand at which the indices start, or 0 if there are none. An element may be negative.
uint32_t first_index_of(Op op) {
  switch (op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return 1;
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain:
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR: return 2;
    case Op::UntypedPtrAccessChainKHR:
    case Op::UntypedInBoundsPtrAccessChainKHR: return 3;
    default: return 0;
  }
}

}  // namespace

void legalize_indices(Module& module) {
  const auto is_below_zero = [&](Value value) {
    const TypeFacts type = facts_of(module, value);
    return type.is_signed && is_negative(type, known_index(module, value).value_or(0));
  };
  bool has_any = false;
  for (const Value value : module.insts(Section::Globals)) has_any |= is_below_zero(value);
  if (!has_any) return;
  const auto legalize = [&](Value value, const Inst& inst) {
    for (uint32_t i = first_index_of(inst.op); i != 0 && i < inst.operand_count; ++i) {
      const Value index = inst.operand(i);
      if (!is_below_zero(index)) continue;
      const Value type = int_type(module, facts_of(module, index).width, /*is_signed=*/false);
      module.set_operand(value, i,
                         make_scalar(module, type, known_index(module, index).value_or(0)));
    }
  };
  walk(module, legalize);
}

}  // namespace sinter::spirv
