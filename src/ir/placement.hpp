// Where in a module each kind of instruction may stand.
#pragma once

#include <optional>

#include "ir/module.hpp"

namespace sinter::ir {

/// The section for an op that stands outside functions; nothing for one that cannot.
std::optional<Section> section_of(Op op);

/// False for declarations, annotations, and the SPIR-V instructions that regions stand in for.
bool may_stand_in_function(Op op);

/// A shader's pointer to a buffer, by address.
inline bool is_physical_pointer(const Inst& type) {
  return (type.op == Op::TypePointer || type.op == Op::TypeUntypedPointerKHR) &&
         type.storage_class() == grammar::StorageClass::PhysicalStorageBuffer;
}

}  // namespace sinter::ir
