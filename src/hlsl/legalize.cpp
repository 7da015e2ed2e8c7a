// HLSL lets a program copy resources about, provided that the compiler can tell which one each use
// means. SPIR-V wants each use to name its binding:
//
//     var s : {tex, k};  store s.tex, (load A);  call f(s)      =>      sample (load A)
//
// While this pass runs, resources count as data. Inlining, splitting, promotion, folding and
// unrolling then carry them to their uses as they would numbers. The other files here do what has
// no counterpart for numbers, and the last of them checks that nothing illegal is left.

#include "hlsl/legalize.hpp"

#include <algorithm>
#include <vector>

#include "descriptors/passes.hpp"
#include "hlsl/offsets.hpp"
#include "hlsl/resources.hpp"
#include "hlsl/steps.hpp"
#include "ir/control.hpp"
#include "ir/kernels.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/walk.hpp"
#include "opt/inline_calls.hpp"
#include "opt/localize_privates.hpp"
#include "opt/promote_variables.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "opt/unroll_loops.hpp"
#include "support/bit_mask.hpp"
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

bool asks_for_unrolling(const Module& module, const std::vector<Value>& loops) {
  return std::ranges::any_of(
      loops, [&](Value loop) { return has_control(module[loop], grammar::LoopControl::Unroll); });
}

void set_unroll_hint(Module& module, Value loop, bool is_set) {
  const Inst& inst = module[loop];
  if (inst.op != Op::Loop) return;
  std::vector<uint32_t> literals(inst.literals().begin(), inst.literals().end());
  constexpr uint32_t kUnroll = mask_of(grammar::LoopControl::Unroll);
  literals[0] = is_set ? literals[0] | kUnroll : literals[0] & ~kUnroll;
  module.define(loop, {Op::Loop, {}, {}, literals});
}

/// A loop needs no hint for this, as it does not in FXC. An offset that varies in a loop which
/// stays is legal on some devices, but is not what a shader that asked for unrolling meant.
void unroll_what_must_be(Module& module, const Resources& resources) {
  using enum grammar::LoopControl;
  std::vector<Value> loops = find_needed_loops(module, resources);
  const bool was_asked = asks_for_unrolling(module, loops);
  std::erase_if(loops, [&](Value loop) {
    return has_control(module[loop], Unroll) || has_control(module[loop], DontUnroll);
  });
  for (const Value loop : loops) set_unroll_hint(module, loop, true);
  if (!loops.empty()) carry_to_uses(module, resources);
  for (const Value loop : loops) set_unroll_hint(module, loop, false);
  if (was_asked && asks_for_unrolling(module, find_needed_loops(module, resources))) {
    invalid(
        "cannot legalise: an offset or a resource depends on a loop that asks to be unrolled, "
        "and that is too long or has no constant bound");
  }
}

/// Whether the module has something that Vulkan forbids, and that legalising is likely to remove.
bool may_need_legalizing(const Module& module) {
  const Resources resources(module);
  for (const Value type : module.insts(Section::Globals)) {
    const Inst& inst = module[type];
    if (inst.op != Op::TypePointer) continue;
    const Inst& element = module[innermost_element(module, inst.operand(0))];
    const bool is_empty = element.op == Op::TypeStruct && element.operand_count == 0;
    if (resources.is_pointer_to_copy(type) ||
        (is_unshared(inst.storage_class()) && is_unsized(module, inst.operand(0))) ||
        (inst.storage_class() == grammar::StorageClass::Output && is_empty)) {
      return true;
    }
  }
  const auto needs_inlining = [&](Value argument) {
    return pointee_of(module, argument) && !resources.may_pass(argument);
  };
  return (module.may_have(Op::FunctionCall) || module.may_have(Op::TypeImage)) &&
         any_inst(module, [&](const Inst& inst) {
           return inst.op == Op::FunctionCall
                      ? std::ranges::any_of(inst.call_arguments(), needs_inlining)
                      : bool(illegal_offset_of(module, inst));
         });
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
  if (is_kernel(module)) return;
  refer_to_buffers(module);
  mend_interface(module);
  const Resources resources(module);
  {
    const ResourcesAsData as_data(module, resources);
    inline_what_must_be(module, resources);
    carry_to_uses(module, resources);
    unroll_what_must_be(module, resources);
    resolve_choices(module, resources);
    mend_operands(module, resources);
    tidy(module);
  }
  descriptors::flatten_structs(module);
  flatten_resource_arrays(module);
  check_legal(module, resources);
  opt::remove_dead_code(module);
}

void legalize_if_needed(Module& module) {
  if (is_kernel(module)) return;
  if (module.may_have(kPointerCast) || (may_need_legalizing(module) && can_legalize(module))) {
    legalize(module);
  }
}

}  // namespace sinter::hlsl
