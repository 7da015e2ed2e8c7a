// A SPIR-V interpreter for the generator's programs and for what an optimiser makes of them.
//
// It is the oracle, and it is stricter than a driver: it stops at undefined behaviour, and follows
// undefined values to wherever they would matter.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::random {

struct InterpreterOptions {
  /// Specialise every specialisation constant to the complement of its default.
  bool invert_spec_constants = false;
  /// If set, receives the opcode of each instruction that runs.
  std::set<std::uint32_t>* executed = nullptr;
};

/// Runs one workgroup, as one subgroup, of a valid module, and returns the buffer. Every buffer
/// variable is a view of it, made of 32-bit scalars without padding.
///
/// The error is `InvalidInput` for undefined behaviour or a run that does not end, and
/// `Unsupported` for an instruction that the interpreter lacks.
Result<std::vector<std::uint32_t>> interpret(std::span<const std::uint32_t> spirv,
                                             std::span<const std::uint32_t> buffer,
                                             const InterpreterOptions& options = {});

}  // namespace sinter::random
