#include "opt/copies/read_in_place.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "analysis/lanes.hpp"
#include "ir/types.hpp"
#include "opt/copies/counters.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using grammar::StorageClass;

/// A load may become many, if it is of an aggregate that was stored member by member.
constexpr size_t kMaxExtraReads = 512;
/// The most scalars that drivers keep well in registers: if they can unroll the loops that index
/// them, and if not.
constexpr uint64_t kMaxUnrolledScalars = 128;
constexpr uint64_t kMaxIndexedScalars = 16;

/// Whether it is a constant once loops are unrolled, and the pipeline is specialised.
bool is_fixed_by_unrolling(const Module& module, Value index, int depth = 0) {
  constexpr int kMaxDepth = 5;
  if (!index || module.is_global(index)) return true;
  const Inst& inst = module[index];
  const auto is_fixed = [&](Value v) { return is_fixed_by_unrolling(module, v, depth + 1); };
  if (depth == kMaxDepth) return false;
  if (const std::optional<Counter> counter = as_counter(module, index))
    return is_fixed(counter->bound);
  return (inst.has(Trait::Lanewise) || inst.op == Op::Bitcast) &&
         std::ranges::all_of(inst.operands(), is_fixed);
}

bool outgrows_registers(const Module& module, Value type, const PartRead& read) {
  uint64_t scalars = std::max(analysis::lane_count(module, read.type), 1U);
  bool is_unrolled = true;
  for (const Subscript& subscript : read.path) {
    // An array whose length is specialised is most often a small tile.
    if (subscript.base) scalars *= member_count(module, type).value_or(kMaxIndexedScalars + 1);
    is_unrolled = is_unrolled && is_fixed_by_unrolling(module, subscript.base);
    if (scalars > kMaxUnrolledScalars) return true;
    type = member_type(module, type, subscript.offset);
  }
  return !is_unrolled && scalars > kMaxIndexedScalars;
}

}  // namespace

struct InPlaceReader::Plan {
  Value variable;
  std::span<const Piece> pieces;
  OriginFinder finder;
  size_t max_reads;
  /// For each load in turn, each part before its members.
  std::vector<PartRead> reads = {};
};

void InPlaceReader::read_in_place(RegionId body, const LocalArray& array) {
  const std::vector<Piece> pieces = pieces_of(module_, array, allowance_);
  if (pieces.empty()) return;
  if (std::exchange(surveyed_, body) != body) timeline_.survey(body);
  Plan plan = {array.variable,
               pieces,
               {module_, timeline_, constants_, allowance_},
               array.loads.size() + pieces.size() + kMaxExtraReads};
  for (const Value load : array.loads) {
    const Values indices = indices_of(module_, load);
    const Subscripts path = subscripts_of(module_, indices);
    const auto is_word = [&](const Subscript& subscript) {
      return !subscript.base || facts_of(module_, subscript.base).width == 32;
    };
    if (!std::ranges::all_of(path, is_word) || !plan_part(plan, load, path, module_[load].type))
      return;
  }
  if (!is_worth_it(plan)) return;

  for (const PartRead& read : plan.reads) {
    if (read.origin.kind != Origin::Kind::Copy) continue;
    LocalArray* const source = arrays_.find(read.origin.piece->root);
    if (source != nullptr) source->escapes = true;
  }
  if (!builder_) builder_.emplace(module_);
  replace_loads(*builder_, timeline_, array, plan.reads);
}

bool InPlaceReader::plan_part(Plan& plan, Value load, const Subscripts& path, Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return plan_part(plan, load, path, type); });
  std::optional<Origin> origin = plan.finder.find(plan.variable, plan.pieces, load, path);
  if (!origin || plan.reads.size() == plan.max_reads || !allowance_.spend()) return false;
  PartRead& read = plan.reads.emplace_back(PartRead{path, type, *std::move(origin)});
  if (read.origin.kind == Origin::Kind::Undefined) return true;
  if (read.origin.kind == Origin::Kind::Copy) {
    const bool needs_guard = std::ranges::any_of(read.origin.axes, &Axis::has_dynamic_bound);
    read.source_type = source_type_of(plan.finder, read);
    if (!read.source_type || (needs_guard && timeline_.depth() + 1 >= kMaxNesting)) return false;
    if (can_load_at_once(module_, read)) return true;
    read.origin.kind = Origin::Kind::Members;
  }
  const uint32_t count = member_count(module_, type).value_or(0);
  Subscripts longer = path;
  longer.emplace_back();
  for (uint32_t& member = longer.back().offset; member < count; ++member) {
    if (!plan_part(plan, load, longer, member_type(module_, type, member))) return false;
  }
  return count != 0;
}

