// Nothing can see an invocation's outputs before it ends or emits, so until then they may live in
// Private variables, which the ordinary passes turn into values:
//
//     out = a;  if c { return };  out.x = b     =>     scope { t = a;  if c { exit };  t.x = b }
//                                                      out = t
//
// After an emit the outputs are undefined, so they may as well keep their values.

#include <vector>

#include "ir/control.hpp"
#include "ir/walk.hpp"
#include "link/accesses.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

class Router {
 public:
  explicit Router(Boundary& boundary)
      : stage_(boundary.producer), module_(stage_.module()), ports_(boundary.outputs) {}

  void run() {
    const Accesses accesses(module_, ports_);
    std::vector<Value> shadows(ports_.size());
    bool has_any = false;
    for (size_t i = 0; i < ports_.size(); ++i) {
      const Value type = pointee_of(module_, ports_[i].variable);
      if (ports_[i].is_pinned || accesses.usage(i).escapes || !facts(module_, type).is_data) {
        continue;
      }
      if (!std::exchange(has_any, true) && !find_exits()) return;
      shadows[i] = add_shadow(ports_[i]);
    }
    if (!has_any) return;
    for (const Access& access : accesses.all()) {
      if (const Value shadow = shadows[access.part.port]) redirect(access.inst, shadow);
    }
    for (const Value exit : exits_) {
      builder_.move_before(exit);
      for (size_t i = 0; i < ports_.size(); ++i) {
        if (!shadows[i]) continue;
        const Value output = ports_[i].variable;
        builder_.store(output, convert(builder_.load(shadows[i]), pointee_of(module_, output)));
      }
    }
    stage_.commit();
  }

 private:
  /// Finds the instructions before which the outputs must be stored, and says whether it could.
  bool find_exits() {
    const auto collect = [&](RegionId body, Op first, Op second) {
      walk(module_, body, [&](Value value, const Inst& inst) {
        if (inst.op == first || inst.op == second) exits_.push_back(value);
      });
    };
    if (stage_.kind() == ShaderStage::Geometry) {
      for_each_function(module_, [&](Value /*value*/, const Inst& function) {
        collect(function.body(), Op::EmitVertex, Op::EmitStreamVertex);
      });
      return true;
    }
    collect(stage_.body(), Op::Return, Op::Return);
    return exits_.size() <= 1 || join_returns();
  }

  bool join_returns() {
    const RegionId body = stage_.body();
    Value first;
    for (const Value value : module_.insts(body)) {
      if (!module_[value].is_construct()) continue;
      if (height_of(module_, module_[value]) >= kMaxNesting) return false;
      if (!first) first = value;
    }
    builder_.move_before(first);
    const Inst& scope = module_[builder_.construct(Op::Scope)];
    module_.splice(first, module_.first_region(scope), {});
    for (const Value exit : exits_) {
      module_.edit(exit).op = Op::Jump;
      module_.edit(exit).link = scope.merge().index();
    }
    builder_.move_to_end(body);
    exits_ = {builder_.insert({Op::Return})};
    return true;
  }

  Value add_shadow(Port& port) {
    const Inst& output = module_[port.variable];
    const Value type = bare(pointee_of(module_, port.variable));
    const Value shadow =
        stage_.add_variable(StorageClass::Private, type, output.flags & Flag::RelaxedPrecision);
    if (output.initializer()) {
      builder_.move_before(module_[stage_.body()].first);
      builder_.store(shadow, convert(output.initializer(), type));
      port.obstacle = {};
    }
    return shadow;
  }

  void redirect(Value value, Value shadow) {
    const Inst& inst = module_[value];
    if (module_[inst.pointer()].op == Op::Variable) module_.set_operand(value, 0, shadow);
    if (inst.is_access_chain()) {
      const Value pointee = bare(pointee_of(module_, value));
      module_.edit(value).type = pointer_type(module_, StorageClass::Private, pointee);
      return;
    }
    const Value type = pointee_of(module_, inst.pointer());
    builder_.move_before(value);
    if (inst.op == Op::Store) {
      module_.set_operand(value, 1, convert(module_.resolve(inst.stored_value()), type));
    } else if (inst.type != type) {
      module_.replace(value, convert(builder_.load(inst.pointer()), inst.type));
    }
  }

  /// `type` without the decorations, such as Block and Location, that only an interface may have.
  Value bare(Value type) {
    const Inst& inst = module_[type];
    if (inst.op != Op::TypeStruct && inst.op != Op::TypeArray) return type;
    if (const Value known = bare_types_.get(type)) return known;
    std::vector<Value> operands(inst.operands().begin(), inst.operands().end());
    for (Value& operand : operands) operand = bare(operand);
    Value result = type;
    if (inst.decorations || !std::ranges::equal(operands, inst.operands())) {
      result = module_.intern({inst.op, {}, operands});
    }
    return bare_types_[type] = result;
  }

  /// Between a type and its bare form.
  Value convert(Value value, Value type) {
    if (module_[value].type == type) return value;
    std::vector<Value> members(member_count(module_, type).value_or(0));
    for (uint32_t i = 0; i < members.size(); ++i) {
      members[i] = convert(builder_.extract(value, i), member_type(module_, type, i));
    }
    return builder_.build(Op::CompositeConstruct, type, members);
  }

  Stage& stage_;
  ir::Module& module_;
  std::vector<Port>& ports_;
  Builder builder_{module_};
  std::vector<Value> exits_;
  IdMap<Value, Value> bare_types_;
};

}  // namespace

void route_outputs(Boundary& boundary) {
  if (!boundary.producer.shares_outputs()) Router(boundary).run();
}

}  // namespace sinter::linker
