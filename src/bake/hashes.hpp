#pragma once

#include <functional>

#include "ir/module.hpp"

namespace sinter::bake {

/// Of the loads that are about to become constants, those that seed a hash and so must not.
IdSet<ir::Value> find_hash_seeds(const ir::Module& module,
                                 const std::function<bool(const ir::Inst&)>& is_known);

}  // namespace sinter::bake
