// The types that an access chain goes through.
#pragma once

#include <cstdint>

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace sinter::transform {

/// Calls `visit(position, whole, member)` for each operand of `chain` that picks a part of a type,
/// `whole`. `member` counts only if that is a struct. `visit` may replace the operand.
///
/// The chain is an access chain, typed or not, or a typed one that starts with pointer arithmetic.
template <class Visit>
void for_each_index(const ir::Module& module, const ir::Inst& chain, Visit visit) {
  const bool is_untyped = module[chain.operand(0)].has(ir::Trait::Type);
  ir::Value whole = is_untyped ? chain.operand(0) : pointee_of(module, chain.pointer());
  for (uint32_t i = chain.is_access_chain() ? 1 : 2; i < chain.operand_count; ++i) {
    const uint64_t member = known_index(module, chain.operand(i)).value_or(0);
    visit(i, whole, member);
    whole = member_type(module, whole, member);
  }
}

}  // namespace sinter::transform
