// Mark and sweep. Effects are live, and whatever a live instruction needs is live:
//
// - its operands and type, and the construct that it stands in;
// - for a construct, the jumps to its labels, but not their arguments;
// - for a parameter, its argument in each of those jumps;
// - for a local, Private or Workgroup variable, the stores to it;
// - for a construct that no effect follows, the Returns within it.
//
// So a loop or a branch with no effect goes as a whole, and so do values that only feed each other
// round a loop. Debug info keeps no code and no variable alive.
//
// One walk goes backwards, so it meets nearly every value after all its uses, and knows by then
// whether it is live. A work list takes the few that turn out live after it has passed them.

#include "opt/remove_dead_code.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/aliasing.hpp"
#include "analysis/memory.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/edges.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "stage/variables.hpp"
#include "support/id_lists.hpp"
#include "support/small_vector.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

constexpr std::array kConstructs = {Op::If, Op::Loop, Op::Scope, Op::Switch};

uint32_t construct_bit(Op op) {
  return 1U << (std::ranges::find(kConstructs, op) - kConstructs.begin());
}

bool is_variable(const Inst& inst) {
  return inst.op == Op::Variable || inst.op == Op::UntypedVariableKHR;
}

/// Some inputs act by being declared: they turn on sample shading, or pass through a stage.
bool acts_unread(const Module& module, Value input) {
  return stage::forces_sample_shading(module, input) ||
         stage::is_declared(module, input, Decoration::PassthroughNV);
}

bool must_stay(const Module& module, Value global, Pruning pruning) {
  const Inst& inst = module[global];
  if (inst.has(Trait::Type)) return false;
  if (is_ext_inst(inst.op)) return true;
  if (inst.decorations && has_decoration(module, global, Decoration::LinkageAttributes))
    return true;
  if (!is_variable(inst)) {
    return inst.decorations &&
           (has_decoration(module, global, Decoration::BuiltIn) ||
            (!pruning.constants && has_decoration(module, global, Decoration::SpecId)));
  }
  switch (inst.storage_class()) {
    case StorageClass::Private: return false;
    case StorageClass::Workgroup: return analysis::initializes_others(module, inst);
    case StorageClass::Input:
      return !pruning.inputs || module.features.has(Feature::FixedInputs) ||
             acts_unread(module, global);
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant:
    case StorageClass::AtomicCounter: return !pruning.bindings && !is_kernel(module);
    default: return true;
  }
}

class DeadCode {
 public:
  explicit DeadCode(Module& module) : module_(module), states_(module.value_count()) {}

  void run(Pruning pruning) {
    for (const Section part : {Section::Header, Section::Sources}) {
      for (const Value value : module_.insts(part)) {
        mark(value);
        reach(value, module_[value]);
      }
    }
    for (const Section part : {Section::Functions, Section::Globals}) {
      for (Value value = module_[Module::section(part)].last; value;) {
        const Inst& inst = module_[value];
        if (!is_live(value) && must_stay(module_, value, pruning)) mark(value);
        if (is_live(value) && is_plain(inst)) {
          follow_plain(inst);
        } else {
          reach(value, inst);
        }
        value = inst.previous;
      }
      scan_live_functions();
    }
    sweep();
  }

 private:
  enum class State : uint8_t { Unknown, Live, Doubtful };

  bool is_live(Value value) const { return states_[value.index()] == State::Live; }

  [[gnu::always_inline]] void mark(Value value) {
    if (std::exchange(states_[value.index()], State::Live) == State::Doubtful) [[unlikely]] {
      postpone(value);
    }
  }
  [[gnu::noinline]] void postpone(Value value) { late_.push_back(value); }
  void mark_all(Values values) {
    for (const Value value : values) mark(value);
  }

  void reach(Value value, const Inst& inst) {
    if (is_live(value)) return follow(value, inst);
    states_[value.index()] = State::Doubtful;
    doubtful_.push_back(value);
  }

  void catch_up() {
    while (!late_.empty()) {
      const Value value = late_.back();
      late_.pop_back();
      follow(value, module_[value]);
    }
  }

