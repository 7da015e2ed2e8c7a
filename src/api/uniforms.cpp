// sinter.h: finding and ranking uniforms.
#include "api/boundary.hpp"
#include "bake/locate.hpp"
#include "bake/rank.hpp"

using namespace sinter;
using namespace sinter::api;

const SinterError* sinter_locate_uniforms(const SinterModule* const* stages, size_t stage_count,
                                          const SinterUniformValue* values, size_t value_count,
                                          bool ignore_missing,
                                          const SinterUniformValues** located) {
  return guarded([&] {
    const SinterUniformValues*& made = result(located);
    std::vector<const ir::Module*> modules;
    for (const SinterModule* stage : array(stages, stage_count, "the array of modules"))
      modules.push_back(&required(stage, "a module").ir);
    std::vector<UniformValue> given;
    for (const SinterUniformValue& value : array(values, value_count, "values"))
      given.push_back(copy_in<UniformValue>(&value));
    made = hand_out<SinterUniformValues>(
        bake::locate(modules, given, ignore_missing).ranges(),
        [](detail::ToC& copy, const std::vector<UniformValue>& cpp, SinterUniformValues& twin) {
          copy(cpp, twin.values, twin.count);
        });
  });
}

const SinterError* sinter_rank_uniforms(const SinterModule* module,
                                        const SinterUniformUses** uses) {
  return guarded([&] {
    const SinterUniformUses*& made = result(uses);
    made = hand_out<SinterUniformUses>(
        bake::rank(required(module, "module").ir),
        [](detail::ToC& copy, const std::vector<UniformUse>& cpp, SinterUniformUses& twin) {
          copy(cpp, twin.uses, twin.count);
        });
  });
}
