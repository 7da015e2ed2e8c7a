// The steps as spirv-opt's flags ask for them, with its choice of bindings. These may clash.
#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::descriptors {

void switch_on_all_indices(ir::Module& module);

/// The parts of a variable take consecutive bindings, from its own on.
void flatten_arrays(ir::Module& module);
void flatten_structs(ir::Module& module);
void flatten_all(ir::Module& module);

/// Each sampler stays at the binding of its image.
void split_all_samplers(ir::Module& module);

/// `bindings` is "SET:BINDING ...". Each single image there that is loaded is combined with any
/// sampler at the same binding, which stays declared.
void combine_samplers_at(ir::Module& module, std::string_view bindings);

/// `sets` is "FROM:TO".
void move_set(ir::Module& module, std::string_view sets);

/// Raises bindings until no entry point uses two variables at one.
void resolve_conflicts(ir::Module& module);

}  // namespace sinter::descriptors
