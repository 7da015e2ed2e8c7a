#include "pipeline/passes.hpp"

#include <algorithm>
#include <array>

#include "opt/inline_calls.hpp"
#include "opt/localize_privates.hpp"
#include "opt/promote_variables.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "opt/strip_debug_info.hpp"

namespace sinter::pipeline {
namespace {

template <void (*kPass)(ir::Module&)>
void without_options(ir::Module& module, const Options& /*options*/) {
  kPass(module);
}

void inline_calls(ir::Module& module, const Options& options) {
  using enum opt::InlineGoal;
  opt::inline_calls(module, options.level == Level::Size ? Size : Speed);
}

void remove_dead_code(ir::Module& module, const Options& options) {
  opt::remove_dead_code(module, options.prune_unused);
}

constexpr std::array kPasses = {
    Pass{"strip-debug", without_options<opt::strip_debug_info>},
    Pass{"inline", inline_calls},
    Pass{"localize", without_options<opt::localize_privates>},
    Pass{"split", without_options<opt::split_variables>},
    Pass{"promote", without_options<opt::promote_variables>},
    Pass{"simplify", without_options<opt::simplify>},
    Pass{"dead-code", remove_dead_code},
};

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  const auto* found = std::ranges::find(kPasses, name, &Pass::name);
  return found != kPasses.end() ? found : nullptr;
}

}  // namespace sinter::pipeline
