// What the stores to a local put in it, as pieces that were each loaded from one address:
//
//     %s = load buffer[b + 2];  store v[1], {%s.x, 5}
//       =>   v[1].0 is buffer[b + 2].x;  v[1].1 is no copy
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.hpp"
#include "opt/copies/arrays.hpp"

namespace sinter::opt {

/// `base + offset`, which wraps. A constant has no base.
struct Subscript {
  ir::Value base;
  uint32_t offset = 0;
};
using Subscripts = std::vector<Subscript>;

/// Each has a base or an offset, but not both.
Subscripts subscripts_of(const ir::Module& module, ir::Values indices);

struct Piece {
  ir::Value store;
  /// Where in the local it goes, as by `subscripts_of`.
  Subscripts place;
  /// Null if it is no copy.
  ir::Value load;
  /// The address that it came from.
  ir::Value root;
  Subscripts source;
};

/// Keeps the work linear in the size of the module, however often its values are shared.
class Allowance {
 public:
  explicit Allowance(uint64_t steps) : steps_(steps) {}

  bool spend(uint64_t steps = 1) {
    steps_ = steps_ > steps ? steps_ - steps : 0;
    return steps_ != 0;
  }

 private:
  uint64_t steps_;
};

/// In the order of writing, and without those that are undefined. Empty unless all are copies from
/// the first copy on.
std::vector<Piece> pieces_of(const ir::Module& module, const LocalArray& array,
                             Allowance& allowance);

}  // namespace sinter::opt