  void scan_live_functions() {
    for (catch_up(); !bodies_.empty(); catch_up()) {
      const RegionId body = bodies_.back();
      bodies_.pop_back();
      mark_all(module_[body].params);
      is_at_end_ = module_[module_[body].last].op == Op::Return;
      scan(body, {});
    }
  }

  /// Whether it needs its type and its operands, and beyond those only its construct.
  bool is_plain(const Inst& inst) const {
    return (inst.has({Trait::Pure, Trait::Type, Trait::Constant}) || inst.op == Op::Load) &&
           !inst.location && !decorations_name_ids_;
  }

  [[gnu::always_inline]] void follow_plain(const Inst& inst) {
    mark(inst.type);
    inst.touch_operands([&](Value operand) { mark(operand); });
  }

  void follow(Value value, const Inst& inst) {
    mark(module_[inst.parent].owner);
    if (inst.location) mark_location(inst.location);
    if (decorations_name_ids_) mark_decorations(inst);
    follow_special(value, inst) ? follow_plain(inst) : mark(inst.type);
  }

  void mark_decorations(const Inst& inst) {
    for (const Value decoration : module_.list(inst.decorations)) {
      mark_all(module_[decoration].operands());
    }
  }

  /// Returns whether its operands are live too.
  bool follow_special(Value value, const Inst& inst) {
    switch (inst.op) {
      case Op::Jump: return false;
      case Op::EntryPoint: mark(inst.entry_function()); return false;
      case Op::ExtInst:
      case Op::ExtInstWithForwardRefsKHR:
        if (!module_.is_global(value) || !debug_op(module_, inst.spec())) break;
        mark_weakly(inst);
        return false;
      case Op::Function: bodies_.push_back(inst.body()); break;
      case Op::Param:
        for (const Value jump : edges_.to(inst.parent))
          mark(module_[jump].operand(inst.position()));
        break;
      case Op::Variable:
        for (const Value store : waiting_.to(value)) mark(store);
        break;
      case Op::If:
      case Op::Loop:
      case Op::Scope:
      case Op::Switch:
        live_constructs_ |= construct_bit(inst.op);
        for (const RegionId label : module_.labels(inst)) {
          for (const Value jump : edges_.to(label)) mark(jump);
        }
        for (const Value early_return : waiting_.to(value)) mark(early_return);
        break;
      default: break;
    }
    return true;
  }

  /// Keeps the constants and other records that a debug instruction names.
  void mark_weakly(const Inst& record) {
    mark(record.type);
    for (const Value stale : record.operands()) {
      const Value operand = module_.resolve(stale);
      const Inst& inst = module_[operand];
      if (inst.parent && module_.is_global(operand) && !is_variable(inst) &&
          inst.op != Op::Function) {
        mark(operand);
      }
    }
  }

  void mark_location(LocationId id) {
    if (!live_locations_.insert(id)) return;
    mark_weakly(module_[module_[id].debug_line]);
    mark_weakly(module_[module_[id].debug_scope]);
  }

  void scan(RegionId region, Value loop) {
    if (stack_is_low()) return on_fresh_stack([&] { scan(region, loop); });
    const bool has_records = module_.has_records();
    bool needs_owner = false;
    for (Value value = module_[region].last; value;) {
      const Inst& inst = module_[value];
      if (has_records) keep_records(value);
      if (is_live(value) && is_plain(inst) && !(loop && may_be_waiting(inst))) {
        follow_plain(inst);
        needs_owner = true;
      } else {
        if (!inst.has(Trait::Pure)) scan_impure(value, inst, loop);
        reach(value, inst);
      }
      value = inst.step_back();
    }
    if (needs_owner) mark(module_[region].owner);
    for (const Value param : module_[region].params) reach(param, module_[param]);
  }

  void scan_impure(Value value, const Inst& inst, Value loop) {
    if (inst.is_construct()) {
      if (module_[inst.parent].kind == RegionKind::Function) ending_ = is_at_end_ ? value : Value();
      scan(inst.merge(), loop);
      for (const RegionId inner : module_.regions(inst)) {
        scan(inner, inst.op == Op::Loop ? value : loop);
      }
      catch_up();
    } else if (inst.op == Op::Jump) {
      scan_jump(value, inst);
    } else if (inst.op == Op::Unreachable) {
      mark_location(inst.location);
    } else if (analysis::only_stores(inst.op)) {
      scan_store(value, inst);
    } else if (inst.op == Op::Return) {
      scan_return(value, inst);
    } else if (inst.has(Trait::Terminator) || analysis::has_effects(module_, inst)) {
      is_at_end_ = false;
      mark(value);
    } else if (loop && may_be_waiting(inst)) {
      is_at_end_ = false;
      mark(loop);
    }
  }

