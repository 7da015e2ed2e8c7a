#include "stage/accesses.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::stage {
namespace {

using namespace ir;

bool is_transfer(Op op) { return op == Op::Load || op == Op::Store || is_interpolation(op); }

/// Whether a transfer through `inst.pointer()` could as well be made of several.
bool is_plain_transfer(const ir::Module& module, const Inst& inst) {
  if (is_interpolation(inst.op)) {
    return inst.type == pointee_of(module, inst.pointer()) && facts(module, inst.type).lanes != 0;
  }
  if (!is_transfer(inst.op) || !analysis::is_plain_access(module, inst.spec())) return false;
  // SPIR-V lets such a conversion feed nothing but this store.
  return inst.op == Op::Load ||
         !has_decoration(module, inst.stored_value(), grammar::Decoration::FPRoundingMode);
}

/// Spells any other use of a pointer with loads and stores.
void spell_as_transfers(Stage& stage, Value value) {
  ir::Module& module = stage.module();
  const Inst& inst = module[value];
  Builder builder(module);
  builder.move_before(value);
  if (inst.op == Op::CopyMemory) {
    builder.store(inst.pointer(), builder.load(inst.copy_source()));
    module.remove(value);
  } else if (inst.op == Op::GlslModf) {
    const Value target = inst.operand(1);
    const Value whole_part = builder.variable(inst.type);
    module.set_operand(value, 1, whole_part);
    builder.move_before(inst.next);
    builder.store(target, builder.load(whole_part));
  } else {
    unsupported(stage.description(), " passes on a pointer to an input or output");
  }
}

}  // namespace

Access::Access(const ir::Module& module, const Port& whole, uint32_t index)
    : port(index),
      leaves(whole.leaves),
      type(pointee_of(module, whole.variable)),
      awaits_vertex_(whole.vertices != 0) {}

bool Access::descend(const ir::Module& module, Value index) {
  const Value whole = type;
  const std::optional<uint64_t> known = known_index(module, index);
  const bool is_inside = known && *known < member_count(module, whole).value_or(0);
  const uint32_t member = is_inside ? static_cast<uint32_t>(*known) : 0;
  type = member_type(module, whole, member);
  if (std::exchange(awaits_vertex_, false)) {
    vertex = index;
    return true;
  }
  const size_t depth = path.size();
  path.push_back(index);
  if (depth >= leaves.front().place.path.size()) {
    lane = index;
    return is_inside || !known;
  }
  const auto index_of = [&](const Leaf& leaf) { return leaf.place.path[depth]; };
  const std::span kept(std::ranges::lower_bound(leaves, member, {}, index_of),
                       std::ranges::upper_bound(leaves, member, {}, index_of));
  // The leaves may date from before the array was specialised.
  if (!kept.empty()) leaves = kept;
  return is_inside && !kept.empty();
}

bool Access::may_reach(const ir::Module& module, const Place& place) const {
  for (size_t i = 0; i < std::min(path.size(), place.path.size()); ++i) {
    if (known_index(module, path[i]).value_or(place.path[i]) != place.path[i]) return false;
  }
  return true;
}

Value Access::repeat_at(Stage& stage, Value pointer) const {
  Builder& builder = stage.builder();
  if (op == Op::Store) return builder.build(op, {}, {pointer, argument});
  if (op == Op::Load) return builder.load(pointer, flags);
  const std::array operands = {pointer, argument};
  const Value result = pointee_of(stage.module(), pointer);
  return builder.build({op, result, Values(operands.data(), argument ? 2 : 1), {}, flags});
}

Value Access::repeat_in(Stage& stage, Value other, Values indices) const {
  std::vector<Value> all = {vertex};
  all.insert(all.end(), indices.begin(), indices.end());
  return repeat_at(stage, address(stage.builder(), other, all));
}

Term Access::read(Stage& stage, const Place& place) const {
  return Term(stage.builder(), repeat_at(stage, stage.pointer(place))).to(kFloat);
}

Accesses::Accesses(const ir::Module& module, size_t port_count)
    : module_(module), numbers_(module.value_count()) {
  usages_.reserve(port_count);
  accesses_.reserve(4 * port_count);
  pointers_.reserve(4 * port_count);
}

void Accesses::add(const Port& port) {
  track(port.variable, Access(module_, port, static_cast<uint32_t>(usages_.size())));
  usages_.emplace_back();
}

void Accesses::track(Value pointer, Access part) {
  pointers_.push_back(std::move(part));
  numbers_[pointer] = static_cast<uint32_t>(pointers_.size());
}

void Accesses::collect() {
  if (usages_.empty()) return;
  walk(module_, [&](Value value, const Inst& inst) {
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const uint32_t number = numbers_.get(inst.operand(i));
      if (number == 0) continue;
      Access access = pointers_[number - 1];
      access.inst = value;
      visit(inst, i, std::move(access));
    }
  });
}

