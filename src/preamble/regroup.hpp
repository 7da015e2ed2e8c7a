// Rearranges float arithmetic so that uniform operands meet each other first, which Vulkan allows
// unless an operation is NoContraction.
#pragma once

#include <utility>
#include <vector>

#include "preamble/twins.hpp"

namespace sinter::preamble {

/// What these edits make unused stays until dead code is next removed. Until then they can be taken
/// back, should the stage get no preamble.
class Regrouping {
 public:
  Regrouping(const Stage& stage, const Twins& twins);

  bool has_changed() const { return !replaced_.empty(); }
  void undo();

  /// Whether the result of `value` is made of floats that may round differently.
  bool may_change(ir::Value value) const;
  void change(ir::Value value, ir::Op op, ir::Values operands);

 private:
  const Stage* stage_;
  /// Once a driver has unrolled their loop, it finds the equal ones, but only as they are written.
  IdSet<ir::Value> counted_;
  std::vector<std::pair<ir::Value, ir::Inst>> replaced_;
};

// Its parts.
void multiply_matrices_first(ir::Module& module, const Twins& twins, Regrouping& edits);
void multiply_for_divisions(ir::Module& module, const Twins& twins, Regrouping& edits);
void collapse_affine_chains(ir::Module& module, const Twins& twins, Regrouping& edits);

}  // namespace sinter::preamble
