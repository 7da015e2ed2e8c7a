// Edits to the outputs of the stage that feeds the rasteriser.
#pragma once

#include <functional>
#include <string_view>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// Refuses, naming `key`, a stage that has no point at which a vertex is final.
void expect_exits(const Shader& shader, std::string_view key);

/// The output `which`, if the shader writes it.
std::optional<Place> find_written(const Shader& shader, grammar::BuiltIn which);

/// The variable that is the output `which`, or null. A block of built-ins gives way to a variable
/// for each member in use, which can then be resized or removed on its own. Only the rasteriser may
/// read them, since blocks must match between other stages.
ir::Value loose_output(Shader& shader, grammar::BuiltIn which);

/// Adds an output, in the stream of Position, that the caller decorates.
ir::Value add_output(Shader& shader, ir::Value type);
ir::Value add_built_in_output(Shader& shader, grammar::BuiltIn which, ir::Value type);

/// At each exit, gives `edit` what the shader wrote to `place`, a float scalar or vector, and
/// writes the result instead. The shader goes on seeing its own value.
void edit_output(Shader& shader, const Place& place, const std::function<Term(const Term&)>& edit);

/// The same for Position, which transform feedback still captures as it was. Returns false if the
/// shader writes none.
bool edit_position(Shader& shader, const std::function<Term(const Term&)>& edit);

/// If transform feedback captures the built-in `variable`, makes it capture new varyings instead,
/// which later edits do not reach.
void capture_apart(Shader& shader, ir::Value variable);

}  // namespace sinter::lowering
