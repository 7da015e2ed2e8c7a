// Where a module's descriptors are bound.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "ir/module.hpp"

namespace sinter::stage {

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Binding&) const = default;  // NOLINT(modernize-use-nullptr)
  /// Such as "set 3, binding 0".
  std::string text() const;
};

/// Nothing unless `variable` is a descriptor. One that names no set is in set 0.
std::optional<Binding> binding_of(const ir::Module& module, ir::Value variable);
/// The first variable at `binding`, or null.
ir::Value find_binding(const ir::Module& module, Binding binding);
void bind_at(ir::Module& module, ir::Value variable, Binding binding);

}  // namespace sinter::stage
