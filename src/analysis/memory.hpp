// What may be assumed of the memory behind a pointer, and so of an instruction's effects.
#pragma once

#include <optional>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "support/bit_mask.hpp"

namespace sinter::analysis {

/// What `pointer` is an access chain into: a variable, or else a pointer of unknown origin.
inline ir::Value root_of(const ir::Module& module, ir::Value pointer) {
  // Simplified code has one step. The bound keeps the work linear on any other.
  for (int steps = 0; steps < 16 && module[pointer].is_access_chain(); ++steps) {
    pointer = module[pointer].pointer();
  }
  return pointer;
}

inline grammar::StorageClass storage_of(const ir::Module& module, ir::Value pointer) {
  return module[module[pointer].type].storage_class();
}

/// Whether no other invocation, and no other stage, can reach it.
inline bool is_unshared(grammar::StorageClass storage) {
  return storage == grammar::StorageClass::Function || storage == grammar::StorageClass::Private;
}

/// Older modules give storage buffers the same storage class.
inline bool is_uniform_buffer(const ir::Module& module, ir::Value variable) {
  return module[variable].storage_class() == grammar::StorageClass::Uniform &&
         !facts(module, pointee_of(module, variable)).is_buffer_block;
}

/// RelaxedPrecision if the variable that `pointer` leads into has it, for code that a pass adds to
/// carry that variable's contents.
inline ir::Flags precision_of(const ir::Module& module, ir::Value pointer) {
  return module[root_of(module, pointer)].flags & ir::Flag::RelaxedPrecision;
}

/// Whether a local or Private variable has only decorations that it may lose.
bool is_plain_variable(const ir::Module& module, const ir::Inst& variable);

bool is_volatile(const ir::Module& module, ir::Value pointer);

/// The mask of a Load's or a Store's memory operands. Some producers spell out an empty one.
inline uint32_t access_mask(const ir::InstSpec& access) {
  return access.literals.empty() ? 0 : access.literals[0];
}

inline bool is_volatile_access(const ir::Module& module, const ir::InstSpec& access) {
  return (access_mask(access) & mask_of(grammar::MemoryAccess::Volatile)) != 0 ||
         (module.features.has(ir::Feature::Volatile) && is_volatile(module, access.operands[0]));
}

/// Whether a Load or a Store does nothing but move the data: it is not volatile, and takes no part
/// in the memory model's ordering.
inline bool is_plain_access(const ir::Module& module, const ir::InstSpec& access) {
  using enum grammar::MemoryAccess;
  constexpr uint32_t kHints = mask_of(Aligned, Nontemporal);
  return (access_mask(access) & ~kHints) == 0 && !is_volatile_access(module, access);
}

/// Whether a Store must take its value directly, and be its only kind of use. A conversion with an
/// FPRoundingMode is such a value.
inline bool is_bound_to_value(const ir::Module& module, const ir::Inst& store) {
  return module[store.stored_value()].decorations && !module.is_global(store.stored_value());
}

/// Whether the instruction must stay even if its result is unused. Not for constructs or jumps.
bool has_effects(const ir::Module& module, const ir::Inst& inst);

/// Whether it, or any code, may write a buffer or an image, or memory of an unknown kind.
bool may_write_buffers(const ir::Module& module, const ir::Inst& inst);
bool may_write_buffers(const ir::Module& module);
/// Whether a storage buffer or image says that no such write can reach it.
bool is_declared_unchanging(const ir::Module& module, ir::Value variable);

/// Knows which memory cannot change while the shader runs.
class ConstantMemory {
 public:
  explicit ConstantMemory(const ir::Module& module) : module_(module) {}

  /// Whether `spec` is a Load that gives the same value wherever it stands.
  bool is_constant_load(const ir::InstSpec& spec);
  /// Whether `inst` gives the same value wherever its operands are visible, given that it runs.
  bool is_function_of_operands(const ir::Inst& inst) {
    return inst.has(ir::Trait::Pure) ? !inst.has(ir::Trait::Convergent)
                                     : is_constant_load(inst.spec());
  }

 private:
  enum class Answer : uint8_t { Unknown, Constant, Mutable };

  bool is_constant_variable(ir::Value variable);

  const ir::Module& module_;
  IdMap<ir::Value, Answer> variables_;
  std::optional<bool> writes_buffers_;
};

}  // namespace sinter::analysis
