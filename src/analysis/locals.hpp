// How a function uses its local variables: which are only loaded and stored, and where.
//
// Positions count instructions in program order, so a construct is an interval of them.
#pragma once

#include <cstdint>
#include <span>

#include "ir/module.hpp"
#include "support/small_vector.hpp"

namespace sinter::analysis {

class Locals {
 public:
  struct Variable {
    ir::Value value;
    /// Whether anything but a plain load or store, along a constant path, uses its address. The
    /// last step of a path may be a dynamic lane. Also set where promoting would not pay.
    bool escapes = false;
    /// Where its contents begin to matter: its declaration or, if every other access is in the
    /// scope of a store to all of it, that store.
    uint32_t start = 0;
    /// A store to part of it reads it too.
    uint32_t last_read = 0;

    // The state of the walk.
    ir::Value first_access;
    uint32_t first_position = 0;
    /// The innermost region that holds every access.
    ir::RegionId home;
    /// The depths of its declaration, of `home`, and of its deepest store.
    uint32_t depth = 0;
    uint32_t home_depth = 0;
    uint32_t store_depth = 0;
  };

  /// For a merge: its whole construct. For a case: `start` and `jump_count`.
  struct Extent {
    uint32_t start = 0;
    uint32_t end = 0;
    uint32_t first_store = 0;
    uint32_t end_store = 0;
    uint32_t jump_count = 0;
  };

  explicit Locals(const ir::Module& module)
      : module_(module),
        index_of_(module.value_count()),
        extents_(module.region_count()),
        open_(module.region_count()) {}

  /// Forgets the function before.
  void analyze(ir::RegionId body);

  /// Variable 0 stands for none, and escapes.
  std::span<const Variable> variables() const { return variables_; }
  /// The variables from 1 to this are pointer parameters. One that does not escape is never
  /// written.
  uint32_t param_count() const { return param_count_; }
  /// The variable that `pointer` leads into.
  uint32_t index_of(ir::Value pointer) const { return index_of_.get(pointer); }
  Extent extent(ir::RegionId label) const { return extents_.get(label); }
  /// The variable of each store within a construct.
  std::span<const uint32_t> stores(const Extent& extent) const {
    return std::span(stores_).subspan(extent.first_store, extent.end_store - extent.first_store);
  }

 private:
  void visit(ir::RegionId region);
  void visit_construct(const ir::Inst& construct);
  void pin_if_too_many(const Extent& extent);
  void pin_if_too_deep(uint32_t size);
  bool declare_params(ir::RegionId body);
  void settle_params(bool knows_all);
  bool declare(ir::Value value, const ir::Inst& inst);
  bool is_simple_access(const ir::Inst& inst) const;
  void note_uses(ir::Value value, const ir::Inst& inst);
  bool is_followable(const ir::Inst& chain) const;
  void note_access(uint32_t index, ir::Value value, const ir::Inst& inst);

  const ir::Module& module_;
  SmallVector<Variable, 1024> variables_;
  IdMap<ir::Value, uint32_t> index_of_;
  IdMap<ir::RegionId, Extent> extents_;
  IdSet<ir::RegionId> open_;
  SmallVector<uint32_t> stores_;
  uint32_t param_count_ = 0;
  uint32_t position_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace sinter::analysis