/// Null if the source cannot be indexed as the load would index it.
Value InPlaceReader::source_type_of(const OriginFinder& finder, const PartRead& read) {
  const Piece& piece = *read.origin.piece;
  const StorageClass storage = analysis::storage_of(module_, piece.root);
  const bool has_descriptors =
      storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer;
  Value type = pointee_of(module_, piece.root);
  // Vulkan wants one index from all invocations into push constants, vectors included. A choice of
  // descriptor needs that too, and a feature besides.
  const auto descend = [&](uint32_t member, bool is_chosen_by_load) {
    const TypeFacts outer = facts(module_, type);
    const bool is_fixed = module_[type].op == Op::TypeStruct ||
                          (has_descriptors && (outer.is_block || outer.is_buffer_block));
    type = member_type(module_, type, member);
    return type && !(is_chosen_by_load && (is_fixed || (storage == StorageClass::PushConstant &&
                                                        !is_uniform(read.path))));
  };
  for (size_t i = 0; i < piece.source.size(); ++i) {
    const Subscript& subscript = piece.source[i];
    const auto strides = [&](const Axis& axis) {
      return !axis.strides.empty() && axis.strides[i] != 0;
    };
    if (subscript.base && module_[type].op == Op::TypeStruct) return {};
    if (!descend(subscript.offset, finder.varies(read.origin, subscript.base) ||
                                       std::ranges::any_of(read.origin.axes, strides))) {
      return {};
    }
  }
  for (const Subscript& subscript : std::span(read.path).subspan(piece.place.size())) {
    const bool is_outside = subscript.offset >= member_count(module_, type).value_or(UINT32_MAX);
    if (is_outside || !descend(subscript.offset, static_cast<bool>(subscript.base))) return {};
  }
  return type;
}

bool InPlaceReader::is_uniform(const Subscripts& path) {
  return std::ranges::all_of(path, [&](const Subscript& subscript) {
    if (!subscript.base) return true;
    if (as_counter(module_, subscript.base)) {
      // Some invocations might continue with another step.
      const RegionId continuing = module_[module_[subscript.base].parent].next;
      if (module_[continuing].params.empty() || timeline_.jumps_to(continuing) == 1) return true;
    }
    if (!uniformity_) uniformity_.emplace(module_);
    return uniformity_->holds(subscript.base);
  });
}

/// A kernel copies a small tile into registers on purpose, to read it again and again.
bool InPlaceReader::is_worth_it(const Plan& plan) {
  bool rereads_memory = false;
  bool frees_memory = false;
  for (const PartRead& read : plan.reads) {
    if (read.origin.kind != Origin::Kind::Copy) continue;
    const Value root = read.origin.piece->root;
    const LocalArray* const source = arrays_.find(root);
    if (source != nullptr && !stays_in_memory(*source)) return false;
    const StorageClass storage = analysis::storage_of(module_, root);
    const bool is_cheap =
        analysis::is_unshared(storage) || storage == StorageClass::Input ||
        storage == StorageClass::PushConstant ||
        (module_[root].op == Op::Variable && analysis::is_uniform_buffer(module_, root));
    rereads_memory |= read.origin.is_repeated && !is_cheap;
    frees_memory |= outgrows_registers(module_, pointee_of(module_, plan.variable), read);
  }
  return frees_memory || !rereads_memory;
}

/// A local that unrolling would turn into values must not be given an index that prevents that.
bool InPlaceReader::stays_in_memory(const LocalArray& array) const {
  return array.escapes || array.stores.empty() ||
         !std::ranges::all_of(array.chains, [&](Value chain) {
           return allowance_.spend() && std::ranges::all_of(module_[chain].indices(), [&](Value v) {
                    return is_fixed_by_unrolling(module_, v);
                  });
         });
}

}  // namespace sinter::opt
