// One walk keeps the current value of each variable. A load is replaced by that value, and a store
// changes it. A label takes a parameter for each variable that its construct stores to and that may
// be read afterwards, and every jump to it passes the current values:
//
//     store x, 0;  if c { store x, 1 };  load x     =>     %x = if c { exit(1) } else { exit(0) }
//
// Parameters whose arguments all turn out the same are left for `simplify`. A pointer parameter
// that the function only reads is a variable too, whose value is loaded once, on entry.

#include "opt/promote_variables.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "analysis/locals.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/record_cursor.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/small_vector.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::Locals;

class Promoter {
 public:
  explicit Promoter(Module& module) : module_(module), locals_(module) {}

  void run(RegionId body) {
    locals_.analyze(body);
    variables_ = locals_.variables();
    if (std::ranges::all_of(variables_, &Locals::Variable::escapes)) return;
    states_.clear();
    states_.resize(variables_.size());
    if (!declarations_.empty()) declarations_.clear();
    for (uint32_t param = 1; param <= locals_.param_count(); ++param) {
      const Locals::Variable& local = variables_[param];
      if (local.escapes) continue;
      const Flags flags = module_[local.value].flags & Flag::RelaxedPrecision;
      states_[param].current = module_.create({Op::Load, type_of(param), {local.value}, {}, flags});
      module_.edit(states_[param].current).location = module_[local.first_access].location;
    }
    visit(body);
    // Only now, or the walk would have promoted these loads too.
    for (uint32_t param = locals_.param_count(); param != 0; --param) {
      if (const Value load = states_[param].current)
        module_.insert(body, module_[body].first, load);
    }
  }

