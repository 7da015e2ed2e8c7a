// A member is live if an access chain or an extract names it, in any value of its type. Loading,
// building and inserting only carry members about. Any other use of a struct needs all of it, and
// so does memory whose members are matched by their order, or that other shaders may write.

#include "transform/remove_dead_members.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "transform/chains.hpp"
#include "transform/members.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

class DeadMemberRemover {
 public:
  explicit DeadMemberRemover(Module& module) : module_(module) {}

  void run() {
    for (const Value type : declarations_of(module_, Op::TypeStruct))
      numbers_[type].assign(module_[type].operand_count, kNoMember);
    if (numbers_.empty()) return;
    for (const Value value : module_.insts(Section::Globals)) note_global(value, module_[value]);
    for (const Value function : declarations_of(module_, Op::Function)) {
      keep_whole(module_[function].type);
      for (const Value param : module_[module_[function].body()].params)
        keep_whole(module_[param].type);
    }
    walk(module_, [&](Value /*value*/, const Inst& inst) { note(inst); });
    number_live_members();
    if (numbers_.empty()) return;

    rewrite_all(module_, [&](Value value, const Inst& inst) { mend(value, inst); });
    for (const auto& [type, numbers] : numbers_) renumber_members(module_, type, numbers);
    for (const Value value : take_globals(module_)) module_.declare(Section::Globals, value);
  }

 private:
  /// Calls `visit(position, type, member)` for each step of an instruction's path that goes into a
  /// struct. `position` is among the operands of a chain, or else among the literals.
  template <class Visit>
  void for_each_step(const Inst& inst, Visit visit) const {
    const auto step = [&](uint32_t position, Value type, uint64_t member) {
      if (numbers_.contains(type) && member_type(module_, type, member))
        visit(position, type, static_cast<uint32_t>(member));
    };
    if (is_any_chain(inst)) return for_each_index(module_, inst, step);
    const Value base = inst.op == Op::CompositeInsert ? inst.insert_base() : inst.operand(0);
    Value type = inst.op == Op::ArrayLength ? pointee_of(module_, base) : module_[base].type;
    for (uint32_t i = 0; i < inst.literal_count; ++i) {
      step(i, type, inst.literal(i));
      type = member_type(module_, type, inst.literal(i));
    }
  }

  static bool is_any_chain(const Inst& inst) {
    return inst.is_access_chain() || inst.op == Op::PtrAccessChain ||
           inst.op == Op::InBoundsPtrAccessChain;
  }

  void keep_whole(Value type) {
    for (std::vector<Value> pending = {type}; !pending.empty();) {
      const Value next = pending.back();
      pending.pop_back();
      const Inst& inst = module_[next];
      if ((inst.op != Op::TypeStruct && !is_array(inst)) || whole_.contains(next)) continue;
      whole_.insert(next);
      pending.insert(pending.end(), inst.operands().begin(), inst.operands().end());
    }
  }

  bool may_lose_members(Value variable) const {
    using enum grammar::StorageClass;
    const grammar::StorageClass storage = module_[variable].storage_class();
    // Blocks share their memory, so the initializer of one is also that of the others.
    if (storage == Workgroup && module_[variable].initializer())
      return !facts(module_, pointee_of(module_, variable)).is_block;
    return storage == Private || storage == Workgroup || storage == PushConstant ||
           storage == ShaderRecordBufferKHR || analysis::is_uniform_buffer(module_, variable);
  }

  void note_global(Value value, const Inst& inst) {
    if (inst.op == Op::Variable) {
      if (!may_lose_members(value)) keep_whole(pointee_of(module_, value));
    } else if (inst.op == Op::TypePointer) {
      if (inst.storage_class() == grammar::StorageClass::PhysicalStorageBuffer)
        keep_whole(inst.operand(0));
    } else if (!inst.has(Trait::Type) && !inst.has(Trait::Constant) && inst.op != Op::Undef &&
               inst.op != Op::SpecConstantComposite && !debug_op(module_, inst.spec())) {
      note(inst);
    }
  }

  void note(const Inst& inst) {
    if (is_any_chain(inst) || inst.op == Op::CompositeExtract || inst.op == Op::ArrayLength) {
      return for_each_step(
          inst, [&](uint32_t /*at*/, Value type, uint32_t member) { numbers_[type][member] = 0; });
    }
    if (inst.op == Op::Load || inst.op == Op::CompositeInsert || inst.op == Op::CompositeConstruct)
      return;
    // These only hand a pointer on, to instructions that are seen in their turn.
    const bool hands_on = inst.op == Op::FunctionCall || inst.op == Op::CopyObject ||
                          inst.op == Op::Select || inst.op == Op::Jump || inst.op == Op::Param ||
                          inst.op == Op::ReturnValue || inst.op == Op::Variable;
    const auto use = [&](Value type) {
      const bool looks_through = !hands_on && module_[type].op == Op::TypePointer;
      keep_whole(looks_through ? module_[type].operand(0) : type);
    };
    use(inst.type);
    // An instruction on an untyped pointer names the type that it takes the memory to have.
    for (const Value operand : inst.operands())
      use(module_[operand].has(Trait::Type) ? operand : module_[operand].type);
  }

  /// Forgets the structs that lose nothing.
  void number_live_members() {
    std::erase_if(numbers_, [&](const auto& entry) {
      return whole_.contains(entry.first) || std::ranges::count(entry.second, kNoMember) == 0;
    });
    for (auto& [type, numbers] : numbers_) {
      uint32_t count = 0;
      for (uint32_t& number : numbers) {
        if (number != kNoMember) number = count++;
      }
    }
  }

  void mend(Value value, const Inst& inst) {
    if (inst.op == Op::CompositeConstruct || inst.op == Op::ConstantComposite ||
        inst.op == Op::SpecConstantComposite) {
      const auto found = numbers_.find(inst.type);
      if (found == numbers_.end()) return;
      module_.filter_operands(value, [&](uint32_t i) { return found->second[i] != kNoMember; });
    } else if (is_any_chain(inst)) {
      for_each_step(inst, [&](uint32_t at, Value type, uint32_t member) {
        const uint32_t number = numbers_[type][member];
        const Value index_type = module_[inst.operand(at)].type;
        if (number != member)
          module_.set_operand(value, at, make_scalar(module_, index_type, number));
      });
    } else if (inst.op == Op::CompositeExtract || inst.op == Op::CompositeInsert ||
               inst.op == Op::ArrayLength) {
      std::vector<uint32_t> path(inst.literals().begin(), inst.literals().end());
      for_each_step(inst, [&](uint32_t at, Value type, uint32_t member) {
        path[at] = numbers_[type][member];
      });
      if (std::ranges::count(path, kNoMember) != 0 && inst.op == Op::CompositeInsert)
        return module_.replace(value, inst.insert_base());
      module_.define(value, {inst.op, inst.type, inst.operands(), path});
    }
  }

  Module& module_;
  /// For each member of each struct, kNoMember while it is dead, and at last its new number.
  std::map<Value, std::vector<uint32_t>> numbers_;
  IdSet<Value> whole_;
};

}  // namespace

void remove_dead_members(Module& module) {
  using enum grammar::Capability;
  // Other modules share a library's types, and a kernel's members have no offsets to stay at.
  if (has_capability(module, Linkage) || has_capability(module, Kernel)) return;
  DeadMemberRemover(module).run();
}

}  // namespace sinter::transform
