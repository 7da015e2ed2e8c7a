// The value goes through a variable, as it does in source code:
//
//     %s = if c { exit(a) } else { exit(b) }
//     =>  var v;  if c { store v, a } else { store v, b };  %s = load v
//
// A label loads all its variables before anything stores to them again, so values that swap places
// round a loop stay apart. Only the label loads them, so a store on the way elsewhere does no harm.
// What a loop's body loads is used in its continuing region, as SPIR-V allows and the IR does not.

#include "avoid/avoid.hpp"
#include "avoid/scratch.hpp"
#include "ir/builder.hpp"
#include "ir/control.hpp"
#include "ir/edges.hpp"
#include "ir/walk.hpp"

namespace sinter::avoid {
namespace {

using namespace ir;

class PhiSpiller {
 public:
  explicit PhiSpiller(Module& module) : module_(module) {}

  void run() {
    walk(module_, [&](Value value, const Inst& inst) {
      if (inst.op == Op::Jump) edges_.add(value);
    });
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      if (inst.op == Op::Select && is_aggregate(value)) return spill_select(value, inst);
      if (!inst.is_construct()) return;
      for (const RegionId label : module_.labels(inst)) spill_params(value, label);
    });
    resolve_uses(module_);
  }

 private:
  bool is_aggregate(Value value) const {
    const Op op = module_[module_[value].type].op;
    return op == Op::TypeStruct || op == Op::TypeArray;
  }

  void spill_select(Value value, const Inst& select) {
    builder_.move_before(value);
    const Value variable = scratch_.variable(select.type);
    builder_.build_if(
        select.operand(0), {},
        [&](RegionId /*merge*/) { scratch_.store(variable, select.operand(1)); },
        [&](RegionId /*merge*/) { scratch_.store(variable, select.operand(2)); });
    module_.replace(value, scratch_.load(variable, select.type, select.flags));
  }

  void spill_params(Value construct, RegionId label) {
    const Value start =
        module_[label].kind == RegionKind::Merge ? module_[construct].next : Value();
    for (const Value param : module_[label].params) {
      if (!is_aggregate(param)) continue;
      const Inst& inst = module_[param];
      builder_.move_before(construct);
      const Value variable = scratch_.variable(inst.type);
      if (inst.initializer()) scratch_.store(variable, inst.initializer());
      for (const Value jump : edges_.to(label)) {
        builder_.move_before(place_to_store(jump));
        scratch_.store(variable, module_[jump].operand(inst.position()));
      }
      builder_.move_before(start ? start : module_[label].first);
      module_.replace(param, scratch_.load(variable, inst.type, inst.flags));
    }
    edges_.filter_params(module_, label, [&](Value param) { return !is_aggregate(param); });
  }

  /// Nothing may come between the two jumps with which a continuing region ends.
  Value place_to_store(Value jump) const {
    const RegionId region = module_[jump].parent;
    if (module_[region].kind == RegionKind::Continuing) {
      const Value test = loop_test_of(module_, region);
      return test ? test : jump;
    }
    const Value owner = module_[region].owner;
    const RegionId outer = module_[owner].parent;
    const bool is_test =
        module_[outer].kind == RegionKind::Continuing && loop_test_of(module_, outer) == owner;
    return is_test ? owner : jump;
  }

  Module& module_;
  Builder builder_{module_};
  Scratch scratch_{builder_};
  Edges edges_{module_};
};

}  // namespace

void struct_phis(Module& module) { PhiSpiller(module).run(); }

}  // namespace sinter::avoid
