// What is undefined may be anything, so it may be zero, and a lane of a shuffle may be the first.
// There is no null constant of a shader's physical pointer or of a kernel's image, so that is
// loaded from a variable that nothing stores to, as it is in source code.

#include <algorithm>
#include <vector>

#include "avoid/avoid.hpp"
#include "avoid/scratch.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/edges.hpp"
#include "ir/kernels.hpp"
#include "ir/placement.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::avoid {
namespace {

using namespace ir;

/// The writer would give each parameter of a label that nothing jumps to an OpUndef.
void drop_unreached_params(Module& module) {
  Edges edges(module);
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::Jump) edges.add(value);
  });
  ir::rewrite(module, [&](Value /*value*/, const Inst& inst) {
    if (!inst.is_construct()) return;
    for (const RegionId label : module.labels(inst)) {
      const RegionKind kind = module[label].kind;
      if (edges.count(label) != 0 || kind == RegionKind::Body || kind == RegionKind::Case) continue;
      for (const Value param : module[label].params) {
        module.replace(param, make_undef(module, module[param].type));
      }
      module.filter_params(label, [](Value /*param*/) { return false; });
    }
  });
}

class UndefRemover {
 public:
  explicit UndefRemover(Module& module) : module_(module) {}

  void run() {
    for (const Value value : module_.insts(Section::Globals)) visit_global(value, module_[value]);
    for_each_body(module_, [&](RegionId body) {
      walk(module_, body, [&](Value value, const Inst& inst) { visit(value, inst, body); });
    });
  }

 private:
  bool has_no_null(const Inst& type) const {
    if (type.op == Op::TypeStruct || type.op == Op::TypeArray) {
      return std::ranges::any_of(type.operands(),
                                 [&](Value part) { return without_null_.contains(part); });
    }
    if (is_kernel(module_)) return is_handle(type) || type.op == Op::TypePipe;
    return is_physical_pointer(type) ||
           (is_pointer(type) && !module_.features.has(Feature::VariablePointers));
  }

  void visit_global(Value value, const Inst& inst) {
    if (inst.op == Op::TypeForwardPointer && !is_kernel(module_))
      without_null_.insert(inst.operand(0));
    if (inst.has(Trait::Type) && has_no_null(inst)) without_null_.insert(value);
    if (inst.op == Op::Undef) {
      const bool may_be_null = facts(module_, inst.type).is_data || is_pointer(module_[inst.type]);
      may_be_null && !without_null_.contains(inst.type)
          ? module_.define(value, {Op::ConstantNull, inst.type})
          : module_.remove(value);
    } else if (!is_ext_inst(inst.op) && std::ranges::any_of(inst.operands(), [&](Value operand) {
                 return module_[operand].op == Op::Undef;
               })) {
      refuse();
    }
  }

  void visit(Value value, const Inst& inst, RegionId body) {
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Value operand = inst.operand(i);
      if (module_[operand].op == Op::Undef) module_.set_operand(value, i, unset(operand, body));
    }
    constexpr uint32_t kUndefinedLane = UINT32_MAX;
    if (inst.op == Op::VectorShuffle && std::ranges::count(inst.literals(), kUndefinedLane) != 0) {
      std::vector<uint32_t> lanes(inst.literals().begin(), inst.literals().end());
      std::ranges::replace(lanes, kUndefinedLane, 0U);
      module_.define(value, {inst.op, inst.type, inst.operands(), lanes});
    }
  }

  /// What stands for `undef` in a function.
  Value unset(Value undef, RegionId body) {
    const Value type = module_[undef].type;
    if (!facts(module_, type).is_data) refuse();
    if (module_[stand_ins_.get(undef)].parent != body) {
      builder_.move_before(module_[body].first);
      const Value loaded = scratch_.load(scratch_.variable(type), type);
      stand_ins_[undef] = loaded;
    }
    return stand_ins_.get(undef);
  }

  [[noreturn]] static void refuse() {
    unsupported("an undefined pointer or handle that has no other spelling");
  }

  Module& module_;
  Builder builder_{module_};
  Scratch scratch_{builder_};
  IdSet<Value> without_null_;
  IdMap<Value, Value> stand_ins_;
};

}  // namespace

void undefs(Module& module) {
  drop_unreached_params(module);
  UndefRemover(module).run();
}

}  // namespace sinter::avoid
