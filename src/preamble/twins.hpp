// For each lane of a stage's values, the scalar of the draft that equals it.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "preamble/addresses.hpp"
#include "preamble/lanes.hpp"

namespace sinter::preamble {

class Twins {
 public:
  /// Null if the lane may differ between invocations, or cannot be computed ahead.
  ir::Value get(ir::Value value, uint32_t lane) const {
    const std::span<const ir::Value> all = of(value);
    return all.empty() ? ir::Value() : all[lane];
  }
  ir::Value get(analysis::Lane lane) const { return get(lane.value, lane.index); }
  /// Empty if no lane has one. `set` moves them.
  std::span<const ir::Value> of(ir::Value value) const {
    const Range range = ranges_.get(value);
    return std::span(pool_).subspan(range.first, range.count);
  }
  bool is_whole(ir::Value value) const {
    return !of(value).empty() && std::ranges::count(of(value), ir::Value()) == 0;
  }
  bool are_whole(ir::Values values) const {
    return std::ranges::all_of(values, [&](ir::Value value) { return is_whole(value); });
  }

  void set(ir::Value value, const Lanes& lanes) {
    if (std::ranges::count(lanes, ir::Value()) == lanes.size()) return;
    ranges_[value] = {static_cast<uint32_t>(pool_.size()), lanes.size()};
    pool_.insert(pool_.end(), lanes.begin(), lanes.end());
  }
  void forget(ir::Value value) { ranges_[value] = {}; }

 private:
  struct Range {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  IdMap<ir::Value, Range> ranges_;
  std::vector<ir::Value> pool_;
};

/// When a point in a stage's code is reached.
struct Path {
  /// A boolean of the draft. Without it, no invocation gets there.
  ir::Value condition;
  /// 0 if with it every invocation does. Otherwise it names the last place where they may part.
  uint32_t divergence = 0;
};

/// How many bytes of each buffer some stage reads whatever its data. So many must be bound.
using Extents = std::map<Resource, uint64_t>;

}  // namespace sinter::preamble
