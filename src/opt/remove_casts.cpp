// A cast of its address keeps a local in memory, and clang casts freely. Each of these touches the
// same bytes as before, without the cast:
//
//     load (generic p)                       =>   load p
//     chain (generic p), i                   =>   generic (chain p, i)
//     load (bitcast v)                       =>   bitcast (load v)          if the sizes agree
//     copy (bitcast v), (bitcast p), size    =>   store v, (load p)         if v has no padding
//
// A vector of three takes the room of four, and is accessed as either, so such a variable becomes
// one of four. The lifetime of a small variable is dropped, which only makes it longer, provided
// that all its marks go together.

#include "opt/remove_casts.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "analysis/aliasing.hpp"
#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/walk.hpp"
#include "support/small_vector.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// In bytes. Anything larger is better copied as memory.
constexpr uint32_t kMaxValueSize = 128;

struct DenseLayout {
  uint32_t size;
  uint32_t alignment;
};

/// Of a small type that is all numbers, with no padding.
std::optional<DenseLayout> dense_layout(const Module& module, Value type, int depth = 0) {
  constexpr int kMaxDepth = 4;
  const TypeFacts number = facts(module, type);
  if (number.is_scalar() && number.kind != ScalarKind::Bool)
    return DenseLayout{number.width / 8U, number.width / 8U};
  const bool is_vector = module[type].op == Op::TypeVector;
  const uint32_t count = member_count(module, type).value_or(0);
  if (count == 0 || (is_vector && !std::has_single_bit(count)) || depth == kMaxDepth)
    return std::nullopt;
  DenseLayout whole = {0, 1};
  for (uint32_t i = 0; i < count; ++i) {
    const auto part = dense_layout(module, member_type(module, type, i), depth + 1);
    if (!part || whole.size % part->alignment != 0 || whole.size + part->size > kMaxValueSize)
      return std::nullopt;
    whole = {whole.size + part->size, std::max(whole.alignment, part->alignment)};
  }
  if (is_vector) whole.alignment = whole.size;
  return whole.size % whole.alignment == 0 ? std::optional(whole) : std::nullopt;
}

class CastRemover {
 public:
  explicit CastRemover(Module& module) : module_(module) {}

  void visit(Value value, const Inst& inst) {
    if (inst.decorations) return;
    switch (inst.op) {
      case Op::Load:
      case Op::Store:
        if (const Value named = behind_generic(inst.pointer()))
          module_.set_operand(value, 0, named);
        return access_by_own_type(value, inst);
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::PtrAccessChain:
      case Op::InBoundsPtrAccessChain:
      case Op::Bitcast: return sink_generic(value, inst);
      case Op::CopyMemory:
      case Op::CopyMemorySized: return copy_as_value(value, inst);
      case Op::LifetimeStart:
      case Op::LifetimeStop: return marks_.push_back(value);
      default: return;
    }
  }

  /// The old variable lives on as a cast of the new one.
  void widen_if_three(Value value, const Inst& variable) {
    const Value type = pointee_of(module_, value);
    if (facts(module_, type).lanes != 3 || variable.initializer() ||
        !analysis::is_plain_variable(module_, variable)) {
      return;
    }
    builder_.move_before(value);
    const Value wide = builder_.variable(vector_type(module_, scalar_type(module_, type), 4));
    module_.edit(wide).decorations = variable.decorations;
    module_.edit(wide).names = variable.names;
    module_.replace(value, builder_.build(Op::Bitcast, variable.type, {wide}));
  }

  void drop_lifetimes() {
    const auto object = [&](Value mark) {
      return analysis::object_of(module_, module_[mark].pointer());
    };
    IdSet<Value> started;
    IdSet<Value> dropped;
    // A mark on a pointer of unknown origin may be the partner of any other.
    bool drops_all = false;
    for (const Value mark : marks_) {
      const Value variable = object(mark);
      drops_all = drops_all || !is_local(variable);
      if (module_[mark].op == Op::LifetimeStart) started.insert(variable);
      // One that only its function's entry starts would stay dead in a loop that it is inlined in.
      if (!started.contains(variable) || is_small_local(uncast(module_[mark].pointer())))
        dropped.insert(variable);
    }
    for (const Value mark : marks_) {
      if (drops_all || dropped.contains(object(mark))) module_.remove(mark);
    }
  }

 private:
  Value uncast(Value pointer) const {
    for (int steps = 0; steps < 2 && is_pointer_bitcast(module_, module_[pointer].spec()); ++steps)
      pointer = module_[pointer].operand(0);
    return pointer;
  }

  bool is_local(Value pointer) const {
    return module_[pointer].op == Op::Variable && !module_.is_global(pointer);
  }

