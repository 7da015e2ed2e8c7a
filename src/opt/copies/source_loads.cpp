// A new load reads only an address that the copy read. A buffer may be bound short, and a stray
// index that did no harm in a local could fault there. So an index is clamped to what was copied,
// and `ranges` drops the clamps that it can. A loop with a dynamic bound may have copied nothing,
// so the load goes behind that loop's test:
//
//     for i < n { v[i] = a[b + i] };  load v[k]    =>   if k < n { load a[b + k] } else { undef }

#include "opt/copies/source_loads.hpp"

#include <algorithm>
#include <vector>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "rewrite/folding_builder.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

bool needs_alignment(const Module& module, const PartRead& read) {
  return analysis::storage_of(module, read.origin.piece->root) ==
         grammar::StorageClass::PhysicalStorageBuffer;
}

/// In bytes, which every layout aligns it to. 0 for a struct.
uint32_t scalar_size(const Module& module, Value type) {
  return analysis::column_facts(module, innermost_element(module, type)).width / 8U;
}

class SourceLoader {
 public:
  SourceLoader(rewrite::FoldingBuilder& builder, analysis::Timeline& timeline, Value variable,
               std::span<const PartRead> reads)
      : builder_(builder),
        module_(builder.module()),
        timeline_(timeline),
        variable_(variable),
        reads_(reads) {}

  void replace(Value load) {
    const uint32_t count = module_.value_count();
    const size_t scope = builder_.open_scope();
    builder_.move_before(load);
    precision_ = module_[load].flags & Flag::RelaxedPrecision;
    const Value value = next_part();
    builder_.close_scope(scope);
    // Not replaced, so that a copy of this copy can be traced with no walk in between.
    module_.define(load, {Op::CopyObject, module_[load].type, {value}});
    timeline_.adopt(count, load);
  }

 private:
  Value next_part() {
    if (stack_is_low()) return on_fresh_stack([&] { return next_part(); });
    const PartRead& read = reads_.front();
    reads_ = reads_.subspan(1);
    if (read.origin.kind == Origin::Kind::Undefined) return make_undef(module_, read.type);
    if (read.origin.kind == Origin::Kind::Copy) return load_if_copied(read);
    std::vector<Value> members(member_count(module_, read.type).value_or(0));
    for (Value& member : members) member = next_part();
    return builder_.build(Op::CompositeConstruct, read.type, members);
  }

  Value load_if_copied(const PartRead& read) {
    choose_indices(read);
    const std::vector<Axis>& axes = read.origin.axes;
    const auto open = std::ranges::find_if(axes, &Axis::has_dynamic_bound);
    if (open == axes.end() || !open->counter) return load(read);
    Value& index = indices_[open - axes.begin()];
    if (open->counter->is_signed) index = apply(Op::GlslSMax, index, 0);
    const Value is_copied =
        builder_.build({open->counter->is_signed ? Op::SLessThan : Op::ULessThan,
                        bool_type(module_),
                        {index, computed_again(read.origin, open->counter->bound)}});
    return builder_.build_if(
        is_copied, {read.type}, [&](RegionId merge) { builder_.jump(merge, {load(read)}); },
        [&](RegionId merge) { builder_.jump(merge, {make_undef(module_, read.type)}); })[0];
  }

  /// Fills `indices_`, with one for each step of the path.
  void choose_indices(const PartRead& read) {
    const Origin& origin = read.origin;
    const grammar::StorageClass storage = analysis::storage_of(module_, origin.piece->root);
    const bool may_fault = !analysis::is_unshared(storage) &&
                           storage != grammar::StorageClass::Input &&
                           storage != grammar::StorageClass::Workgroup;
    indices_.clear();
    Value type = pointee_of(module_, variable_);
    for (const Subscript& subscript : read.path) {
      const Axis* const axis =
          indices_.size() < origin.axes.size() ? &origin.axes[indices_.size()] : nullptr;
      Value index = subscript.base;
      if (!index) {
        index = make_uint(module_, subscript.offset);
      } else if (axis != nullptr && !axis->is_whole) {
        index = apply(Op::GlslUMin, apply(Op::GlslUMax, index, axis->low), axis->high);
      } else if (may_fault && (axis == nullptr || !axis->has_dynamic_bound())) {
        index = builder_.build(Op::GlslUMin, module_[index].type, {index, last_index(type, index)});
      }
      indices_.push_back(index);
      type = member_type(module_, type, subscript.offset);
    }
  }