  /// What is live already will not look at this jump again.
  void scan_jump(Value value, const Inst& jump) {
    edges_.add(value);
    const Region& target = module_[jump.target()];
    if (is_live(target.owner)) mark(value);
    for (uint32_t i = 0; i < jump.operand_count; ++i) {
      if (is_live(target.params[i])) mark(jump.operand(i));
    }
  }

  /// A loop that reads coherent memory may be waiting for another invocation to write it.
  bool may_be_waiting(const Inst& inst) const {
    if (!module_.features.has(Feature::Coherent)) return false;
    return inst.op == Op::ImageRead ||
           (inst.op == Op::Load &&
            analysis::address_of(module_, inst.pointer()).space == analysis::Space::Buffer);
  }

  void keep_records(Value before) {
    for (const Value record : module_.list(module_.first_record(before))) {
      mark_weakly(module_[record]);
      mark_location(module_[record].location);
    }
  }

  void scan_store(Value store, const Inst& inst) {
    // What is there already will do for an undefined value.
    if (inst.op == Op::Store && module_[inst.stored_value()].op == Op::Undef &&
        analysis::is_plain_access(module_, inst.spec())) {
      return;
    }
    is_at_end_ = false;
    const Value variable = analysis::sole_witness_of(module_, inst);
    !variable || is_live(variable) ? mark(store) : waiting_.add(variable, store);
  }

  /// Leaving early skips only the rest of the outermost construct, if no effect follows that.
  void scan_return(Value value, const Inst& inst) {
    const bool is_early = module_[inst.parent].kind != RegionKind::Function;
    is_early&& ending_ && !is_live(ending_) ? waiting_.add(ending_, value) : mark(value);
  }

  void sweep() {
    for (const Op op : kConstructs) {
      if ((live_constructs_ & construct_bit(op)) == 0) module_.rule_out(op);
    }
    if (live_constructs_ == 0) module_.rule_out(Op::Jump);
    for (const Value value : module_.insts(Section::Header)) {
      const Inst& inst = module_[value];
      if (inst.op != Op::EntryPoint) continue;
      module_.filter_operands(value, [&](uint32_t i) { return is_live(inst.operand(i)); });
    }
    for (const Value value : doubtful_) {
      const Inst& inst = module_[value];
      if (is_live(inst.op == Op::TypeForwardPointer ? inst.operand(0) : value)) continue;
      if (inst.op != Op::Param) {
        if (!inst.has(Trait::Terminator)) module_.remove(value);
      } else if (inst.parent) {
        edges_.filter_params(module_, inst.parent, [&](Value param) { return is_live(param); });
      }
    }
  }

  Module& module_;
  bool decorations_name_ids_ =
      module_.may_have(Op::DecorateId) || module_.may_have(Op::MemberDecorateIdEXT);
  /// By a value's index. Nothing is added to the module meanwhile.
  SmallVector<State, 1024> states_;
  uint32_t live_constructs_ = 0;
  IdSet<LocationId> live_locations_;
  /// What was not known to be live when the walk passed it, and what has turned out live since.
  SmallVector<Value, 1024> doubtful_;
  SmallVector<Value> late_;
  /// Of the live functions that are still to be scanned.
  SmallVector<RegionId> bodies_;
  Edges edges_{module_};
  /// The stores that wait for their variable to be live, and the Returns for their construct.
  IdLists<Value, Value> waiting_;
  /// Whether the walk has met no effect in this function yet.
  bool is_at_end_ = false;
  /// The outermost construct that the walk is in, if it had met none before.
  Value ending_;
};

}  // namespace

void remove_dead_code(Module& module, Pruning pruning) { DeadCode(module).run(pruning); }

}  // namespace sinter::opt
