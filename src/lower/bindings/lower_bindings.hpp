#pragma once

#include <span>

#include "ir/module.hpp"
#include "sinter/bindings.hpp"

namespace sinter::lowering::bindings {

/// Gives the stages of one pipeline a new layout. They may be any modules. With none, it checks
/// only the state.
void lower_bindings(std::span<ir::Module* const> modules, const state::Bindings& state);

}  // namespace sinter::lowering::bindings
