// The checks on what a custom pass asks to build, which must fail before the IR is harmed.
#pragma once

#include "ir/module.hpp"
#include "sinter/sinter.h"
#include "support/failure.hpp"

namespace sinter::pipeline {

template <class... Parts>
[[noreturn]] void mistake(Parts... parts) {
  fail(ErrorKind::InvalidOption, parts...);  // NOLINT(performance-*)
}

/// Fails unless the opcode is one that a pass may build.
ir::Op op_of(const SinterInstruction& instruction);

/// Fails unless the operands and literals are as many as the grammar has.
void check_layout(const ir::InstSpec& spec);

/// What the checks of types leave to the validator, and a user's pass may well get wrong.
void check_sense(const ir::Module& module, const ir::InstSpec& spec);

}  // namespace sinter::pipeline
