#pragma once

#include <vector>

#include "eval/defaults.hpp"
#include "ir/module.hpp"
#include "sinter/reflection.hpp"

namespace sinter::reflecting {

/// Describes each type once, when it is first asked for.
class TypeTable {
 public:
  TypeTable(const ir::Module& module, const eval::Defaults& defaults)
      : module_(module), defaults_(defaults) {}

  reflection::TypeIndex index_of(ir::Value type);
  /// Good until the next `index_of`.
  const reflection::Type& operator[](reflection::TypeIndex index) const { return types_[index]; }
  std::vector<reflection::Type> release() && { return std::move(types_); }

 private:
  reflection::Type describe(ir::Value type);
  std::vector<reflection::Member> describe_members(ir::Value type);

  const ir::Module& module_;
  const eval::Defaults& defaults_;
  std::vector<reflection::Type> types_;
  IdMap<ir::Value, std::optional<reflection::TypeIndex>> indices_;
};

reflection::Slot slot_of(const ir::Module& module, ir::Value variable);

}  // namespace sinter::reflecting
