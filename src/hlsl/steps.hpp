// The steps of legalize, in the order in which they first run.
#pragma once

#include <vector>

#include "hlsl/resources.hpp"
#include "ir/module.hpp"

namespace sinter::hlsl {

/// A buffer of unknown length that is used as a value becomes a pointer to it.
void refer_to_buffers(ir::Module& module);

/// Mends the declarations of varyings and counters. Leaves pointer casts.
void mend_interface(ir::Module& module);

enum class Unpin { Illegal, All };

/// Returns whether some function is illegal unless it is inlined. If so, takes DontInline from
/// those functions, or from all.
bool unpin_functions(ir::Module& module, const Resources& resources, Unpin which);

/// Makes the users of each pointer cast use the real pointer. Leaves only loads and stores on the
/// copies of resources and inputs, so that those can be promoted.
void settle_pointers(ir::Module& module, const Resources& resources);

/// A parameter of a label that is an aggregate with a resource in it becomes one for each member.
void split_parameters(ir::Module& module, const Resources& resources);

/// A local copy of an array of bindings becomes a cast of the array itself.
void share_copied_arrays(ir::Module& module, const Resources& resources);

/// The loops that must be unrolled if an offset or a choice of resource is to become constant.
std::vector<ir::Value> find_needed_loops(const ir::Module& module, const Resources& resources);

/// A choice between resources that are all one binding becomes that binding, and a choice between
/// elements of one array becomes a choice of index. Fails on a choice between bindings.
void resolve_choices(ir::Module& module, const Resources& resources);

/// Gives pointers to the instructions that have values where they need them, and atomics the
/// signedness of their memory. Spells offsets that have become constant as such.
void mend_operands(ir::Module& module, const Resources& resources);

/// Vulkan's arrays of bindings have one dimension.
void flatten_resource_arrays(ir::Module& module);

/// Fails if something illegal is left. Otherwise drops the undefined resources, which only debug
/// records can still name.
void check_legal(ir::Module& module, const Resources& resources);

}  // namespace sinter::hlsl
