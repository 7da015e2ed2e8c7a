// Gives each output a shadow (stage/shadows.hpp), so that it is stored only at the exits:
//
//     out = a;  if c { return };  out.x = b     =>     scope { t = a;  if c { exit };  t.x = b }
//                                                      out = t
//
// After an emit the outputs are undefined, so they may as well keep their values.

#include <vector>

#include "link/steps.hpp"
#include "stage/accesses.hpp"
#include "stage/shadows.hpp"

namespace sinter::linker {

using namespace ir;

void route_outputs(Boundary& boundary) {
  Stage& stage = boundary.producer;
  ir::Module& module = stage.module();
  if (stage.shares_outputs()) return;
  const Accesses accesses(module, boundary.outputs);
  std::vector<LinkedPort*> ports;
  for (size_t i = 0; i < boundary.outputs.size(); ++i) {
    LinkedPort& port = boundary.outputs[i];
    const bool is_data = facts(module, pointee_of(module, port.variable)).is_data;
    if (is_data && !port.is_pinned && !accesses.usage(i).escapes) ports.push_back(&port);
  }
  if (ports.empty() || !stage.find_exits()) return;

  std::vector<Value> outputs;
  for (LinkedPort* port : ports) {
    outputs.push_back(port->variable);
    if (port->obstacle == kHasInitializer) port->obstacle = {};
  }
  edit_outputs(stage, outputs, [](Value written) { return written; });
  stage.commit();
}

}  // namespace sinter::linker
