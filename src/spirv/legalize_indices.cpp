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
  const auto legalize = [&](Value value, const Inst& inst) {
    for (uint32_t i = first_index_of(inst.op); i != 0 && i < inst.operand_count; ++i) {
      const TypeFacts type = facts_of(module, inst.operand(i));
      const uint64_t bits = known_index(module, inst.operand(i)).value_or(0);
      if (bits == 0 || !type.is_signed || sign_extend(bits, type.width) >= 0) continue;
      module.set_operand(value, i, make_scalar(module, int_type(module, type.width, false), bits));
    }
  };
  walk(module, legalize);
}

}  // namespace sinter::spirv
