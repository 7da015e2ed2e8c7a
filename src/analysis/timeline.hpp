// A function's code in program order, to ask what has run by some point and what may run between
// two. Positions count instructions, so a construct is an interval of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.hpp"

namespace sinter::analysis {

class Timeline {
 public:
  explicit Timeline(const ir::Module& module) : module_(module) {}

  /// Turns to another function, and keeps the tables, which are as long as the module.
  void survey(ir::RegionId body);

  /// 0 for what is not code.
  uint32_t position(ir::Value value) const { return positions_.get(value); }
  /// Puts the code made since the module had `count` values where `model` is.
  void adopt(uint32_t count, ir::Value model);

  bool is_within(ir::Value value, ir::Value construct) const {
    return position(construct) < position(value) && position(value) <= end_of(construct);
  }
  /// Whether every way to `later` goes through `first` and leaves it at its end.
  bool has_finished(ir::Value first, ir::Value later) const {
    return end_of(first) < position(later) &&
           position(later) <= regions_.get(module_[first].parent).end;
  }
  /// The outermost loop around `value` that starts after `start`, or null.
  ir::Value loop_since(uint32_t start, ir::Value value) const;
  /// The last position that may run on the way from `start` to `value`: what stands late in a loop
  /// runs before the next iteration.
  uint32_t reach(uint32_t start, ir::Value value) const;
  /// The instructions with effects that stand after `start`, and no later than `end`.
  std::span<const ir::Value> effects(uint32_t start, uint32_t end) const;

  uint32_t jumps_to(ir::RegionId label) const { return regions_.get(label).jumps; }
  /// Of the most deeply nested region.
  uint32_t depth() const { return depth_; }

 private:
  struct Extent {
    /// For a merge, that of its construct.
    uint32_t end = 0;
    uint32_t jumps = 0;
  };

  void visit(ir::RegionId region, uint32_t depth);
  uint32_t end_of(ir::Value value) const {
    const ir::Inst& inst = module_[value];
    return inst.is_construct() ? regions_.get(inst.merge()).end : position(value);
  }

  const ir::Module& module_;
  IdMap<ir::Value, uint32_t> positions_;
  IdMap<ir::RegionId, Extent> regions_;
  std::vector<ir::Value> effects_;
  uint32_t count_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace sinter::analysis
