#include "analysis/locals.hpp"

#include <algorithm>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/kernels.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {
constexpr uint64_t kArgumentsPerInstruction = 32;
/// A variable that is stored no further than this below its declaration is never too deep.
constexpr uint32_t kShallow = 32;
constexpr uint64_t kLevelsPerInstruction = 8;
}  // namespace

void Locals::analyze(RegionId body) {
  variables_.clear();
  variables_.push_back({.escapes = true});
  stores_.clear();
  const bool knows_all_params = declare_params(body);
  param_count_ = static_cast<uint32_t>(variables_.size() - 1);
  const uint32_t start = position_;
  visit(body);
  if (param_count_ != 0) settle_params(knows_all_params);
  for (Variable& variable : variables_) {
    const Inst& first = module_[variable.first_access];
    if (first.op == Op::Store && first.pointer() == variable.value &&
        first.parent == variable.home) {
      variable.start = variable.first_position;
      variable.depth = variable.home_depth;
    }
  }
  pin_if_too_deep(position_ - start);
}

/// Each construct around a store would pass its variable on, so the code could grow by the
/// variables times the depth.
void Locals::pin_if_too_deep(uint32_t size) {
  const auto is_deep = [](const Variable& variable) {
    return variable.store_depth > variable.depth + kShallow;
  };
  uint64_t levels = 0;
  for (const Variable& variable : variables_) {
    if (is_deep(variable)) levels += variable.store_depth - variable.depth;
  }
  if (levels <= kLevelsPerInstruction * size) return;
  for (Variable& variable : variables_) variable.escapes |= is_deep(variable);
}

/// Returns whether every way into the caller's locals is now a variable.
bool Locals::declare_params(RegionId body) {
  // After a cast, a parameter may point to any memory at all. In a kernel it may be null too.
  if (module_.may_have(kPointerCast) || is_kernel(module_)) return false;
  for (const Value param : module_[body].params) {
    const Inst& type = module_[module_[param].type];
    if (!is_pointer(type)) {
      if (!is_handle(type) && facts_of(module_, param).has_opaque_part) return false;
    } else if (type.storage_class() == grammar::StorageClass::Function) {
      if (type.op != Op::TypePointer || !declare(param, module_[param])) return false;
    }
  }
  return true;
}

/// Two parameters may point to one variable, so a write through any might change the others.
void Locals::settle_params(bool knows_all) {
  const std::span<Variable> params = std::span(variables_).subspan(1, param_count_);
  const bool are_constant =
      knows_all && std::ranges::none_of(params, &Variable::escapes) &&
      std::ranges::none_of(stores_, [&](uint32_t index) { return index <= param_count_; });
  for (Variable& param : params) {
    // Reading it whole pays if it is a scalar or vector, and if that saves a load.
    param.escapes = !are_constant || param.last_read == param.first_position ||
                    facts(module_, pointee_of(module_, param.value)).kind == ScalarKind::None;
  }
}

void Locals::visit(RegionId region) {
  if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
  open_.insert(region);
  for (Value value = module_[region].first; value; value = module_[value].step_forward()) {
    const Inst& inst = module_[value];
    ++position_;
    uint32_t any_variable = 0;
    inst.touch_operands([&](Value operand) { any_variable |= index_of_.get(operand); });
    if (any_variable != 0) {
      is_simple_access(inst) ? note_access(any_variable, value, inst) : note_uses(value, inst);
    }
    if (inst.has(Trait::Pure)) continue;
    if (inst.op == Op::Variable) declare(value, inst);
    if (inst.is_construct()) {
      visit_construct(inst);
    } else if (inst.op == Op::Jump) {
      ++extents_[inst.target()].jump_count;
    }
  }
  open_.erase(region);
}

void Locals::visit_construct(const Inst& construct) {
  Extent extent = {.start = position_, .first_store = static_cast<uint32_t>(stores_.size())};
  ++depth_;
  for (const RegionId region : module_.regions(construct)) {
    for (const Value param : module_[region].params) note_uses(param, module_[param]);
    extents_[region].start = position_;
    visit(region);
  }
  --depth_;
  extent.end = position_;
  extent.end_store = static_cast<uint32_t>(stores_.size());
  for (const RegionId label : module_.labels(construct)) {
    extent.jump_count += extents_[label].jump_count;
  }
  extents_[construct.merge()] = extent;
  if (extent.jump_count > kArgumentsPerInstruction) pin_if_too_many(extent);
}

/// Each jump would pass each variable, so the two together could make the code grow quadratically.
void Locals::pin_if_too_many(const Extent& extent) {
  std::vector<uint32_t> stored(stores(extent).begin(), stores(extent).end());
  std::ranges::sort(stored);
  stored.erase(std::unique(stored.begin(), stored.end()), stored.end());
  if (stored.size() * extent.jump_count <= kArgumentsPerInstruction * (extent.end - extent.start))
    return;
  for (const uint32_t index : stored) variables_[index].escapes = true;
}

bool Locals::declare(Value value, const Inst& inst) {
  const TypeFacts type = facts(module_, pointee_of(module_, value));
  if (!type.is_data || type.has_volatile_member || !is_plain_variable(module_, inst)) return false;
  index_of_[value] = static_cast<uint32_t>(variables_.size());
  variables_.push_back({.value = value, .start = position_, .depth = depth_});
  return true;
}

/// Whether it is a plain load or store, whose only variable is the one that it accesses.
inline bool Locals::is_simple_access(const Inst& inst) const {
  const bool is_access =
      inst.op == Op::Load || (inst.op == Op::Store && index_of_.get(inst.stored_value()) == 0);
  return is_access && inst.literal_count == 0 && !inst.decorations &&
         !module_.features.has(Feature::Volatile);
}

void Locals::note_uses(Value value, const Inst& inst) {
  for (uint32_t i = 0; i < inst.operand_count; ++i) {
    const uint32_t index = index_of_.get(inst.operand(i));
    if (index == 0) continue;
    const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
    if (i == 0 && is_access && !inst.decorations && is_plain_access(module_, inst.spec())) {
      note_access(index, value, inst);
    } else if (i == 0 && inst.is_access_chain() && is_followable(inst)) {
      index_of_[value] = index;
    } else {
      variables_[index].escapes = true;
    }
  }
}

bool Locals::is_followable(const Inst& chain) const {
  // With at least one step in each chain, a chain of chains is no longer than its type is deep.
  if (chain.decorations || chain.indices().empty()) return false;
  // In a kernel, such an index may run on past its vector.
  const bool ends_in_dynamic_lane =
      !is_kernel(module_) && !known_index(module_, chain.indices().back()) &&
      facts(module_, type_before_last_index(module_, chain)).is_vector();
  return is_fixed_path(
      module_, pointee_of(module_, chain.pointer()),
      chain.indices().first(chain.indices().size() - (ends_in_dynamic_lane ? 1 : 0)));
}

inline void Locals::note_access(uint32_t index, Value value, const Inst& inst) {
  Variable& variable = variables_[index];
  if (!variable.first_access) {
    variable.first_access = value;
    variable.first_position = position_;
    variable.home = inst.parent;
    variable.home_depth = depth_;
  }
  for (; !open_.contains(variable.home); --variable.home_depth)
    variable.home = module_.enclosing(variable.home);
  if (inst.op == Op::Store) {
    stores_.push_back(index);
    variable.store_depth = std::max(variable.store_depth, depth_);
  }
  if (inst.op == Op::Load || inst.pointer() != variable.value) variable.last_read = position_;
}

}  // namespace sinter::analysis
