#include "ir/verifier.hpp"

#include <algorithm>
#include <vector>

#include "ir/control.hpp"
#include "ir/debug_info.hpp"
#include "ir/kernels.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::ir {
namespace {

class Verifier {
 public:
  explicit Verifier(const Module& module)
      : module_(module), visible_(module.value_count()), open_(module.region_count()) {}

  void run() {
    // Entry points, calls and debug records may look forward.
    for (const Section part : {Section::Header, Section::Sources, Section::Globals}) {
      check_section(part);
    }
    check_section(Section::Functions);
    for (const Section part : {Section::Header, Section::Globals, Section::Functions}) {
      for (const Value value : module_.insts(part)) check_global(module_[value]);
    }
    for_each_function(module_, [&](Value /*value*/, const Inst& function) {
      function_ = &function;
      check_region(function.body(), 0);
    });
  }

 private:
  static void require(bool holds, const Inst& inst, const char* problem) {
    if (!holds) invalid("bad ", grammar::name(inst.op), ": ", problem);
  }

  void check_links(RegionId region) const {
    Value previous;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      require(inst.parent == region && inst.previous == previous, inst, "its links are broken");
      previous = value;
    }
    if (module_[region].last != previous) invalid("a region's list is broken");
  }

  void check_section(Section part) {
    check_links(Module::section(part));
    for (const Value value : module_.insts(part)) {
      const Inst& inst = module_[value];
      const bool is_trailer = part == Section::Functions && is_ext_inst(inst.op);
      require(section_of(inst.op) == part || is_trailer, inst, "it is in the wrong section");
      if (inst.op == Op::TypeForwardPointer) {
        require(is_address(module_, module_[inst.operand(0)]), inst, "it names no such pointer");
        visible_.insert(inst.operand(0));
      }
      if (part != Section::Header && !is_ext_inst(inst.op)) check_uses(inst);
      visible_.insert(value);
    }
  }

  void check_global(const Inst& inst) const {
    check_uses(inst);
    check_types(module_, inst);
    check_decorations(inst);
    if (inst.op == Op::Variable) {
      require(inst.storage_class() != grammar::StorageClass::Function, inst, "it is not local");
    }
  }

  void check_uses(const Inst& inst) const {
    require(!inst.type || visible_.contains(inst.type), inst, "its type is not declared");
    for (const Value operand : inst.operands()) {
      // A debug record's hold on a variable or a function is weak.
      const bool is_weak = inst.parent == Module::section(Section::Globals) &&
                           debug_op(module_, inst.spec()) && operand != inst.operand(0);
      require(visible_.contains(operand) || is_weak, inst, "an operand is not in scope");
    }
  }

  void check_decorations(const Inst& inst) const {
    for (const Value decoration : module_.list(inst.decorations)) {
      for (const Value operand : module_[decoration].operands()) {
        require(visible_.contains(operand), inst, "a decoration's operand is not in scope");
      }
    }
  }

  void show_params(RegionId region) {
    uint32_t position = 0;
    for (const Value param : module_[region].params) {
      const Inst& inst = module_[param];
      require(inst.op == Op::Param && inst.parent == region && inst.position() == position++, inst,
              "it is no parameter");
      require(visible_.contains(inst.type) && module_[inst.type].has(Trait::Type), inst,
              "its type is not declared");
      visible_.insert(param);
      scope_.push_back(param);
    }
  }

  void close_scope(size_t size) {
    for (; scope_.size() > size; scope_.pop_back()) visible_.erase(scope_.back());
  }

