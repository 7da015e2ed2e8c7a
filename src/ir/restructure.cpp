#include "ir/restructure.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::ir {

namespace {

class Funnel {
 public:
  Funnel(Module& module, Edges& edges, RegionId label)
      : module_(module), edges_(edges), label_(label) {}

  /// Finds the Ifs that hold exits. Each must have no way past it, or only an empty arm, into which
  /// what follows can move. A Switch or a Loop with no way past it is left by its own merge
  /// instead.
  bool plan() {
    const RegionId body = module_[label_].next;
    for (const Value exit : edges_.to(label_)) {
      const RegionId start = outermost_breakable(exit);
      if (start) breaks_.emplace_back(exit, module_[start].owner);
      for (RegionId region = start ? start : module_[exit].parent; region != body;
           region = module_.enclosing(region)) {
        const Value holder = module_[region].owner;
        if (module_[holder].op == Op::Scope) return false;
        if (std::ranges::find(holders_, holder) != holders_.end()) break;
        if (holders_.size() == kMaxHolders) return false;
        holders_.push_back(holder);
      }
    }
    return std::ranges::all_of(holders_, [&](Value holder) { return is_funnelable(holder); });
  }

  void apply() {
    edges_.clear(label_);
    funnel(module_[label_].next);
    edges_.add(module_[module_[label_].next].last);
  }

 private:
  static constexpr size_t kMaxHolders = 32;

  bool is_exit(Value value) const {
    return module_[value].op == Op::Jump && module_[value].target() == label_;
  }

  /// The region around `exit` of the outermost Switch or Loop in the Scope, or null.
  RegionId outermost_breakable(Value exit) const {
    RegionId found;
    for (RegionId region = module_[exit].parent; region != module_[label_].next;
         region = module_.enclosing(region)) {
      if (module_[region].kind != RegionKind::Arm) found = region;
    }
    return found;
  }

  /// The arm that does nothing but go on past `holder`, if there is no other way past it.
  RegionId way_past(Value holder) const {
    const RegionId merge = module_[holder].merge();
    const Inst& jump = module_[edges_.sole(merge)];
    const bool is_empty_arm = jump.op == Op::Jump && !jump.previous && jump.operand_count == 0 &&
                              module_[jump.parent].owner == holder;
    return is_empty_arm ? jump.parent : RegionId();
  }

  bool is_funnelable(Value holder) const {
    return edges_.count(module_[holder].merge()) == 0 ||
           (module_[holder].op == Op::If && way_past(holder));
  }

  /// Leaves at most one exit in `region`, as its terminator.
  void funnel(RegionId region) {
    for (const Value value : module_.insts(region)) {
      if (std::ranges::find(holders_, value) != holders_.end()) return funnel_within(value);
    }
  }

  void funnel_within(Value holder) {
    const Inst& inst = module_[holder];
    const RegionId merge = inst.merge();
    if (const RegionId arm = way_past(holder)) {
      module_.remove(module_[arm].first);
      module_.splice(inst.next, arm, {});
    } else {
      module_.remove_from(inst.next);
    }
    edges_.clear(merge);
    module_.filter_params(merge, [](Value /*param*/) { return false; });
    for (const Value param : module_[label_].params) module_.add_param_like(merge, param);
    const auto redirect = [&](Value exit) {
      module_.edit(exit).link = merge.index();
      edges_.add(exit);
    };
    for (const auto& [exit, breakable] : breaks_) {
      if (breakable == holder) redirect(exit);
    }
    for (const RegionId arm : module_.regions(inst)) {
      if (inst.op != Op::If) break;
      funnel(arm);
      if (is_exit(module_[arm].last)) redirect(module_[arm].last);
    }
    Builder builder(module_);
    builder.move_to_end(inst.parent);
    builder.set_location(inst.location);
    builder.jump(label_, module_[merge].params);
  }

