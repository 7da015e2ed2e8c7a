// Whether two pointers can reach the same memory, by Vulkan's rules and by what programs do:
// buffers are taken to overlap whether or not they are decorated Aliased. In a kernel, any two
// pointers may alias unless they come from different variables, or one is marked.
#pragma once

#include <cstdint>

#include "ir/module.hpp"

namespace sinter::analysis {

/// Pointers into different spaces never alias, except for a kernel's generic ones.
enum class Space : uint8_t {
  Function,
  Private,
  Output,
  Workgroup,
  /// Storage buffers by descriptor or by address, texels, and a kernel's global or generic memory.
  Buffer,
  /// Anything else. It may alias itself in any way, and other shaders may reach it.
  Other,
};

struct Address {
  ir::Value pointer;
  /// A variable, or a pointer of unknown origin.
  ir::Value root;
  std::span<const ir::Value> path;
  Space space = Space::Other;
};

/// Workgroup blocks all share their memory, so the initializer of one acts on the others, even if
/// no code names it.
bool initializes_others(const ir::Module& module, const ir::Inst& variable);

Address address_of(const ir::Module& module, ir::Value pointer);
/// What a kernel's pointer is offset or cast from.
ir::Value object_of(const ir::Module& module, ir::Value pointer);
bool may_alias(const ir::Module& module, const Address& a, const Address& b);
/// Whether `part` is certain to be `whole`, or to lie within it.
bool contains(const ir::Module& module, const Address& whole, const Address& part);

inline bool only_stores(ir::Op op) {
  return op == ir::Op::Store || op == ir::Op::AtomicStore ||
         op == ir::Op::CooperativeMatrixStoreKHR;
}
/// If such a store matters only when this module reads its variable, that variable. Otherwise null.
ir::Value sole_witness_of(const ir::Module& module, const ir::Inst& store);

/// Whether the memory changes only by what `may_change` knows of. Any buffer may overlap a coherent
/// one.
inline bool holds_still(const ir::Module& module, const Address& address) {
  return address.space < Space::Buffer ||
         (address.space == Space::Buffer && !module.features.has(ir::Feature::Coherent));
}
/// Whether `inst` may write there, or let this invocation see another's write.
bool may_change(const ir::Module& module, const ir::Inst& inst, const Address& address);

}  // namespace sinter::analysis
