// Which descriptor each pointer and each loaded handle stands for, so that a use can be given
// another in its place.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.hpp"

namespace sinter::descriptors {

struct Path {
  ir::Value variable;
  /// Those of an extract are constants too.
  std::vector<ir::Value> indices;
  /// NonUniform, if any step on the way has it.
  ir::Flags flags;
};

/// A step is an access chain, a copy, an extract or a load of a handle, that starts from one of the
/// variables or from an earlier step.
class Paths {
 public:
  /// First inlines the functions that take or return a descriptor. One of those may serve several
  /// bindings, which need not all change alike.
  Paths(ir::Module& module, ir::Values variables);

  /// Null unless `value` is a step or one of the variables. It may have been replaced since.
  const Path* find(ir::Value value) const {
    return numbers_.get(value) != 0 ? &paths_[numbers_.get(value) - 1] : nullptr;
  }
  /// In program order.
  const std::vector<ir::Value>& steps() const { return steps_; }

 private:
  void add(ir::Value value, Path path);

  std::vector<Path> paths_;
  /// One more than the index.
  IdMap<ir::Value, uint32_t> numbers_;
  std::vector<ir::Value> steps_;
};

/// Resolves every use, and removes those of `steps` that are left without any. Returns how many
/// each value then has.
IdMap<ir::Value, uint32_t> remove_unused(ir::Module& module, ir::Values steps);

}  // namespace sinter::descriptors