 private:
  struct State {
    /// Null while it is undefined.
    Value current;
    /// The last construct found to store to it.
    RegionId seen_in;
  };
  /// A range of `pool_`.
  struct Range {
    uint32_t first = 0;
    uint32_t end = 0;
  };
  struct Entry {
    uint32_t variable;
    Value value;
  };

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      if (module_.has_records()) find_declarations(value);
      if (inst.op == Op::Load || inst.op == Op::Store || inst.is_access_chain()) {
        promote(value, inst, locals_.index_of(inst.pointer()));
      } else if (inst.has(Trait::Pure)) {
        continue;
      } else if (inst.is_construct()) {
        visit_construct(inst);
      } else if (inst.op == Op::Jump) {
        const Range passed = carried_.get(inst.target());
        for (uint32_t i = passed.first; i < passed.end; ++i) {
          module_.add_argument(value, current(pool_[i].variable));
        }
      } else if (inst.op == Op::Variable) {
        promote(value, inst, locals_.index_of(value));
      }
    }
  }

  [[gnu::always_inline]] void promote(Value value, const Inst& inst, uint32_t variable) {
    const Locals::Variable& local = variables_[variable];
    if (local.escapes) return;
    if (inst.op == Op::Load) {
      const bool is_whole = inst.pointer() == local.value && !inst.flags.has(Flag::NonUniform);
      return module_.replace(value, is_whole ? current(variable) : read(variable, value));
    }
    if (inst.op == Op::Store) {
      const bool is_whole = inst.pointer() == local.value;
      assign(variable, is_whole ? inst.stored_value() : written(variable, value), inst.next);
    } else if (inst.op == Op::Variable) {
      states_[variable].current = inst.initializer();
    }
    module_.remove(value);
  }

  Value type_of(uint32_t variable) const { return pointee_of(module_, variables_[variable].value); }

  Value current(uint32_t variable) {
    const Value value = states_[variable].current;
    return value ? value : make_undef(module_, type_of(variable));
  }

  /// Fills `path_`, and returns the dynamic lane that follows it, if any.
  Value find_path(Value pointer) {
    if (stack_is_low()) return on_fresh_stack([&] { return find_path(pointer); });
    const Inst& chain = module_[pointer];
    if (!chain.is_access_chain()) {
      path_.clear();
      return {};
    }
    find_path(chain.pointer());
    Value type = pointee_of(module_, chain.pointer());
    for (const Value index : chain.indices()) {
      const std::optional<uint64_t> member = known_index(module_, index);
      // This walk may just have made a lane known, and a literal must not be out of range.
      const TypeFacts whole = facts(module_, type);
      if (!member || (whole.is_vector() && *member >= whole.lanes)) return index;
      type = member_type(module_, type, *member);
      path_.push_back(static_cast<uint32_t>(*member));
    }
    return {};
  }

  Value extract_path(Value whole, Flags flags) {
    if (path_.empty()) return whole;
    const Value type = type_at(module_, module_[whole].type, path_);
    return builder_.insert({Op::CompositeExtract, type, {whole}, path_, flags});
  }

  Value read(uint32_t variable, Value load) {
    const Inst& inst = module_[load];
    builder_.move_before(load);
    const Value lane = find_path(inst.pointer());
    Value part = extract_path(current(variable), inst.flags);
    if (lane)
      part = builder_.insert({Op::VectorExtractDynamic, inst.type, {part, lane}, {}, inst.flags});
    return builder_.keeping_non_uniform(part, inst.flags);
  }

  /// The whole variable, after a store to part of it.
  Value written(uint32_t variable, Value store) {
    builder_.move_before(store);
    const Value pointer = module_[store].pointer();
    Value value = module_[store].stored_value();
    const Flags flags = module_[variables_[variable].value].flags & Flag::RelaxedPrecision;
    if (const Value lane = find_path(pointer)) {
      const Value vector = extract_path(current(variable), flags);
      value = builder_.insert(
          {Op::VectorInsertDynamic, module_[vector].type, {vector, value, lane}, {}, flags});
    }
    if (path_.empty()) return value;
    return builder_.insert(
        {Op::CompositeInsert, type_of(variable), {value, current(variable)}, path_, flags});
  }

  void visit_construct(const Inst& construct) {
    resolve_initializers(module_, construct);
    const RegionId merge = construct.merge();
    const Locals::Extent extent = locals_.extent(merge);
    const Range stored = collect_stored(merge, extent);
    const uint32_t outer_loop_start = loop_start_;

    add_params(merge, stored, extent.end);
    if (construct.op == Op::Loop) loop_start_ = extent.start;
    for (const RegionId region : module_.regions(construct)) {
      const Locals::Extent part = locals_.extent(region);
      if (construct.op == Op::Loop || part.jump_count != 0) add_params(region, stored, part.start);
    }
    for (const RegionId region : module_.regions(construct)) {
      enter(region, stored, module_[region].first);
      visit(region);
    }
    loop_start_ = outer_loop_start;
    enter(merge, stored, construct.next);
    pool_.resize(stored.first);
  }

  /// The variables from outside that a construct stores to, with their values before it.
  Range collect_stored(RegionId merge, const Locals::Extent& extent) {
    const auto first = static_cast<uint32_t>(pool_.size());
    for (const uint32_t variable : locals_.stores(extent)) {
      const Locals::Variable& local = variables_[variable];
      if (local.escapes || local.start > extent.start || local.last_read == 0) continue;
      State& state = states_[variable];
      if (std::exchange(state.seen_in, merge) != merge) pool_.push_back({variable, state.current});
    }
    return {first, static_cast<uint32_t>(pool_.size())};
  }

  /// Gives `label`, which is at `position`, a parameter for each stored variable still to be read.
  void add_params(RegionId label, Range stored, uint32_t position) {
    const RegionKind kind = module_[label].kind;
    const bool is_entered = kind == RegionKind::Body || kind == RegionKind::Case;
    const auto first = static_cast<uint32_t>(pool_.size());
    for (uint32_t i = stored.first; i < stored.end; ++i) {
      const uint32_t variable = pool_[i].variable;
      const Locals::Variable& local = variables_[variable];
      if (local.last_read <= position && local.start > loop_start_) continue;
      const Value param =
          module_.add_param(label, type_of(variable), is_entered ? current(variable) : Value());
      module_.edit(param).flags = module_[local.value].flags & Flag::RelaxedPrecision;
      pool_.push_back({variable, param});
    }
    carried_[label] = {first, static_cast<uint32_t>(pool_.size())};
  }

  void enter(RegionId label, Range stored, Value first_instruction) {
    for (uint32_t i = stored.first; i < stored.end; ++i) {
      states_[pool_[i].variable].current = pool_[i].value;
    }
    const Range params = carried_.get(label);
    for (uint32_t i = params.first; i < params.end; ++i) {
      assign(pool_[i].variable, pool_[i].value, first_instruction);
    }
  }

  /// Sets a variable, and tells the debugger so in front of `before`.
  void assign(uint32_t variable, Value value, Value before) {
    states_[variable].current = value;
    if (!declarations_.empty()) describe_change(variable, value, before);
  }

  void describe_change(uint32_t variable, Value value, Value before) {
    const auto found = declarations_.find(variable);
    if (found != declarations_.end()) describe(module_[found->second], value, before);
  }

  void describe(const Inst& declaration, Value value, Value before) {
    constexpr auto kDebugValue = static_cast<uint32_t>(DebugOp::DebugValue);
    const Value record =
        module_.create({declaration.op, declaration.type, declaration.operands(), {kDebugValue}});
    module_.set_operand(record, debug_operand::kSubject, value);
    module_.edit(record).location = declaration.location;
    module_.attach_record(before, record);
  }

  /// A DebugDeclare of a promoted variable gives way to a DebugValue at each change.
  void find_declarations(Value before) {
    for (const Value record : records_.unseen(before)) {
      const Inst& inst = module_[record];
      const Value subject = module_.resolve(inst.operand(debug_operand::kSubject));
      const uint32_t variable = locals_.index_of(subject);
      if (debug_op(module_, inst.spec()) != DebugOp::DebugDeclare ||
          variable >= variables_.size() || variables_[variable].value != subject ||
          variables_[variable].escapes) {
        continue;
      }
      declarations_[variable] = record;
      if (const Value value = states_[variable].current) describe(inst, value, before);
      module_.set_operand(record, debug_operand::kSubject, {});
    }
  }

  Module& module_;
  Builder builder_{module_};
  RecordCursor records_{module_};
  Locals locals_;
  std::span<const Locals::Variable> variables_;
  SmallVector<State> states_;
  /// A stack of lists, those of inner constructs on top.
  SmallVector<Entry> pool_;
  /// The variables that each label takes, with its parameters for them.
  IdMap<RegionId, Range> carried_;
  /// Where the innermost loop starts. A variable that starts before it may be read next time round.
  uint32_t loop_start_ = 0;
  SmallVector<uint32_t, 32> path_;
  std::unordered_map<uint32_t, Value> declarations_;
};

}  // namespace

void promote_variables(Module& module) {
  if (!module.may_have_locals()) return;
  Promoter promoter(module);
  for_each_body(module, [&](RegionId body) { promoter.run(body); });
}

void promote_variables_in(Module& module, List<RegionId> bodies) {
  Promoter promoter(module);
  for (const RegionId body : bodies) promoter.run(body);
}

}  // namespace sinter::opt
