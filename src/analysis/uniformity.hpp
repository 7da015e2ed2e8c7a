#pragma once

#include <functional>

#include "analysis/lanes.hpp"
#include "ir/module.hpp"

namespace sinter::analysis {

/// The lanes that are the same in all the invocations of some group that compute them: constants,
/// what the group reads from memory that never changes, and what is made from those alone, even
/// through a branch on them.
class Uniformity {
 public:
  /// For the invocations of a draw or a dispatch.
  explicit Uniformity(const ir::Module& module);
  /// For a group that sees the same in each global variable for which `is_shared` holds.
  Uniformity(const ir::Module& module, const std::function<bool(ir::Value)>& is_shared);

  bool holds(ir::Value value, LaneMask lanes = kAllLanes) const {
    return (lanes_.get(value) & lanes) == lanes;
  }
  /// For a value that has been added since.
  void assume(ir::Value value) { lanes_[value] = kAllLanes; }

 private:
  /// All bits are set for a value that is wholly uniform, and none for a scalar that is not.
  IdMap<ir::Value, LaneMask> lanes_;
};

/// Whether `inst` reaches a descriptor or a push constant by an index that the invocations running
/// it may have to agree on. The two arms of an If can each agree without agreeing with each other.
bool may_need_agreement(const ir::Module& module, const ir::Inst& inst);

}  // namespace sinter::analysis
