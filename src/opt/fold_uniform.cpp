// A driver pays for NonUniform with a loop over the distinct descriptors, and for a subgroup
// operation with an exchange between lanes. Neither is needed for a value that is the same in all.

#include "opt/fold_uniform.hpp"

#include <algorithm>
#include <array>

#include "analysis/uniformity.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Of a uniform value, these give the value back. Their operands are a scope and then the value.
constexpr std::array kExchanges = {Op::GroupNonUniformAll, Op::GroupNonUniformAny,
                                   Op::GroupNonUniformBroadcast, Op::GroupNonUniformBroadcastFirst,
                                   Op::GroupNonUniformShuffle};

}  // namespace

void fold_uniform(Module& module) {
  const auto is_present = [&](Op op) { return module.may_have(op); };
  if (!module.features.has(Feature::NonUniform) && std::ranges::none_of(kExchanges, is_present))
    return;
  const analysis::Uniformity uniform(module);
  const auto fold = [&](Value value, const Inst& inst) {
    if (inst.flags.has(Flag::NonUniform) && uniform.holds(value)) {
      module.edit(value).flags = inst.flags.without(Flag::NonUniform);
    }
    if (std::ranges::count(kExchanges, inst.op) == 0) return;
    const Value exchanged = inst.operand(1);
    if (uniform.holds(exchanged) && module[exchanged].type == inst.type)
      module.replace(value, exchanged);
  };
  ir::rewrite(module, fold);
}

}  // namespace sinter::opt
