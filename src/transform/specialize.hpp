#pragma once

#include <optional>
#include <span>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "sinter/specialization.hpp"

namespace sinter::transform {

inline bool may_have_specialization(const ir::Module& module) {
  using enum ir::Op;
  return module.may_have_any(
      {SpecConstant, SpecConstantTrue, SpecConstantFalse, SpecConstantOp, SpecConstantComposite});
}

/// The bits of the requested value in a constant of `type`, if it fits.
std::optional<uint64_t> encode_specialization(ir::TypeFacts type, const Specialization& request);

/// Fails, saying that there is no constant for `request`.
[[noreturn]] void reject_missing(const Specialization& request);

struct Freezing {
  /// Freeze the constants that are given no value at their defaults.
  bool freeze_rest = false;
  /// A value for a constant that the module lacks is no error.
  bool ignore_missing = false;
};

/// Makes ordinary constants of the specialisation constants that `values` name, and then of
/// whatever depends on those alone.
void specialize(ir::Module& module, std::span<const Specialization> values, Freezing freezing);

}  // namespace sinter::transform