  /// Of a composite type, as a value of the type of `index`.
  Value last_index(Value type, Value index) {
    const Value index_type = module_[index].type;
    if (const std::optional<uint32_t> count = member_count(module_, type))
      return make_scalar(module_, index_type, *count - 1);
    return apply(Op::ISub, cast(module_[type].array_length(), index_type), 1);
  }

  Value load(const PartRead& read) {
    const Piece& piece = *read.origin.piece;
    std::vector<Value> operands = {computed_again(read.origin, piece.root)};
    for (size_t i = 0; i < piece.source.size(); ++i) operands.push_back(source_index(read, i));
    operands.insert(operands.end(), indices_.begin() + std::ssize(piece.place), indices_.end());

    const Inst& model = module_[piece.load];
    const Flags chain_flags = module_[model.pointer()].flags & Flag::NonUniform;
    const Value type =
        pointer_type(module_, analysis::storage_of(module_, piece.root), read.source_type);
    const Value pointer = builder_.build({Op::AccessChain, type, operands, {}, chain_flags});
    std::vector<uint32_t> access;
    if (needs_alignment(module_, read)) {
      access = {mask_of(grammar::MemoryAccess::Aligned), scalar_size(module_, read.source_type)};
    }
    const Flags flags = precision_ | (model.flags & Flag::NonUniform);
    const Value value = builder_.build({Op::Load, read.source_type, {pointer}, access, flags});
    // Only a CopyLogical can have given the copy another type.
    return read.source_type == read.type ? value
                                         : builder_.build(Op::CopyLogical, read.type, {value});
  }

  Value source_index(const PartRead& read, size_t position) {
    const Piece& piece = *read.origin.piece;
    Value sum = computed_again(read.origin, piece.source[position].base);
    uint32_t offset = piece.source[position].offset;
    for (size_t step = 0; step < piece.place.size(); ++step) {
      const std::vector<uint32_t>& strides = read.origin.axes[step].strides;
      if (strides.empty() || strides[position] == 0) continue;
      offset -= strides[position] * piece.place[step].offset;
      const Value term = apply(Op::IMul, indices_[step], strides[position]);
      sum = sum ? builder_.build(Op::IAdd, module_[sum].type, {sum, term}) : term;
    }
    if (!sum) return make_uint(module_, offset);
    return offset == 0 ? sum : apply(Op::IAdd, sum, offset);
  }

  /// `value` as it was in the iteration that copied the element. OriginFinder bounds the depth.
  Value computed_again(const Origin& origin, Value value) {
    if (!timeline_.is_within(value, origin.copier)) return value;
    const Inst& inst = module_[value];
    for (size_t step = 0; step < origin.axes.size(); ++step) {
      if (origin.piece->place[step].base == value) return cast(indices_[step], inst.type);
    }
    std::vector<Value> operands;
    for (const Value operand : inst.operands()) operands.push_back(computed_again(origin, operand));
    return builder_.build({inst.op, inst.type, operands, inst.literals(), inst.flags});
  }

  Value apply(Op op, Value value, uint32_t constant) {
    const Value type = module_[value].type;
    return builder_.build(op, type, {value, make_scalar(module_, type, constant)});
  }

  Value cast(Value value, Value type) {
    if (module_[value].type == type) return value;
    const bool is_as_wide = facts_of(module_, value).width == facts(module_, type).width;
    return builder_.build(is_as_wide ? Op::Bitcast : Op::SConvert, type, {value});
  }

  rewrite::FoldingBuilder& builder_;
  Module& module_;
  analysis::Timeline& timeline_;
  Value variable_;
  /// Those still to come.
  std::span<const PartRead> reads_;
  Flags precision_;
  std::vector<Value> indices_;
};

}  // namespace

bool can_load_at_once(const Module& module, const PartRead& read) {
  return !needs_alignment(module, read) || scalar_size(module, read.source_type) != 0;
}

void replace_loads(rewrite::FoldingBuilder& builder, analysis::Timeline& timeline,
                   const LocalArray& array, std::span<const PartRead> reads) {
  SourceLoader loader(builder, timeline, array.variable, reads);
  for (const Value load : array.loads) loader.replace(load);
}

}  // namespace sinter::opt
