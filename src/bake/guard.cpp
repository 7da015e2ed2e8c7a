//     code   =>   if (bits(u.a) == 0x3F800000 && bits(u.b) == 0) { baked code } else { code }
//
// The test reads only memory that does not change, by constant indices, so all the invocations of a
// draw or a dispatch go the same way. Control flow stays uniform, as derivatives, barriers and
// subgroup operations need. Bits are compared, so that -0.0 is not 0.0, and a NaN is itself.

#include "bake/guard.hpp"

#include <vector>

#include "bake/bake.hpp"
#include "bake/plan_guard.hpp"
#include "ir/builder.hpp"
#include "ir/cloner.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/decorations.hpp"
#include "ir/restructure.hpp"
#include "ir/walk.hpp"

namespace sinter::bake {
namespace {

using namespace ir;

/// A driver folds constants as it likes, so two copies of one expression need not be invariant. And
/// drivers expect to find these instructions once, outside any branch.
bool may_be_duplicated(const Module& module) {
  for (const Value value : module.insts(Section::Globals)) {
    if (has_decoration(module, value, grammar::Decoration::Invariant)) return false;
  }
  return !module.may_have(Op::BeginInvocationInterlockEXT) &&
         !module.may_have(Op::SetMeshOutputsEXT);
}

bool has_room_to_nest(const Module& module, RegionId body) {
  for (const Value value : module.insts(body)) {
    if (module[value].is_construct() && height_of(module, module[value]) + 2 > kMaxNesting)
      return false;
  }
  return true;
}

class GuardWriter {
 public:
  explicit GuardWriter(Module& module) : module_(module) {}

  void run(Value function, const GuardPlan& plan) {
    const RegionId body = module_[function].body();
    const Value first = module_[body].first;
    builder_.move_before(first);
    Value matches = compare(plan.rounds.front());
    for (const std::vector<Probe>& round : std::span(plan.rounds).subspan(1)) {
      matches = builder_.build_if(
          matches, {bool_type(module_)},
          [&](RegionId merge) { builder_.jump(merge, {compare(round)}); },
          [&](RegionId merge) { builder_.jump(merge, {make_bool(module_, false)}); })[0];
    }
    const Value scope = builder_.construct(Op::Scope);
    builder_.move_to_end(module_.first_region(module_[scope]));
    const auto dont_flatten = static_cast<uint32_t>(grammar::SelectionControl::DontFlatten);
    const Inst& branch = module_[builder_.construct(Op::If, {matches}, {dont_flatten})];
    builder_.insert({Op::Unreachable});
    const RegionId baked = module_.first_region(branch);
    const RegionId general = module_.second_region(branch);
    module_.splice(first, general, {});
    Cloner(module_).clone(general, baked);
    bake_fixed_reads(module_, baked, plan.contents);
    turn_returns_into_exits(module_, scope, module_[function].type, {});
    builder_.move_to_end(body);
    builder_.insert({Op::Return});
  }

 private:
  /// The differences are gathered in one word, which is the least work for a scalar unit.
  Value compare(std::span<const Probe> probes) {
    Value differences;
    const auto add = [&](Value word, uint64_t expected) {
      const Value difference =
          builder_.build(Op::BitwiseXor, uint_, {word, make_scalar(module_, uint_, expected)});
      differences = differences ? builder_.build(Op::BitwiseOr, uint_, {differences, difference})
                                : difference;
    };
    for (const Probe& probe : probes) {
      const TypeFacts type = facts(module_, probe.type);
      const Value value = read(probe);
      if (type.width == 64) {
        const Value words = builder_.build(Op::Bitcast, vector_type(module_, uint_, 2), {value});
        add(builder_.extract(words, 0), probe.bits);
        add(builder_.extract(words, 1), probe.bits >> 32);
      } else if (type.width == 32) {
        add(probe.type == uint_ ? value : builder_.build(Op::Bitcast, uint_, {value}), probe.bits);
      } else if (type.kind == ScalarKind::Int) {
        add(builder_.build(Op::UConvert, uint_, {value}), probe.bits);
      } else {
        const Value pair = builder_.build(Op::CompositeConstruct,
                                          vector_type(module_, probe.type, 2), {value, value});
        add(builder_.build(Op::Bitcast, uint_, {pair}), probe.bits << 16 | probe.bits);
      }
    }
    return builder_.build({Op::IEqual, bool_type(module_), {differences, make_uint(module_, 0)}});
  }

  Value read(const Probe& probe) {
    std::vector<Value> operands = {probe.variable};
    for (const uint32_t index : probe.path) operands.push_back(make_uint(module_, index));
    const Value type = pointer_type(module_, module_[probe.variable].storage_class(), probe.type);
    return builder_.load(builder_.build(Op::AccessChain, type, operands));
  }

  Module& module_;
  Builder builder_{module_};
  const Value uint_ = int_type(module_, 32, false);
};

}  // namespace

void guard_uniforms(Module& module, const Contents& contents) {
  if (contents.empty() || !may_be_duplicated(module)) return;
  IdSet<Value> done;
  for (const Value value : module.insts(Section::Header)) {
    if (module[value].op != Op::EntryPoint) continue;
    const Value function = module[value].entry_function();
    if (!done.insert(function) || !has_room_to_nest(module, module[function].body())) continue;
    const GuardPlan plan = plan_guard(module, function, contents);
    if (!plan.rounds.empty()) GuardWriter(module).run(function, plan);
  }
}

}  // namespace sinter::bake
