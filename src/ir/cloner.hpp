// Copies code within a module, for inlining and unrolling.
#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// A value or region that has no mapping stands for itself in the copy. Mappings last until they
/// are made again, so one Cloner serves any number of copies.
class Cloner {
 public:
  explicit Cloner(Module& module) : module_(module) {}

  void map(Value original, Value copy) { values_[original] = copy; }
  void map(RegionId original, RegionId copy) { regions_[original] = copy; }
  Value mapped(Value original) const {
    const Value resolved = module_.resolve(original);
    const Value copy = values_.get(resolved);
    return copy ? copy : resolved;
  }

  /// Appends copies of the instructions of `source` to `target`, stopping short of `end`.
  void clone(RegionId source, RegionId target, Value end = {}) {
    clone_before(source, target, {}, end);
  }
  /// The same, in front of `before`.
  void clone_before(RegionId source, RegionId target, Value before, Value end);

 private:
  Value copy_of(Value value);
  void clone_records(Value original, Value copy);
  void clone_regions(const Inst& original, Value copy);

  Module& module_;
  IdMap<Value, Value> values_;
  IdMap<RegionId, RegionId> regions_;
};

}  // namespace sinter::ir
