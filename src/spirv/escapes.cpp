#include "spirv/escapes.hpp"

#include <algorithm>

#include "ir/control.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

constexpr int kMaxRepeatDepth = 8;
constexpr int kMaxCarriedLevels = 16;
/// Values and the exits that carry them multiply.
constexpr uint64_t kArgumentsPerValue = 256;

/// A pointer or a handle cannot go through a phi, so it is computed again where it is used.
bool is_worth_repeating(const Module& module, const Inst& inst) {
  if (!inst.type || facts(module, inst.type).is_data) return false;
  if (inst.op == Op::Load) {
    const Inst& pointer = module[module[inst.pointer()].type];
    return pointer.storage_class() == grammar::StorageClass::UniformConstant;
  }
  return inst.has(Trait::Pure) && !inst.has(Trait::Convergent);
}

bool fits_variable(const Module& module, Value type) {
  if (facts(module, type).is_data) return true;
  if (!is_pointer(module[type]) || !module.features.has(Feature::VariablePointers)) return false;
  const grammar::StorageClass storage = module[type].storage_class();
  return storage == grammar::StorageClass::StorageBuffer ||
         storage == grammar::StorageClass::Workgroup;
}

[[noreturn]] void refuse_dispatched_handle() {
  unsupported("a pointer, handle or storage-only value that outlives a dispatched branch");
}

}  // namespace

Escapes::Escapes(Builder& builder, const Decoder& decoder)
    : builder_(builder), module_(builder.module()), decoder_(decoder) {
  for (const Section part : kSections) open(Module::section(part));
}

void Escapes::start_function(RegionId body) {
  regions_[body].closed_at = kNever;
  body_ = body;
  carries_ = true;
  first_nested_ = RegionId(module_.region_count());
}

bool Escapes::seal(RegionId label) {
  regions_[label].sealed_at = now();
  return edges_.count(label) != 0;
}

/// The region whose closing hides `value`.
RegionId Escapes::last_scope_of(Value value) const {
  const Inst& inst = module_[value];
  return is_loop_param(module_, inst) ? module_[inst.parent].next : scope_of(module_, value);
}

Value Escapes::use_slowly(Value value, int depth) {
  const Inst& inst = module_[value];
  if (!inst.parent) decoder_.reject_undefined(value);
  if (is_open(last_scope_of(value), now())) return value;
  if (depth == kMaxRepeatDepth || inst.operand_count > kMaxRepeatDepth ||
      !is_worth_repeating(module_, inst)) {
    return is_far(value) ? load_spilled(value) : reach(value, now());
  }
  InlineVector<Value, kMaxRepeatDepth> operands;
  for (const Value operand : inst.operands()) operands.push_back(use_slowly(operand, depth + 1));
  InstSpec spec = inst.spec();
  spec.operands = operands;
  return builder_.insert(spec);
}

bool Escapes::is_far(Value value) const {
  RegionId side = last_scope_of(value);
  if (side < first_nested_) return false;
  if (!carries_) return fits_variable(module_, module_[value].type);
  if (!facts_of(module_, value).is_data) return false;
  for (int level = 0; level < kMaxCarriedLevels; ++level) {
    side = module_.enclosing(side);
    if (is_open(side, now())) return false;
  }
  return true;
}

Value Escapes::add_variable(Value type, Flags flags) {
  if (!fits_variable(module_, type)) refuse_dispatched_handle();
  Builder builder(module_);
  const Value first = module_[body_].first;
  first ? builder.move_before(first) : builder.move_to_end(body_);
  return builder.variable(type, flags);
}

/// Moves a variable to just outside the closed regions from `closed` outward. Any further out, and
/// loops that it is dead in would have to carry it.
void Escapes::keep_in_sight(Value variable, RegionId closed) {
  while (!is_open(module_.enclosing(closed), now())) closed = module_.enclosing(closed);
  const Value construct = module_[closed].owner;
  module_.hoist(variable, is_in_dispatch_loop() ? std::min(construct, dispatch_loop_) : construct);
}

// A definition dominates its uses, so the last store has always run, with the value that is meant.
Value Escapes::load_spilled(Value value) {
  const Inst& inst = module_[value];
  if (!spills_.get(value)) {
    spills_[value] = add_variable(inst.type, inst.flags & Flag::RelaxedPrecision);
    Builder builder(module_);
    const Region& parent = module_[inst.parent];
    builder.move_before(inst.op != Op::Param               ? inst.next
                        : parent.kind == RegionKind::Merge ? module_[parent.owner].next
                                                           : parent.first);
    builder.store(spills_.get(value), value);
    if (!carries_) keep_in_sight(spills_.get(value), last_scope_of(value));
  }
  const RegionId home = module_[spills_.get(value)].parent;
  if (!is_open(home, now())) keep_in_sight(spills_.get(value), home);
  return builder_.load(spills_.get(value),
                       inst.flags & Flags(Flag::NonUniform, Flag::RelaxedPrecision));
}

void Escapes::reject(Value value) const {
  if (!carries_ && last_scope_of(value) >= first_nested_) refuse_dispatched_handle();
  decoder_.reject_undefined(value);
}

Value Escapes::reach(Value value, uint32_t time) {
  if (stack_is_low()) return on_fresh_stack([&] { return reach(value, time); });
  const uint32_t noted = defined_at_.get(value);
  if ((noted != 0 ? noted : value.index()) > time) reject(value);
  // Find the outermost construct that hides the value.
  RegionId label;
  for (RegionId side = last_scope_of(value); !is_open(side, time); side = module_.enclosing(side)) {
    const Region& region = module_[side];
    if (region.kind == RegionKind::Function) reject(value);
    if (region.kind == RegionKind::Body && is_open(region.next, time)) {
      label = region.next;
      break;
    }
    label = module_[region.owner].merge();
  }
  if (!label) return value;
  if (regions_.get(label).sealed_at > time) reject(value);
  return pass_through(label, value);
}

Value Escapes::pass_through(RegionId label, Value value) {
  const uint64_t key = uint64_t{label.index()} << 32 | value.index();
  if (const auto found = carriers_.find(key); found != carriers_.end()) return found->second;
  const Inst& inst = module_[value];
  if (!inst.type) reject(value);
  argument_count_ += edges_.count(label);
  if (argument_count_ > kArgumentsPerValue * (now() - carriers_.size()))
    unsupported("too many values that outlive too many exits");
  for (const Value jump : edges_.to(label)) module_.add_argument(jump, reach(value, jump.index()));
  const Value carrier = module_.add_param(label, inst.type);
  module_.edit(carrier).flags = inst.flags & Flags(Flag::NonUniform, Flag::RelaxedPrecision);
  defined_at_[carrier] = regions_.get(label).sealed_at;
  carriers_.emplace(key, carrier);
  return carrier;
}

}  // namespace sinter::spirv