void Accesses::visit(const Inst& inst, uint32_t operand, Access access) {
  Usage& usage = usages_[access.port];
  usage.is_used = true;
  usage.escapes |= operand != 0 || inst.decorations;
  if (operand == 0 && (inst.is_access_chain() || inst.op == Op::CopyObject)) {
    for (const Value index : inst.indices()) usage.is_indexed |= !access.descend(module_, index);
    const Value pointer = access.inst;
    return track(pointer, std::move(access));
  }
  usage.escapes |= !is_plain_transfer(module_, inst);
  usage.is_loaded |= inst.op == Op::Load;
  usage.is_interpolated_at |= is_interpolation(inst.op);
  // A load takes the whole vector instead. A store may not.
  usage.is_indexed |= inst.op != Op::Load && access.lane && !known_index(module_, access.lane);
  access.op = operand == 0 ? inst.op : Op::Nop;
  access.flags = inst.flags;
  if (is_transfer(access.op) && access.op != Op::Load && inst.operand_count > 1) {
    access.argument = inst.operand(1);
  }
  accesses_.push_back(std::move(access));
}

void Accesses::replace(Stage& stage, const std::function<bool(uint32_t)>& is_chosen, size_t depth,
                       const Replacement& build) const {
  ir::Module& module = stage.module();
  for (const Access& original : accesses_) {
    if (!is_chosen(original.port)) continue;
    // One access may have given another its operands.
    Access access = original;
    for (Value* operand : {&access.argument, &access.vertex, &access.lane}) {
      *operand = module.resolve(*operand);
    }
    for (Value& index : access.path) index = module.resolve(index);
    stage.before(access.inst, [&] {
      const Value result = split(stage, access, depth, build);
      if (access.is_store()) return module.remove(access.inst);
      module.replace(access.inst, stage.builder().keeping_non_uniform(result, access.flags));
    });
  }
  remove(stage, is_chosen);
}

void Accesses::remove(Stage& stage, const std::function<bool(uint32_t)>& is_chosen) const {
  for (const std::vector<Access>* uses : {&accesses_, &pointers_}) {
    for (const Access& use : *uses) {
      if (module_[use.inst].parent && is_chosen(use.port)) stage.module().remove(use.inst);
    }
  }
}

Value Accesses::split(Stage& stage, const Access& whole, size_t depth, const Replacement& build) {
  if (stack_is_low()) return on_fresh_stack([&] { return split(stage, whole, depth, build); });
  ir::Module& module = stage.module();
  const bool is_deep_enough = !whole.awaits_vertex_ && whole.path.size() >= depth;
  if (is_deep_enough || facts(module, whole.type).lanes != 0) return build(whole);
  const std::optional<uint32_t> count = member_count(module, whole.type);
  if (!count) unsupported("an input or output whose size is not known: specialise it first");
  std::vector<Value> parts;
  for (uint32_t i = 0; i < *count; ++i) {
    Access part = whole;
    part.descend(module, make_uint(module, i));
    if (whole.is_store()) part.argument = stage.builder().extract(whole.argument, i);
    parts.push_back(split(stage, part, depth, build));
  }
  if (whole.is_store()) return {};
  return stage.builder().build(Op::CompositeConstruct, whole.type, parts);
}

bool Accesses::reach(const Place& place) const {
  const Value initializer = module_[place.variable].initializer();
  if (initializer && (place.path.empty() || module_[initializer].op != Op::ConstantNull))
    return true;
  return std::ranges::any_of(accesses_, [&](const Access& access) {
    return access.variable() == place.variable && access.may_reach(module_, place);
  });
}

bool is_accessed(const Stage& stage, const Place& place) {
  return Accesses(stage.module(), describe_port(stage, place.variable)).reach(place);
}

void replace_accesses(Stage& stage, const Port& port, size_t depth, const Replacement& build) {
  const Value variable = port.variable;
  ir::Module& module = stage.module();
  if (const Value initializer = module[variable].initializer()) {
    if (stage.shares_outputs()) {
      unsupported("a built-in output of ", stage.description(), " has an initializer");
    }
    stage.at_start([&] { stage.builder().store(variable, initializer); });
    module.filter_operands(variable, [](uint32_t /*index*/) { return false; });
  }
  std::optional<Accesses> accesses(std::in_place, module, port);
  if (accesses->usage().escapes) {
    for (const Access& access : accesses->all()) {
      // A copy within the variable is here twice.
      if (!is_transfer(access.op) && module[access.inst].parent)
        spell_as_transfers(stage, access.inst);
    }
    accesses.emplace(module, port);
  }
  accesses->replace(
      stage, [](uint32_t /*port*/) { return true; }, depth, build);
  stage.is_untidy |= !accesses->all().empty();
  resolve_uses(module);
}

void replace_reads(Stage& stage, const Place& place,
                   const std::function<Term(const Access&)>& build) {
  const ir::Module& module = stage.module();
  Builder& builder = stage.builder();
  replace_accesses(
      stage, describe_port(stage, place.variable), place.path.size(), [&](const Access& access) {
        if (!access.may_reach(module, place)) return access.repeat(stage);
        Term result = build(access);
        if (access.lane) result = result.at({builder, access.lane});
        for (size_t i = 0; i < place.path.size(); ++i) {
          if (known_index(module, access.path[i])) continue;
          const Term is_here = equal(Term(builder, access.path[i]).to(kUint), place.path[i]);
          result = select(is_here, result, Term(builder, access.repeat(stage)).to(kFloat));
        }
        return result.to(Number::of(facts(module, access.type))).value();
      });
}

}  // namespace sinter::stage
