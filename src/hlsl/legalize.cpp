// HLSL lets a program copy resources about, provided that the compiler can tell which one each use
// means. SPIR-V wants each use to name its binding:
//
//     var s : {tex, k};  store s.tex, (load A);  call f(s)      =>      sample (load A)
//
// While this pass runs, resources count as data. Inlining, splitting, promotion, folding and
// unrolling then carry them to their uses as they would numbers. The other files here do what has
// no counterpart for numbers, and the last of them checks that nothing illegal is left.

#include "hlsl/legalize.hpp"

#include "hlsl/resources.hpp"
#include "hlsl/steps.hpp"
#include "ir/pointer_cast.hpp"
#include "opt/inline_calls.hpp"
#include "opt/localize_privates.hpp"
#include "opt/promote_variables.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "opt/unroll_loops.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

/// Each may multiply the size of the module.
constexpr int kMaxInliningRounds = 3;
/// A round reaches one level deeper into nested structs, and into loops with dependent bounds.
constexpr int kMaxFoldingRounds = 12;

void tidy(Module& module) {
  opt::simplify(module);
  opt::remove_dead_code(module);
}

/// Inlining one function may hand a resource or a mistyped pointer to the next.
void inline_what_must_be(Module& module, const Resources& resources) {
  for (int round = 1; round <= kMaxInliningRounds; ++round) {
    const Unpin which = round == kMaxInliningRounds ? Unpin::All : Unpin::Illegal;
    if (!unpin_functions(module, resources, which) && round > 1) return;
    opt::inline_calls(module, opt::InlineGoal::Speed);
    settle_pointers(module, resources);
  }
}

void carry_to_uses(Module& module, const Resources& resources) {
  for (int round = 0; round < kMaxFoldingRounds; ++round) {
    const uint64_t revision = module.revision();
    opt::localize_privates(module);
    opt::split_variables(module);
    opt::promote_variables(module);
    tidy(module);
    split_parameters(module, resources);
    share_copied_arrays(module, resources);
    settle_pointers(module, resources);
    opt::unroll_hinted_loops(module);
    if (module.revision() == revision) return;
  }
  tidy(module);
}

bool may_copy_resources(const Module& module) {
  const Resources resources(module);
  for (const Value type : module.insts(Section::Globals)) {
    if (resources.is_pointer_to_copy(type)) return true;
  }
  return false;
}

/// A failure leaves a module half done, so this tries a copy.
bool can_legalize(const Module& module) {
  Module trial(module);
  try {
    legalize(trial);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

void legalize(Module& module) {
  const Resources resources(module);
  {
    const ResourcesAsData as_data(module, resources);
    inline_what_must_be(module, resources);
    carry_to_uses(module, resources);
    resolve_choices(module, resources);
    mend_operands(module, resources);
    tidy(module);
  }
  flatten_resource_arrays(module);
  check_legal(module, resources);
  opt::remove_dead_code(module);
}

void legalize_if_needed(Module& module) {
  if (module.may_have(kPointerCast) || (may_copy_resources(module) && can_legalize(module))) {
    legalize(module);
  }
}

}  // namespace sinter::hlsl
