// What differs in a module of OpenCL kernels.
//
// - Every pointer is an address. It can be stored, chosen, cast and offset, so the address of any
//   part of a variable reaches all of it, and what an access is typed as proves nothing.
// - Floats are exact, except in an instruction whose fast-math mode says otherwise.
// - Control flow needs no merge instructions, and what needs the Shader capability is not there.
#pragma once

#include "ir/placement.hpp"

namespace sinter::ir {

inline bool is_kernel(const Module& module) { return module.features.has(Feature::Kernel); }

/// Whether `type` is a pointer that is a number. Only such a type may be declared forward.
inline bool is_address(const Module& module, const Inst& type) {
  return is_kernel(module) ? type.op == Op::TypePointer || type.op == Op::TypeUntypedPointerKHR
                           : is_physical_pointer(type);
}

/// An access chain whose first index steps over whole pointees.
inline bool is_pointer_chain(Op op) {
  return op == Op::PtrAccessChain || op == Op::InBoundsPtrAccessChain;
}

/// Whether it is a Bitcast from one typed pointer to another.
bool is_pointer_bitcast(const Module& module, const InstSpec& spec);

bool has_attribute(const Module& module, Value param, grammar::FunctionParameterAttribute wanted);

/// Whether a list of decorations is just a kernel's fast-math mode, which takes no rewrite away.
bool only_relaxes(const Module& module, Value decorations);
/// Whether it is one that cares for no NaN, infinity or sign of zero.
bool ignores_special_values(const Module& module, Value decorations);
/// Whether it lets the rounding change too.
bool is_fast(const Module& module, Value decorations);

}  // namespace sinter::ir
