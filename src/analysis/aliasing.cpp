#include "analysis/aliasing.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::StorageClass;

namespace {

Space space_of(StorageClass storage) {
  switch (storage) {
    case StorageClass::Function: return Space::Function;
    case StorageClass::Private: return Space::Private;
    case StorageClass::Output: return Space::Output;
    case StorageClass::Workgroup: return Space::Workgroup;
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
    case StorageClass::CrossWorkgroup:
    case StorageClass::Generic:
    case StorageClass::Image: return Space::Buffer;
    default: return Space::Other;
  }
}

bool is_same_index(const Module& module, Value a, Value b) {
  if (a == b) return module[a].op != Op::Undef;
  const std::optional<uint64_t> first = known_index(module, a);
  const std::optional<uint64_t> second = known_index(module, b);
  return first && second &&
         sign_extend(*first, facts_of(module, a).width) ==
             sign_extend(*second, facts_of(module, b).width);
}

bool is_other_index(const Module& module, Value a, Value b) {
  const std::optional<uint64_t> first = known_index(module, a);
  const std::optional<uint64_t> second = known_index(module, b);
  return first && second && first != second;
}

bool has_own_memory(const Module& module, const Address& address) {
  const Inst& root = module[address.root];
  if (root.op != Op::Variable) return false;
  // Workgroup blocks with an explicit layout all share their memory.
  if (address.space == Space::Workgroup) {
    return !root.decorations && !facts(module, pointee_of(module, address.root)).is_block;
  }
  return address.space < Space::Workgroup;
}

/// A pointer of any other origin may have been made from either of them.
bool are_other_objects(const Module& module, Value a, Value b) {
  const auto is_named = [&](const Inst& inst) {
    return inst.op == Op::Variable || (inst.op == Op::Param && !is_phi(module, inst));
  };
  const auto is_unique = [&](Value object) {
    using enum grammar::FunctionParameterAttribute;
    if (module[object].op == Op::Variable) return !module.is_global(object);
    return has_attribute(module, object, NoAlias) || has_attribute(module, object, ByVal) ||
           has_decoration(module, object, grammar::Decoration::Restrict);
  };
  const Value first = object_of(module, a);
  const Value second = object_of(module, b);
  if (first == second || !is_named(module[first]) || !is_named(module[second])) return false;
  return is_unique(first) || is_unique(second) ||
         (module[first].op == Op::Variable && module[second].op == Op::Variable);
}

/// Whether it lies within what its first `count` indices lead to. In a kernel, an index may run
/// past the end of its own array or vector, into the next.
bool stays_within(const Module& module, const Address& address, size_t count) {
  const Value type = type_at(module, pointee_of(module, address.root), address.path.first(count));
  return is_fixed_path(module, type, address.path.subspan(count));
}

bool may_alias_in_kernel(const Module& module, const Address& a, const Address& b) {
  // An extension's address space may be a part of another.
  const auto is_apart = [&](const Address& address) {
    return address.space != Space::Other &&
           storage_of(module, address.root) != StorageClass::Generic;
  };
  if (a.space != b.space && is_apart(a) && is_apart(b)) return false;
  if (a.root != b.root) return !are_other_objects(module, a.root, b.root);
  const auto [rest_a, rest_b] = std::ranges::mismatch(
      a.path, b.path, [&](Value x, Value y) { return is_same_index(module, x, y); });
  const auto shared = static_cast<size_t>(rest_a - a.path.begin());
  return rest_a == a.path.end() || rest_b == b.path.end() || !stays_within(module, a, shared) ||
         !stays_within(module, b, shared);
}

}  // namespace

bool initializes_others(const Module& module, const Inst& variable) {
  const bool is_untyped = variable.op == Op::UntypedVariableKHR;
  if (variable.op != Op::Variable && !is_untyped) return false;
  if (variable.storage_class() != StorageClass::Workgroup) return false;
  // An untyped variable's operands are the type of its contents and its initializer.
  if (variable.operand_count != (is_untyped ? 2 : 1)) return false;
  return facts_of(module, variable.operands().back()).is_block;
}

Address address_of(const Module& module, Value pointer) {
  const Inst& inst = module[pointer];
  const Space space = space_of(storage_of(module, pointer));
  if (!inst.is_access_chain()) return {pointer, pointer, {}, space};
  return {pointer, inst.pointer(), inst.indices(), space};
}

Value object_of(const Module& module, Value pointer) {
  for (int steps = 0; steps < 16; ++steps) {
    const Inst& inst = module[pointer];
    if (!inst.is_access_chain() && !is_pointer_chain(inst.op) && inst.op != Op::PtrCastToGeneric &&
        !is_pointer_bitcast(module, inst.spec())) {
      break;
    }
    pointer = inst.pointer();
  }
  return pointer;
}

bool may_alias(const Module& module, const Address& a, const Address& b) {
  if (is_kernel(module)) return may_alias_in_kernel(module, a, b);
  if (a.space != b.space) return false;
  if (a.root != b.root) return !has_own_memory(module, a) || !has_own_memory(module, b);
  // Two descriptors of one array may name overlapping ranges.
  const bool is_descriptor_array = a.space == Space::Buffer &&
                                   module[pointee_of(module, a.root)].op != Op::TypeStruct &&
                                   module[a.root].op == Op::Variable;
  const size_t shared = std::min(a.path.size(), b.path.size());
  if (is_descriptor_array && shared != 0 && !is_same_index(module, a.path[0], b.path[0]))
    return true;
  for (size_t i = 0; i < shared; ++i) {
    if (is_other_index(module, a.path[i], b.path[i])) return false;
  }
  return true;
}

bool contains(const Module& module, const Address& whole, const Address& part) {
  return whole.root == part.root && whole.path.size() <= part.path.size() &&
         std::equal(whole.path.begin(), whole.path.end(), part.path.begin(),
                    [&](Value a, Value b) { return is_same_index(module, a, b); }) &&
         (!is_kernel(module) || stays_within(module, part, whole.path.size()));
}

Value sole_witness_of(const Module& module, const Inst& store) {
  const Value root = root_of(module, store.pointer());
  if (module[root].op != Op::Variable) return {};
  const Space space = space_of(module[root].storage_class());
  if (space == Space::Output || !has_own_memory(module, {root, root, {}, space})) return {};
  // An atomic's semantics order other memory too. Memory operands speak only of this.
  constexpr size_t kSemantics = 2;
  if (store.op == Op::AtomicStore &&
      (store.operand_count <= kSemantics || known_index(module, store.operand(kSemantics)) != 0)) {
    return {};
  }
  return is_volatile_access(module, store.spec()) ? Value() : root;
}

bool may_change(const Module& module, const Inst& inst, const Address& address) {
  if (inst.op == Op::Store && is_plain_access(module, inst.spec()))
    return may_alias(module, address, address_of(module, module.resolve(inst.pointer())));
  if (!has_effects(module, inst)) return false;
  // A kernel may have left the address of a local anywhere.
  return address.space != Space::Function || is_kernel(module) ||
         std::ranges::any_of(inst.operands(), [&](Value operand) {
           return is_pointer(module[module[operand].type]);
         });
}

}  // namespace sinter::analysis
