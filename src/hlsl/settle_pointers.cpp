// A cast sinks through access chains until it meets an access, which then uses the real pointer:
//
//     load (chain (cast p), i)     =>     load (cast (chain p, i))     =>     load (chain p, i)
//
// If the layouts differ too, the value is rebuilt member by member, and a boolean that is kept as
// a number is converted. A cast that is passed on or stored stays until inlining or promotion has
// brought it to its accesses.

#include <vector>

#include "analysis/memory.hpp"
#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

/// In one value that changes its layout.
constexpr uint32_t kMaxRebuiltMembers = 16'384;

class PointerSettler {
 public:
  PointerSettler(Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  void run(RegionId body) {
    ir::rewrite(module_, body, [&](Value value, const Inst& inst) { settle(value, inst); });
    std::vector<Value> casts;
    walk(module_, body, [&](Value value, const Inst& inst) {
      if (inst.op == kPointerCast) casts.push_back(value);
      for (const Value operand : inst.operands()) {
        if (is_cast(operand)) used_.insert(operand);
      }
    });
    for (const Value cast : casts) {
      if (!used_.contains(cast)) module_.remove(cast);
    }
  }

 private:
  bool is_cast(Value value) const { return module_[value].op == kPointerCast; }
  Value real(Value pointer) const {
    return is_cast(pointer) ? module_[pointer].operand(0) : pointer;
  }

  void settle(Value value, const Inst& inst) {
    builder_.move_before(value);
    if (inst.op == Op::CopyMemory) return expand_copy(value, inst);
    if (inst.op == kPointerCast) return become_cast(value, real(inst.operand(0)));
    if (inst.operand_count != 0 && is_cast(inst.operand(0))) {
      if (inst.is_access_chain()) return settle_chain(value, inst);
      if (inst.op == Op::CopyObject) return become_cast(value, real(inst.operand(0)));
      if (inst.op == Op::ArrayLength) return module_.set_operand(value, 0, real(inst.operand(0)));
      if (inst.op == Op::Load) return settle_load(value, inst);
      if (inst.op == Op::Store) return settle_store(value, inst);
    }
    if (takes_any_storage(inst)) {
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Value operand = inst.operand(i);
        if (is_cast(operand) &&
            pointee_of(module_, operand) == pointee_of(module_, real(operand))) {
          module_.set_operand(value, i, real(operand));
        }
      }
    }
    // mend_operands finds the original once the copy is a value.
    if (needs_original(inst.op) && pointee_of(module_, inst.operand(0)) &&
        is_unshared(analysis::storage_of(module_, inst.operand(0)))) {
      module_.set_operand(value, 0, builder_.load(inst.operand(0)));
    }
  }

  /// Atomics and the like do. Whatever hands a pointer on has to keep its declared type.
  bool takes_any_storage(const Inst& inst) const {
    return inst.op == Op::ImageTexelPointer ||
           (inst.op != Op::FunctionCall && inst.op != Op::Store && inst.op != Op::Param &&
            !inst.has(Trait::Terminator) && !facts(module_, inst.type).has_opaque_part);
  }

  void become_cast(Value value, Value pointer) {
    const Inst& inst = module_[value];
    if (module_[pointer].type == inst.type) return module_.replace(value, pointer);
    if (inst.op != kPointerCast || inst.operand(0) != pointer) {
      module_.define(value, {kPointerCast, inst.type, {pointer}});
    }
  }

  void settle_chain(Value value, const Inst& chain) {
    std::vector<Value> operands(chain.operands().begin(), chain.operands().end());
    operands[0] = real(chain.pointer());
    const Value type = type_at(module_, pointee_of(module_, operands[0]), chain.indices());
    const Value pointer = pointer_type(module_, analysis::storage_of(module_, operands[0]), type);
    become_cast(value, builder_.insert({chain.op, pointer, operands, {}, chain.flags}));
  }

  void settle_load(Value value, const Inst& load) {
    module_.set_operand(value, 0, real(load.pointer()));
    InstSpec spec = load.spec();
    spec.type = pointee_of(module_, load.pointer());
    if (spec.type != load.type) module_.replace(value, convert(builder_.insert(spec), load.type));
  }

  void settle_store(Value value, const Inst& store) {
    const Value pointer = real(store.pointer());
    module_.set_operand(value, 0, pointer);
    module_.set_operand(value, 1, convert(store.stored_value(), pointee_of(module_, pointer)));
  }

  void expand_copy(Value value, const Inst& copy) {
    const Value target = real(copy.pointer());
    const Value source = real(copy.copy_source());
    const bool is_illegal = is_cast(copy.pointer()) || is_cast(copy.copy_source()) ||
                            resources_.are_in(pointee_of(module_, target));
    const bool is_plain = std::ranges::count(copy.literals(), 0U) == copy.literal_count;
    if (!is_illegal || !is_plain || !pointee_of(module_, source) ||
        pointee_of(module_, copy.pointer()) != pointee_of(module_, copy.copy_source())) {
      return;
    }
    builder_.store(target, convert(builder_.load(source), pointee_of(module_, target)));
    module_.remove(value);
  }

  Value convert(Value value, Value type) {
    const Value from = module_[value].type;
    if (from != type && has_copy_logical(module_) &&
        facts(module_, innermost_element(module_, from)).kind ==
            facts(module_, innermost_element(module_, type)).kind) {
      return builder_.build(Op::CopyLogical, type, {value});
    }
    uint32_t budget = kMaxRebuiltMembers;
    return rebuild(value, type, budget);
  }

  Value rebuild(Value value, Value type, uint32_t& budget) {
    if (stack_is_low()) return on_fresh_stack([&] { return rebuild(value, type, budget); });
    if (module_[value].type == type) return value;
    if (facts(module_, type).kind == ScalarKind::Bool) {
      return builder_.build(Op::INotEqual, type, {value, make_null(module_, module_[value].type)});
    }
    if (facts_of(module_, value).kind == ScalarKind::Bool) {
      return builder_.build(Op::Select, type,
                            {value, make_splat(module_, type, 1), make_splat(module_, type, 0)});
    }
    const uint32_t count = member_count(module_, type).value_or(0);
    if (count > budget) {
      invalid("cannot legalise: a value that changes its layout has over ", kMaxRebuiltMembers,
              " members");
    }
    budget -= count;
    std::vector<Value> members;
    for (uint32_t i = 0; i < count; ++i) {
      members.push_back(rebuild(builder_.extract(value, i), member_type(module_, type, i), budget));
    }
    return builder_.build(Op::CompositeConstruct, type, members);
  }

  Module& module_;
  const Resources& resources_;
  Builder builder_{module_};
  IdSet<Value> used_;
};

}  // namespace

void settle_pointers(Module& module, const Resources& resources) {
  PointerSettler settler(module, resources);
  for_each_body(module, [&](RegionId body) { settler.run(body); });
}

}  // namespace sinter::hlsl
