// What a module declares outside its functions. Requiring a capability or an extension twice adds
// it once.
#pragma once

#include <string_view>
#include <vector>

#include "ir/module.hpp"

namespace sinter::ir {

/// In order. `op` must have a section.
std::vector<Value> declarations_of(const Module& module, Op op);
/// The first with just these literals, or null.
Value find_declaration(const Module& module, Op op, Words literals);
/// The first OpExecutionMode that sets `mode`, for any entry point, or null.
Value find_mode(const Module& module, grammar::ExecutionMode mode);

/// Removes the globals, for the caller to declare afresh.
std::vector<Value> take_globals(Module& module);
/// Brings every use of a replaced value up to date: types, annotations and debug records too.
void resolve_everything(Module& module);

/// Not one that another implies.
bool has_capability(const Module& module, grammar::Capability capability);
/// It must not be one behind a Feature.
void remove_capability(Module& module, grammar::Capability capability);
void require_capability(Module& module, grammar::Capability capability);
void remove_extension(Module& module, std::string_view name);
void require_extension(Module& module, std::string_view name);

}  // namespace sinter::ir