  bool is_small_local(Value pointer) const {
    const Value type = pointee_of(module_, pointer);
    return is_local(pointer) && (is_pointer(module_[type]) || dense_layout(module_, type));
  }

  /// The pointer into a named address space that `pointer` is the generic form of, or null.
  Value behind_generic(Value pointer) const {
    const Inst& cast = module_[pointer];
    const bool is_cast = cast.op == Op::PtrCastToGeneric && pointee_of(module_, pointer) &&
                         pointee_of(module_, pointer) == pointee_of(module_, cast.operand(0));
    return is_cast ? cast.operand(0) : Value();
  }

  void sink_generic(Value value, const Inst& inst) {
    const Value named = behind_generic(inst.pointer());
    const Value pointee = pointee_of(module_, value);
    if (!named || !pointee) return;
    SmallVector<Value> operands(inst.operands());
    operands[0] = named;
    builder_.move_before(value);
    const Value type = pointer_type(module_, analysis::storage_of(module_, named), pointee);
    module_.define(value,
                   {Op::PtrCastToGeneric, inst.type, {builder_.build(inst.op, type, operands)}});
  }

  bool have_same_bits(Value a, Value b) const {
    const auto is_number = [&](Value type) {
      return facts(module_, scalar_type(module_, type)).width > 1;
    };
    const auto first = dense_layout(module_, a);
    const auto second = dense_layout(module_, b);
    return is_number(a) && is_number(b) && first && second && first->size == second->size;
  }

  Value reinterpret(Value value, Value type) {
    return module_[value].type == type ? value : builder_.build(Op::Bitcast, type, {value});
  }

  void access_by_own_type(Value value, const Inst& access) {
    const Value variable = uncast(access.pointer());
    if (variable == access.pointer() || !is_local(variable) ||
        !analysis::is_plain_access(module_, access.spec())) {
      return;
    }
    const Value own = pointee_of(module_, variable);
    const Value type = pointee_of(module_, access.pointer());
    const bool is_three_of_four = facts(module_, own).lanes == 4 &&
                                  facts(module_, type).lanes == 3 &&
                                  scalar_type(module_, own) == scalar_type(module_, type);
    if (!facts(module_, own).is_data || !facts(module_, type).is_data ||
        !(is_three_of_four || have_same_bits(own, type))) {
      return;
    }
    builder_.move_before(value);
    const Words hints = access.literals();
    const auto load = [&] { return builder_.build(Op::Load, own, {variable}, hints); };
    if (access.op == Op::Load) {
      const Value whole = load();
      return module_.replace(value, is_three_of_four ? builder_.build(Op::VectorShuffle, type,
                                                                      {whole, whole}, {0, 1, 2})
                                                     : reinterpret(whole, type));
    }
    const Value stored =
        is_three_of_four
            ? builder_.build(Op::VectorShuffle, own, {load(), access.stored_value()}, {4, 5, 6, 3})
            : reinterpret(access.stored_value(), own);
    module_.define(value, {Op::Store, {}, {variable, stored}, hints});
  }

  void copy_as_value(Value value, const Inst& copy) {
    const bool is_sized = copy.op == Op::CopyMemorySized;
    const Value target = is_sized ? uncast(copy.pointer()) : copy.pointer();
    const Value source = is_sized ? uncast(copy.copy_source()) : copy.copy_source();
    const Value type = pointee_of(module_, source);
    const std::optional<DenseLayout> layout = dense_layout(module_, type);
    // One alignment speaks for both sides. Without it, those of a sized copy are only bytes.
    const bool is_aligned =
        (copy.literal_count == 2 && copy.literal(0) == mask_of(grammar::MemoryAccess::Aligned)) ||
        (copy.literal_count == 0 && !is_sized);
    if (!layout || !is_aligned || type != pointee_of(module_, target) ||
        !facts(module_, type).is_data || !(is_local(target) || is_local(source)) ||
        (is_sized && known_index(module_, copy.operand(2)) != layout->size)) {
      return;
    }
    builder_.move_before(value);
    const Value contents = builder_.build(Op::Load, type, {source}, copy.literals());
    module_.define(value, {Op::Store, {}, {target, contents}, copy.literals()});
  }

  Module& module_;
  Builder builder_{module_};
  /// Every start and stop of a lifetime, in order.
  std::vector<Value> marks_;
};

}  // namespace

void remove_casts(Module& module) {
  using enum Op;
  if (!is_kernel(module) ||
      !module.may_have_any({Bitcast, PtrCastToGeneric, CopyMemory, LifetimeStart, LifetimeStop})) {
    return;
  }
  CastRemover remover(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    inst.op == Variable ? remover.widen_if_three(value, inst) : remover.visit(value, inst);
  });
  remover.drop_lifetimes();
}

}  // namespace sinter::opt
