#pragma once

#include "ir/module.hpp"

namespace sinter::analysis {

/// The values that are the same in every invocation of a draw or dispatch that computes them:
/// constants, uniform data, and what is made from those alone, even through a branch on them.
IdSet<ir::Value> find_uniform_values(const ir::Module& module);

/// Whether `inst` reaches a descriptor or a push constant by an index that the invocations running
/// it may have to agree on. The two arms of an If can each agree without agreeing with each other.
bool may_need_agreement(const ir::Module& module, const ir::Inst& inst);

}  // namespace sinter::analysis
