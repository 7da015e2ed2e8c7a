// A resource is what SPIR-V will not have copied: an image, a sampler, an acceleration structure,
// or a logical pointer, which is how a structured buffer is passed around.
#pragma once

#include <vector>

#include "analysis/memory.hpp"
#include "ir/module.hpp"
#include "stage/variables.hpp"

namespace sinter::hlsl {

class Resources {
 public:
  explicit Resources(const ir::Module& module);

  /// Whether `type` is a resource, or an aggregate with one inside.
  bool are_in(ir::Value type) const;
  /// Whether `type` points to Function or Private memory that holds a resource.
  bool is_pointer_to_copy(ir::Value type) const;
  /// Whether a call may take `argument`. A pointer must be to a whole variable, and not a buffer.
  bool may_pass(ir::Value argument) const;

 private:
  const ir::Module& module_;
  const bool selects_workgroup_pointers_;
  IdSet<ir::Value> aggregates_;
};

/// For as long as it lives, the facts of the types that hold resources say `is_data`.
class ResourcesAsData {
 public:
  ResourcesAsData(ir::Module& module, const Resources& resources);
  ResourcesAsData(const ResourcesAsData&) = delete;
  ResourcesAsData& operator=(const ResourcesAsData&) = delete;
  ~ResourcesAsData();

 private:
  void set_is_data(bool is_data);

  ir::Module& module_;
  std::vector<ir::Value> types_;
};

/// Of a resource. A null one is no more usable.
inline bool is_undefined(const ir::Inst& resource) {
  return resource.op == ir::Op::Undef || resource.has(ir::Trait::Constant);
}

/// Whether `type` is a struct that ends in an array of unknown length.
inline bool is_unsized(const ir::Module& module, ir::Value type) {
  const ir::Inst& inst = module[type];
  return inst.op == ir::Op::TypeStruct && inst.operand_count != 0 &&
         module[inst.operands().back()].op == ir::Op::TypeRuntimeArray;
}

using analysis::is_unshared;

/// Whether the first operand must point to a binding or an input, and not to a copy of it.
inline bool needs_original(ir::Op op) {
  return op == ir::Op::ImageTexelPointer || stage::is_interpolation(op);
}

}  // namespace sinter::hlsl
