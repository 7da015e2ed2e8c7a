// Only dual-source blending reads the second source, so a pipeline that has none can do without it.
// A device without that feature must not even see it, as it may take it for the colour. The code
// may read the output back, so it becomes a Private variable, which other passes remove.

#include "transform/drop_second_source.hpp"

#include <vector>

#include "ir/decorations.hpp"
#include "stage/shadows.hpp"

namespace sinter::transform {

using namespace ir;

void drop_second_source(Module& module) {
  std::vector<Value> sources;
  for (const Value global : module.insts(Section::Globals)) {
    if (decoration_value(module, global, grammar::Decoration::Index) == 1U)
      sources.push_back(global);
  }
  if (sources.empty()) return;
  stage::Stage stage(module);
  stage::add_shadows(stage, sources);
  for (const Value source : sources) module.remove(source);
  stage.commit();
}

}  // namespace sinter::transform