  void check_region(RegionId region, uint32_t depth) {
    if (stack_is_low()) return on_fresh_stack([&] { check_region(region, depth); });
    // A conditional exit is no construct in SPIR-V, so it may stand at the limit.
    if (depth > kMaxNesting + 1) invalid("constructs nest more than ", kMaxNesting, " deep");
    check_links(region);
    if (!module_[region].first) invalid("a region is empty");
    const size_t outer = scope_.size();
    if (module_[region].kind != RegionKind::Body) show_params(region);
    open_.insert(region);
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      require(may_stand_in_function(inst.op), inst, "it cannot stand in a function");
      require(inst.has(Trait::Terminator) == !inst.next, inst,
              "a region must end with its only terminator");
      check_uses(inst);
      check_types(module_, inst);
      check_decorations(inst);
      if (inst.op == Op::Variable) {
        require(inst.storage_class() == grammar::StorageClass::Function, inst, "it is not global");
      }
      if (inst.is_construct()) check_construct(value, depth);
      if (inst.has(Trait::Terminator)) check_terminator(inst);
      if (!inst.type || is_void_call(module_, inst.spec())) continue;
      visible_.insert(value);
      scope_.push_back(value);
    }
    open_.erase(region);
    close_scope(outer);
  }

  void check_construct(Value value, uint32_t depth) {
    const Inst& inst = module_[value];
    check_shape(value);
    const size_t outer = scope_.size();
    if (inst.op == Op::Loop) show_params(module_.first_region(inst));
    for (const RegionId region : module_.regions(inst)) {
      const RegionId around = continuing_;
      if (module_[region].kind == RegionKind::Continuing) continuing_ = region;
      check_region(region, depth + 1);
      continuing_ = around;
    }
    close_scope(outer);
    show_params(inst.merge());
  }

  void check_shape(Value value) const {
    const Inst& inst = module_[value];
    std::vector<RegionKind> kinds;
    std::vector<uint64_t> case_values;
    int defaults = 0;
    for (const RegionId id : module_.labels(inst)) {
      const Region& region = module_[id];
      require(region.owner == value, inst, "a region has another owner");
      kinds.push_back(region.kind);
      defaults += region.is_default ? 1 : 0;
      case_values.insert(case_values.end(), region.case_values.begin(), region.case_values.end());
      require(region.kind != RegionKind::Case || region.is_default || !region.case_values.empty(),
              inst, "a case has no value");
      require(region.kind != RegionKind::Arm || region.params.empty(), inst,
              "an arm has parameters");
      const bool is_entered = region.kind == RegionKind::Body || region.kind == RegionKind::Case;
      for (const Value param : region.params) {
        const Value initializer = module_[param].initializer();
        require(is_entered ? visible_.contains(initializer) &&
                                 module_[initializer].type == module_[param].type
                           : !initializer,
                inst, "a parameter's initializer is missing, out of scope or of the wrong type");
      }
    }
    using enum RegionKind;
    std::vector<RegionKind> wanted(kinds.size(), Case);
    if (inst.op == Op::If) wanted = {Merge, Arm, Arm};
    if (inst.op == Op::Scope) wanted = {Merge, Arm};
    if (inst.op == Op::Loop) wanted = {Merge, Body, Continuing};
    if (!wanted.empty()) wanted[0] = Merge;
    require(kinds == wanted && defaults == (inst.op == Op::Switch ? 1 : 0), inst,
            "it has the wrong regions");
    std::sort(case_values.begin(), case_values.end());
    require(std::adjacent_find(case_values.begin(), case_values.end()) == case_values.end(), inst,
            "a case value is repeated");
  }

  void check_terminator(const Inst& inst) const {
    if (inst.op == Op::Jump) return check_jump(inst);
    require(!continuing_ || inst.op == Op::Unreachable, inst, "it leaves a continuing region");
    const bool is_void = module_[function_->type].op == Op::TypeVoid;
    if (inst.op == Op::Return) require(is_void, inst, "the function returns a value");
    if (inst.op == Op::ReturnValue) {
      require(!is_void && module_[inst.operand(0)].type == function_->type, inst,
              "its value has the wrong type");
    }
  }

  void check_jump(const Inst& jump) const {
    const Region& target = module_[jump.target()];
    // The region of the target's construct that holds the jump.
    RegionId side = jump.parent;
    bool leaves_continuing = false;
    for (; side && module_[side].owner != target.owner; side = module_.enclosing(side)) {
      leaves_continuing = leaves_continuing || side == continuing_;
    }
    require(side && open_.contains(side) && module_[target.owner].is_construct(), jump,
            "its target is not around it");
    require(!leaves_continuing, jump, "it leaves a continuing region");
    if (module_[side].kind == RegionKind::Continuing) {
      const bool is_last = jump.parent == side && target.kind != RegionKind::Continuing;
      require(is_last || module_[jump.parent].owner == loop_test_of(module_, side), jump,
              "it leaves a continuing region before the end");
    } else {
      const bool is_next = module_[side].next == jump.target() && target.kind != RegionKind::Arm;
      require(target.kind == RegionKind::Merge || is_next, jump, "it cannot reach its target");
    }
  }

  const Module& module_;
  const Inst* function_ = nullptr;
  IdSet<Value> visible_;
  std::vector<Value> scope_;
  IdSet<RegionId> open_;
  RegionId continuing_;
};

}  // namespace

void verify(const Module& module) { Verifier(module).run(); }

}  // namespace sinter::ir
