// The jumps to each label, as a pass meets them on its walk.
#pragma once

#include "ir/module.hpp"
#include "support/id_lists.hpp"

namespace sinter::ir {

class Edges : public IdLists<RegionId, Value> {
 public:
  explicit Edges(const Module& module) : IdLists(module.region_count()), module_(module) {}

  void add(Value jump) { IdLists::add(module_[jump].target(), jump); }
  void forget_removed(RegionId label) {
    const Range before = to(label);
    clear(label);
    for (const Value jump : before) {
      if (module_[jump].parent) add(jump);
    }
  }

  /// Null unless there is exactly one.
  Value sole(RegionId label) const { return count(label) == 1 ? *to(label) : Value(); }

  /// Drops the parameters of `label` for which `keep(param)` is false, and their arguments.
  template <class Keep>
  void filter_params(Module& module, RegionId label, Keep keep) const {
    const Values params = module[label].params;
    for (const Value jump : to(label)) {
      module.filter_operands(jump, [&](uint32_t i) { return keep(params[i]); });
    }
    module.filter_params(label, keep);
  }

 private:
  const Module& module_;
};

}  // namespace sinter::ir
