#include "stage/spec_constants.hpp"

#include "ir/decorations.hpp"

namespace sinter::stage {

ir::Value find_spec_constant(const ir::Module& module, uint32_t id) {
  for (const ir::Value global : module.insts(ir::Section::Globals)) {
    if (decoration_value(module, global, grammar::Decoration::SpecId) == id) return global;
  }
  return {};
}

ir::Value add_spec_constant(Stage& stage, const ir::InstSpec& spec, uint32_t id,
                            std::string_view name) {
  ir::Module& module = stage.module();
  const ir::Value added = module.create(spec);
  decorate(module, added, grammar::Decoration::SpecId, {id});
  stage.name_variable(added, name);
  module.declare(ir::Section::Globals, added);
  return added;
}

}  // namespace sinter::stage
