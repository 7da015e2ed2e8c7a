// A preamble as the CPU runs it: a list of steps on 32-bit registers. Moving lanes about takes no
// step, as that is settled when registers are given out.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "eval/compute.hpp"
#include "preamble/addresses.hpp"

namespace sinter::preamble::cpu {

/// An operation for `eval::compute`.
struct Signature {
  ir::Op op;
  eval::Shape result;
  InlineVector<eval::Shape, 4> operands;
};

/// `a`, `b` and `c` are registers unless the kind says otherwise.
struct Step {
  enum class Kind : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Select,
    Copy,
    /// `a` is a signature's index, and `b` that of the first of its lanes in `arguments`. The
    /// result's lanes are consecutive.
    Compute,
    /// From the buffer of index `a`, at the byte `b`.
    Load,
    /// The same, but further on by as many bytes as `c` holds.
    LoadIndexed,
    /// The size of that buffer, less `b`, over `c`.
    Length,
    /// a + b * the number `c`, which stops at the largest word.
    Index,
    /// Of `a`, to the block at the byte `b`.
    Store,
    /// These go to the step `result`.
    Jump,
    JumpUnless,
  };

  Kind kind;
  uint32_t result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

struct Program {
  /// What each register starts as.
  std::vector<uint32_t> registers;
  std::vector<Step> steps;
  std::vector<Signature> signatures;
  std::vector<uint32_t> arguments;
  std::vector<Resource> buffers;
  uint32_t block_bytes = 0;
};

/// Fails on a shader that does more than a preamble for the CPU can.
Program compile(const ir::Module& shader);

/// Fails as `PreambleEvaluator::evaluate` says.
void run(const Program& program, std::span<const PreambleEvaluator::Buffer> buffers,
         std::span<const std::byte> push_constants, std::span<std::byte> block);

/// What GPUs commonly give where SPIR-V leaves a scalar undefined. Shaders rely on some of it.
uint32_t usual_result(ir::Op op, std::span<const eval::Numbers> operands);

}  // namespace sinter::preamble::cpu
