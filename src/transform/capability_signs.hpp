// The signs that a module gives of needing a capability.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace sinter::transform {

/// The names of its ops, extensions, execution modes and group operations, of the capabilities that
/// `is_a_sign`, since one may depend on another, and a word for each of some other uses.
class CapabilitySigns {
 public:
  CapabilitySigns(const ir::Module& module,
                  const std::function<bool(grammar::Capability)>& is_a_sign);

  /// Whether any has `part` in it.
  bool has(std::string_view part) const {
    return !part.empty() && text_.find(part) != std::string::npos;
  }

 private:
  void add(std::string_view sign) { text_.append(sign).append(" "); }
  void add_once(std::string_view sign) {
    if (!has(sign)) add(sign);
  }
  void note_global(ir::Value value, IdSet<ir::Value>& narrow);
  void note_built_in(std::optional<grammar::BuiltIn> which);
  void note_code();
  void note_image_access(const ir::Inst& inst);

  const ir::Module& module_;
  std::string text_;
};

/// Empty for one that the grammar lacks.
std::string_view capability_name(grammar::Capability capability);

}  // namespace sinter::transform
