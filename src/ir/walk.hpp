// The shared walks. Each goes in program order, so it meets a definition before its uses.
#pragma once

#include "ir/module.hpp"
#include "support/stack.hpp"

namespace sinter::ir {

/// Calls `visit(value, inst)` for each function that has code.
template <class Visit>
void for_each_function(const Module& module, Visit visit) {
  for (const Value value : module.insts(Section::Functions)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Function && module[inst.body()].first) visit(value, inst);
  }
}

template <class Visit>
void for_each_body(const Module& module, Visit visit) {
  for_each_function(module, [&](Value /*value*/, const Inst& function) { visit(function.body()); });
}

/// Calls `visit(value, inst)` for each instruction in `region`, however deep. A construct comes
/// before its contents. Parameters that have an initializer are visited too, as they use a value.
template <class Visit>
void walk(const Module& module, RegionId region, Visit&& visit) {
  if (stack_is_low()) return on_fresh_stack([&] { walk(module, region, visit); });
  for (Value value = module[region].first; value;) {
    const Inst& inst = module[value];
    visit(value, inst);
    if (inst.is_construct()) {
      for (const RegionId inner : module.regions(inst)) {
        if (module[inner].kind != RegionKind::Continuing) {
          for (const Value param : module[inner].params) visit(param, module[param]);
        }
        walk(module, inner, visit);
      }
    }
    value = inst.step_forward();
  }
}

/// The same, in every function.
template <class Visit>
void walk(const Module& module, Visit&& visit) {
  for_each_body(module, [&](RegionId body) { walk(module, body, visit); });
}

/// Whether `test(inst)` holds for any instruction in `region`, however deep. Unlike the other walks
/// it goes backwards, as a shader tends to have its effects last.
template <class Test>
bool any_inst(const Module& module, RegionId region, const Test& test) {
  if (stack_is_low()) return on_fresh_stack([&] { return any_inst(module, region, test); });
  for (Value value = module[region].last; value; value = module[value].step_back()) {
    const Inst& inst = module[value];
    if (test(inst)) return true;
    if (!inst.is_construct()) continue;
    for (const RegionId inner : module.regions(inst)) {
      if (any_inst(module, inner, test)) return true;
    }
  }
  return false;
}

/// The same, in every function.
template <class Test>
bool any_inst(const Module& module, const Test& test) {
  bool found = false;
  for_each_body(module, [&](RegionId body) { found = found || any_inst(module, body, test); });
  return found;
}

/// Brings up to date the initializers of a construct's parameters.
inline void resolve_initializers(Module& module, const Inst& construct) {
  for (const RegionId inner : module.regions(construct)) {
    for (const Value param : module[inner].params) module.resolve_operands(param);
  }
}

/// Calls `visit(value, inst)` for each instruction, with its operands resolved. `visit` may keep,
/// edit, remove or replace it, and may insert in front of it. No stale use is left behind.
template <class Visit>
void rewrite(Module& module, RegionId region, Visit&& visit) {
  if (stack_is_low()) return on_fresh_stack([&] { rewrite(module, region, visit); });
  for (Value value = module[region].first; value;) {
    const Inst& inst = module[value];
    const Value next = inst.step_forward();
    module.resolve_operands(value);
    visit(value, inst);
    if (inst.is_construct() && inst.parent) {
      resolve_initializers(module, inst);
      for (const RegionId inner : module.regions(inst)) rewrite(module, inner, visit);
    }
    value = next;
  }
}

/// The same, in every function.
template <class Visit>
void rewrite(Module& module, Visit&& visit) {
  for_each_body(module, [&](RegionId body) { rewrite(module, body, visit); });
}

/// The same, after `visit` has met what stands outside functions.
template <class Visit>
void rewrite_all(Module& module, Visit&& visit) {
  for (const Section part : kSections) {
    for (const Value value : module.insts(part)) visit(value, module[value]);
  }
  rewrite(module, visit);
}

inline void resolve_uses(Module& module, RegionId region) {
  rewrite(module, region, [](Value /*value*/, const Inst& /*inst*/) {});
}

inline void resolve_uses(Module& module) {
  for_each_body(module, [&](RegionId body) { resolve_uses(module, body); });
}

}  // namespace sinter::ir
