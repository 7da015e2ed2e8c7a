// HLSL compilers pass a pointer of any storage class and layout where a Function pointer is
// declared, and leave it to legalisation to inline the call. The reader puts a cast there, so that
// the IR stays well typed. Legalisation removes the casts, and the writer refuses any that is left.
#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// Only kernels have this op in SPIR-V. It has no traits, so other passes leave it alone.
inline constexpr Op kPointerCast = Op::GenericCastToPtr;

/// Whether both types are logical pointers, to types that differ at most in their layout.
bool may_cast(const Module& module, Value from, Value to);

/// Fails if the module has a cast.
void refuse_pointer_casts(const Module& module);

}  // namespace sinter::ir
