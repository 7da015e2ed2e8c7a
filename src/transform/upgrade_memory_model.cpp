// What the old model says of a variable, or takes for granted, the new one says at each access:
//
//     Coherent                  made available or visible to the queue family, and not private
//     Workgroup memory          the same, to the workgroup
//     Volatile                  a bit of each access, or of an atomic's semantics
//     Device scope              QueueFamily, which is all that it meant
//     a control stage's barrier also orders the outputs

#include "transform/upgrade_memory_model.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "analysis/memory.hpp"
#include "grammar/layout.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"
#include "support/failure.hpp"
#include "transform/coherence.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Scope;

class MemoryModelUpgrader {
 public:
  explicit MemoryModelUpgrader(Module& module)
      : module_(module), builder_(module), coherence_(module) {
    for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
      has_control_stage_ |=
          module[entry_point].execution_model() == grammar::ExecutionModel::TessellationControl;
    }
  }

  void run() {
    ir::rewrite(module_, [&](Value value, const Inst& inst) { upgrade(value, inst); });
    for (uint32_t index = 1, end = module_.value_count(); index < end; ++index) {
      if (!module_[Value(index)].decorations) continue;
      filter_decorations(module_, Value(index),
                         [](const Inst& annotation) { return mark_of(annotation).empty(); });
    }
  }

 private:
  /// What an access has to say.
  struct Needs {
    std::optional<Scope> scope;
    bool is_volatile = false;

    explicit operator bool() const { return scope || is_volatile; }
    uint32_t bits(bool reads) const {
      using enum grammar::MemoryAccess;
      const uint32_t ordered =
          mask_of(NonPrivatePointer, reads ? MakePointerVisible : MakePointerAvailable);
      return (scope ? ordered : 0) | (is_volatile ? mask_of(Volatile) : 0);
    }
  };

  Needs needs_of(Value pointer) const {
    using enum grammar::StorageClass;
    if (!is_pointer(module_[module_[pointer].type])) return {};
    const grammar::StorageClass storage = analysis::storage_of(module_, pointer);
    // The marks of an image are about its texels.
    if (storage == UniformConstant) return {};
    const MemoryMarks marks = coherence_.at(pointer);
    Needs needs = {.is_volatile = marks.has(MemoryMark::Volatile)};
    const bool is_buffer =
        storage == Uniform || storage == StorageBuffer || storage == PhysicalStorageBuffer;
    if (is_buffer && marks.has(MemoryMark::Coherent)) needs.scope = Scope::QueueFamily;
    if (storage == Workgroup) needs.scope = Scope::Workgroup;
    return needs;
  }

  Value constant_of(Scope scope) { return make_uint(module_, static_cast<uint32_t>(scope)); }

  void upgrade(Value value, const Inst& inst) {
    switch (inst.op) {
      case Op::CopyMemory:
      case Op::CopyMemorySized: return upgrade_copy(value, inst);
      case Op::GlslModf: return split_store(value, inst, Op::GlslModfStruct);
      case Op::GlslFrexp: return split_store(value, inst, Op::GlslFrexpStruct);
      case Op::ImageRead:
      case Op::ImageSparseRead:
      case Op::ImageWrite: return upgrade_texel_access(value, inst);
      case Op::MemoryBarrier: return upgrade_ordering(value, 0, 1, 0);
      case Op::ControlBarrier: return upgrade_control_barrier(value, inst);
      default: break;
    }
    if (!grammar::name(inst.op).starts_with("Atomic")) return upgrade_access(value, inst);
    const bool is_volatile = coherence_.at(inst.pointer()).has(MemoryMark::Volatile);
    upgrade_ordering(value, 1, inst.op == Op::AtomicCompareExchange ? 2 : 1,
                     is_volatile ? mask_of(grammar::MemorySemantics::Volatile) : 0);
  }

  /// Of any instruction that has memory operands: a load or a store, of a cooperative matrix too.
  void upgrade_access(Value value, const Inst& inst) {
    const auto layout = grammar::layout_of(inst.op);
    const auto mask =
        std::ranges::find(layout, grammar::OperandKind::MemoryAccess, &grammar::Operand::kind);
    const Needs needs = mask != layout.end() ? needs_of(inst.pointer()) : Needs();
    if (!needs) return;
    std::vector<Value> operands(inst.operands().begin(), inst.operands().end());
    // The mask cannot follow an optional stride that is left out.
    const auto place = static_cast<size_t>(mask - layout.begin());
    while (operands.size() < place) operands.push_back(make_uint(module_, 0));
    if (needs.scope)
      operands.insert(operands.begin() + static_cast<ptrdiff_t>(place), constant_of(*needs.scope));
    redefine(value, operands, needs.bits(/*reads=*/bool(inst.type)));
  }

  void upgrade_texel_access(Value value, const Inst& inst) {
    using enum grammar::ImageOperands;
    const MemoryMarks marks = coherence_.at(inst.operand(0));
    if (marks.empty()) return;
    // No later bit of a read or a write has an operand.
    std::vector<Value> operands(inst.operands().begin(), inst.operands().end());
    operands.push_back(constant_of(Scope::QueueFamily));
    redefine(value, operands,
             mask_of(NonPrivateTexel, inst.type ? MakeTexelVisible : MakeTexelAvailable) |
                 (marks.has(MemoryMark::Volatile) ? mask_of(VolatileTexel) : 0));
  }

  /// Adds `bits` to the mask that is its first literal.
  void redefine(Value value, Values operands, uint32_t bits) {
    const Inst& inst = module_[value];
    std::vector<uint32_t> literals(inst.literals().begin(), inst.literals().end());
    if (literals.empty()) literals.push_back(0);
    literals[0] |= bits;
    module_.define(value, {inst.op, inst.type, operands, literals});
  }

  /// The memory operands of the target of a copy, and those of its source. One mask is for both.
  static std::array<Words, 2> sides_of(const Inst& copy) {
    const Words all = copy.literals();
    const bool is_aligned =
        (analysis::access_mask(copy.spec()) & mask_of(grammar::MemoryAccess::Aligned)) != 0;
    const size_t count = std::min<size_t>(all.size(), is_aligned ? 2 : 1);
    return {all.first(count), all.subspan(all.size() > count ? count : 0)};
  }

  /// Only from SPIR-V 1.4 may a copy have a mask for each side.
  void upgrade_copy(Value value, const Inst& copy) {
    const std::array needs = {needs_of(copy.pointer()), needs_of(copy.copy_source())};
    if (!needs[0] && !needs[1]) return;
    const std::array<Words, 2> sides = sides_of(copy);
    if (!is_at_least(module_, 1, 4)) return split_copy(value, copy, sides);
    std::vector<Value> operands(copy.operands().begin(), copy.operands().end());
    std::vector<uint32_t> literals;
    for (const size_t side : {0, 1}) {
      literals.push_back(needs[side].bits(side == 1) | (sides[side].empty() ? 0 : sides[side][0]));
      if (sides[side].size() > 1) literals.push_back(sides[side][1]);
      if (needs[side].scope) operands.push_back(constant_of(*needs[side].scope));
    }
    module_.define(value, {copy.op, {}, operands, literals});
  }

  void split_copy(Value value, const Inst& copy, const std::array<Words, 2>& sides) {
    const Value type = pointee_of(module_, copy.copy_source());
    if (!type || copy.op != Op::CopyMemory)
      unsupported("a copy of untyped memory that is coherent needs SPIR-V 1.4");
    builder_.move_before(value);
    const Value data = builder_.insert({Op::Load, type, {copy.copy_source()}, sides[1]});
    upgrade_access(data, module_[data]);
    module_.define(value, {Op::Store, {}, {copy.pointer(), data}, sides[0]});
    upgrade_access(value, copy);
  }

  /// These store their second result, and have no mask.
  void split_store(Value value, const Inst& inst, Op op) {
    const Value pointer = inst.operand(1);
    if (!needs_of(pointer)) return;
    const Value type =
        module_.create({Op::TypeStruct, {}, {inst.type, pointee_of(module_, pointer)}});
    module_.declare(Section::Globals, type);
    builder_.move_before(value);
    const Value both = builder_.insert({op, type, {inst.operand(0)}});
    const Value store = builder_.insert({Op::Store, {}, {pointer, builder_.extract(both, 1)}});
    upgrade_access(store, module_[store]);
    module_.replace(value, builder_.extract(both, 0));
  }

  void upgrade_control_barrier(Value value, const Inst& inst) {
    using enum grammar::MemorySemantics;
    if (has_control_stage_) {
      const uint64_t old_bits = known_bits(module_, inst.operand(2)).value_or(0);
      const uint32_t bits = (static_cast<uint32_t>(old_bits) & ~mask_of(Acquire, Release)) |
                            mask_of(AcquireRelease, OutputMemory);
      module_.set_operand(value, 2, make_uint(module_, bits));
      if (has_scope(inst, 1, Scope::Invocation) || has_scope(inst, 1, Scope::Subgroup))
        module_.set_operand(value, 1, constant_of(Scope::Workgroup));
    }
    upgrade_ordering(value, 1, 1, 0);
  }

  bool has_scope(const Inst& inst, size_t at, Scope scope) const {
    return known_bits(module_, inst.operand(at)) == static_cast<uint32_t>(scope);
  }

  /// The operand `at` is a memory scope, and the next `count` are semantics.
  void upgrade_ordering(Value value, size_t at, size_t count, uint32_t added) {
    using enum grammar::MemorySemantics;
    const Inst& inst = module_[value];
    if (has_scope(inst, at, Scope::Device))
      module_.set_operand(value, at, constant_of(Scope::QueueFamily));
    for (size_t i = at + 1; i <= at + count; ++i) {
      const std::optional<uint64_t> known = known_bits(module_, inst.operand(i));
      if (!known) continue;
      uint32_t bits = static_cast<uint32_t>(*known) | added;
      // Vulkan has always taken this for the next strongest order.
      if ((bits & mask_of(SequentiallyConsistent)) != 0) {
        const bool only_reads = inst.op == Op::AtomicLoad || i > at + 1;
        bits &= ~mask_of(SequentiallyConsistent);
        bits |= mask_of(only_reads                   ? Acquire
                        : inst.op == Op::AtomicStore ? Release
                                                     : AcquireRelease);
      }
      if (bits != *known) module_.set_operand(value, i, make_uint(module_, bits));
    }
  }

  Module& module_;
  Builder builder_;
  const Coherence coherence_;
  bool has_control_stage_ = false;
};

}  // namespace

void upgrade_memory_model(Module& module) {
  using grammar::MemoryModel;
  const Value models = declarations_of(module, Op::MemoryModel).front();
  const uint32_t addressing = module[models].literal(0);
  if (MemoryModel{module[models].literal(1)} != MemoryModel::GLSL450) return;
  MemoryModelUpgrader(module).run();
  module.define(
      models, {Op::MemoryModel, {}, {}, {addressing, static_cast<uint32_t>(MemoryModel::Vulkan)}});
  raise_to_1_3(module);
  require_capability(module, grammar::Capability::VulkanMemoryModel);
  if (!is_at_least(module, 1, 5)) require_extension(module, "SPV_KHR_vulkan_memory_model");
}

}  // namespace sinter::transform
