// Paths that meet may bring structs whose numbers differ and whose resources agree. Taken apart,
// only the numbers need a phi:
//
//     %s = if c { exit({A, 1}) } else { exit({A, 2}) }
//     =>  %t, %k = if c { exit(A, 1) } else { exit(A, 2) };  %s = {%t, %k}
//
// The old parameter is left with no users, for dead-code.

#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

constexpr uint32_t kMaxMembers = 256;

class ParameterSplitter {
 public:
  ParameterSplitter(Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  void visit(Value value, const Inst& inst) {
    builder_.move_before(value);
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Value operand = inst.operand(i);
      if (!members_of(operand).empty()) module_.set_operand(value, i, joined(operand));
    }
    if (inst.is_construct()) {
      for (const RegionId label : module_.labels(inst)) split(label);
    } else if (inst.op == Op::Jump) {
      pass_members(value, inst);
    }
  }

 private:
  struct Members {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  Values members_of(Value param) const {
    const Members members = members_.get(param);
    return module_[module_[param].parent].params.subspan(members.first, members.count);
  }

  /// Built at each use, since what a loop's body builds is not visible in its continuing region.
  Value joined(Value value) {
    const Values members = members_of(value);
    if (members.empty()) return value;
    return builder_.build(Op::CompositeConstruct, module_[value].type, members);
  }

  void split(RegionId label) {
    for (const Value param : Values(module_[label].params)) {
      const Inst& inst = module_[param];
      const uint32_t count = member_count(module_, inst.type).value_or(0);
      if (!resources_.are_in(inst.type) || count == 0 || count > kMaxMembers) continue;
      members_[param] = {static_cast<uint32_t>(module_[label].params.size()), count};
      const Value initial = inst.initializer() ? joined(inst.initializer()) : Value();
      for (uint32_t i = 0; i < count; ++i) {
        module_.add_param(label, member_type(module_, inst.type, i),
                          initial ? builder_.extract(initial, i) : Value());
      }
    }
  }

  void pass_members(Value value, const Inst& jump) {
    for (const Value param : module_[jump.target()].params) {
      for (uint32_t i = 0; i < members_.get(param).count; ++i) {
        module_.add_argument(value, builder_.extract(jump.operand(module_[param].position()), i));
      }
    }
  }

  Module& module_;
  const Resources& resources_;
  Builder builder_{module_};
  IdMap<Value, Members> members_;
};

}  // namespace

void split_parameters(Module& module, const Resources& resources) {
  ParameterSplitter splitter(module, resources);
  ir::rewrite(module, [&](Value value, const Inst& inst) { splitter.visit(value, inst); });
}

}  // namespace sinter::hlsl
