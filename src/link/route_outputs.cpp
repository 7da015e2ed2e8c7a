// Gives each output a shadow (rewrite/shadows.hpp), so that it is stored only at the exits:
//
//     out = a;  if c { return };  out.x = b     =>     scope { t = a;  if c { exit };  t.x = b }
//                                                      out = t
//
// After an emit the outputs are undefined, so they may as well keep their values.

#include <optional>
#include <utility>
#include <vector>

#include "link/accesses.hpp"
#include "link/steps.hpp"
#include "rewrite/shadows.hpp"

namespace sinter::linker {

using namespace ir;

void route_outputs(Boundary& boundary) {
  Stage& stage = boundary.producer;
  ir::Module& module = stage.module();
  if (stage.shares_outputs()) return;
  const Accesses accesses(module, boundary.outputs);
  std::vector<Port*> ports;
  for (size_t i = 0; i < boundary.outputs.size(); ++i) {
    Port& port = boundary.outputs[i];
    const bool is_data = facts(module, pointee_of(module, port.variable)).is_data;
    if (is_data && !port.is_pinned && !accesses.usage(i).escapes) ports.push_back(&port);
  }
  if (ports.empty()) return;
  const std::optional<std::vector<Value>> exits = rewrite::find_exits(stage);
  if (!exits) return;

  rewrite::Shadows shadows(stage);
  std::vector<std::pair<Value, Value>> routes;
  routes.reserve(ports.size());
  for (Port* port : ports) {
    routes.emplace_back(port->variable, shadows.add(port->variable));
    if (port->obstacle == kHasInitializer) port->obstacle = {};
  }
  shadows.redirect();
  Builder builder(module);
  for (const Value exit : *exits) {
    builder.move_before(exit);
    for (const auto& [output, shadow] : routes) {
      const Value type = pointee_of(module, output);
      builder.store(output, shadows.convert(builder, builder.load(shadow), type));
    }
  }
  stage.commit();
}

}  // namespace sinter::linker