  Module& module_;
  Edges& edges_;
  RegionId label_;
  std::vector<Value> holders_;
  /// Each exit from within a Switch or a Loop, with the outermost of those.
  std::vector<std::pair<Value, Value>> breaks_;
};

}  // namespace

void swap_arms(Module& module, Value op_if, Value opposite) {
  const Inst& inst = module[op_if];
  const RegionId then = module.first_region(inst);
  const RegionId otherwise = module[then].next;
  module.edit(inst.merge()).next = otherwise;
  module.edit(otherwise).next = then;
  module.edit(then).next = {};
  module.set_operand(op_if, 0, opposite);
  const Words literals = inst.literals();
  const bool has_weights = literals.size() == 3;
  if (has_weights) {
    module.define(op_if, {Op::If, {}, {opposite}, {literals[0], literals[2], literals[1]}});
  }
}

void reduce_to_scope(Module& module, Value construct, RegionId region) {
  for (const Value param : module[region].params) {
    module.replace(param, module.resolve(module[param].initializer()));
  }
  module.filter_params(region, [](Value /*param*/) { return false; });
  module.define(construct, {Op::Scope});
  module.edit(module[construct].merge()).next = region;
  Region& body = module.edit(region);
  body.kind = RegionKind::Arm;
  body.next = {};
  body.is_default = false;
  body.case_values = {};
}

void chain_region(Module& module, RegionId region, RegionId next) {
  const Value first = module[region].first;
  const Value scope = module.create({Op::Scope});
  module.edit(scope).link = next.index();
  Region& merge = module.edit(next);
  merge.kind = RegionKind::Merge;
  merge.owner = scope;
  merge.next = {};
  merge.is_default = false;
  merge.case_values = {};
  for (const Value param : merge.params) module.edit(param).operand_count = 0;
  module.splice(first, module.add_region(scope, RegionKind::Arm, next), {});
  module.append(region, scope);
  module.splice(merge.first, region, {});
}

void forward_arguments(Module& module, Value jump) {
  const Inst& inst = module[jump];
  Builder builder(module);
  builder.move_before(jump);
  for (const Value param : module[inst.target()].params) {
    const Value argument = module.resolve(inst.operand(module[param].position()));
    module.replace(param, builder.keeping_non_uniform(argument, module[param].flags));
  }
  module.filter_params(inst.target(), [](Value /*param*/) { return false; });
  module.remove(jump);
}

Value turn_returns_into_exits(Module& module, Value scope, Value type, Flags flags) {
  const RegionId merge = module[scope].merge();
  walk(module, module[merge].next, [&](Value value, const Inst& inst) {
    if (!inst.is_return()) return;
    module.define(value, {Op::Jump, {}, inst.operands()});
    module.edit(value).link = merge.index();
  });
  if (module[type].op == Op::TypeVoid) return {};
  const Value result = module.add_param(merge, type);
  module.edit(result).flags = flags;
  return result;
}

Value join_returns(Module& module, const Inst& function) {
  const RegionId body = function.body();
  for (const Value value : module.insts(body)) {
    if (module[value].is_construct() && height_of(module, module[value]) >= kMaxNesting) return {};
  }
  // The straight code before the first construct stays where it is, with its debug records.
  Builder builder(module);
  const Value first = first_construct(module, body);
  builder.move_before(first);
  const Value scope = builder.construct(Op::Scope);
  module.splice(first, module.first_region(module[scope]), {});
  const Value result = turn_returns_into_exits(module, scope, function.type,
                                               function.flags & Flag::RelaxedPrecision);
  builder.move_to_end(body);
  return result ? builder.insert({Op::ReturnValue, {}, {result}}) : builder.insert({Op::Return});
}

void funnel_exits(Module& module, Edges& edges, Value scope) {
  Funnel funnel(module, edges, module[scope].merge());
  if (funnel.plan()) funnel.apply();
}

}  // namespace sinter::ir
