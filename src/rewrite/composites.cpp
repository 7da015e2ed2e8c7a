// Structs, arrays and matrices. Vectors are in lanes.cpp.

#include "rewrite/composites.hpp"

#include <algorithm>
#include <array>

#include "analysis/lanes.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "support/small_vector.hpp"

namespace sinter::rewrite {

using namespace ir;

namespace {

/// Bounds the walk down a chain of inserts, so that the work stays linear.
constexpr int kMaxSteps = 64;
/// Larger composites are not spelt out again for the sake of one member.
constexpr uint32_t kMaxRebuiltMembers = 16;

size_t common_prefix(Words a, Words b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

/// Whether operand i of `inst` is its member i.
bool lists_members(const Module& module, const Inst& inst) {
  const Op type = module[inst.type].op;
  return (inst.op == Op::CompositeConstruct || inst.op == Op::ConstantComposite ||
          inst.op == Op::SpecConstantComposite) &&
         (type == Op::TypeStruct || type == Op::TypeArray || type == Op::TypeMatrix) &&
         member_count(module, inst.type);
}

bool is_replicate(Op op) {
  return op == Op::CompositeConstructReplicateEXT || op == Op::ConstantCompositeReplicateEXT ||
         op == Op::SpecConstantCompositeReplicateEXT;
}

bool is_transposed_column(const Module& module, const Inst& inst) {
  return inst.op == Op::CompositeExtract && inst.literal_count == 1 && is_transparent(inst) &&
         module[inst.operand(0)].op == Op::Transpose && is_transparent(module[inst.operand(0)]);
}

Value fold_extract(FoldingBuilder& builder, const InstSpec& spec) {
  Module& module = builder.module();
  Value source = spec.operands[0];
  Words path = spec.literals;
  // A step like any other, so that a long chain of transposes is not followed to its end.
  std::array<uint32_t, 2> swapped{};
  const auto look_into = [&](const Inst& transpose, uint32_t column, uint32_t row) {
    source = transpose.operand(0);
    swapped = {row, column};
    path = swapped;
  };
  for (int step = 0; step < kMaxSteps && !path.empty(); ++step) {
    const Inst& inst = module[source];
    if (is_replicate(inst.op) && is_transparent(inst) && inst.operand_count == 1 &&
        module[inst.operand(0)].type == member_type(module, inst.type, path[0])) {
      source = inst.operand(0);
      path = path.subspan(1);
      continue;
    }
    if (is_transposed_column(module, inst)) {
      look_into(module[inst.operand(0)], inst.literal(0), path[0]);
      continue;
    }
    if (facts(module, inst.type).is_vector()) {
      if (const Value lane = fold_lane(builder, source, path[0], spec.flags)) return lane;
      break;
    }
    if (!is_transparent(inst)) break;
    if (inst.op == Op::Undef) return make_undef(module, spec.type);
    const bool has_null = !facts(module, spec.type).has_opaque_part ||
                          module[spec.type].op == Op::TypeCooperativeMatrixKHR;
    if (inst.op == Op::ConstantNull && has_null) return make_null(module, spec.type);
    if (lists_members(module, inst)) {
      source = inst.operand(path[0]);
      path = path.subspan(1);
    } else if (inst.op == Op::CompositeInsert) {
      const size_t shared = common_prefix(path, inst.literals());
      const bool is_inside = shared == inst.literal_count;
      if (!is_inside && shared == path.size()) break;
      source = is_inside ? inst.inserted_part() : inst.insert_base();
      if (is_inside) path = path.subspan(shared);
    } else if (inst.op == Op::CopyLogical &&
               type_at(module, module[inst.operand(0)].type, path) == spec.type) {
      source = inst.operand(0);
    } else if (inst.op == Op::Transpose && path.size() == 2) {
      look_into(inst, path[0], path[1]);
    } else if (inst.op == Op::CompositeExtract) {
      SmallVector<uint32_t> longer(inst.literals());
      longer.append(path);
      return builder.find_or_insert({spec.op, spec.type, {inst.operand(0)}, longer, spec.flags});
    } else {
      break;
    }
  }
  if (path.empty()) return source;
  if (source == spec.operands[0]) return {};
  return builder.find_or_insert({spec.op, spec.type, {source}, path, spec.flags});
}

bool is_extract_of(const Inst& inst, Value composite, Words path) {
  return inst.op == Op::CompositeExtract && is_transparent(inst) && inst.operand(0) == composite &&
         std::ranges::equal(inst.literals(), path);
}

/// A matrix whose columns are gathered across the lanes of other vectors is a transpose. Slang
/// spells every row-major load so.
Value fold_transposed(FoldingBuilder& builder, const InstSpec& spec) {
  Module& module = builder.module();
  const uint32_t rows = facts_of(module, spec.operands[0]).lanes;
  InlineVector<Value, kMaxLanes> sources;
  for (uint32_t row = 0; row < rows; ++row) {
    const Value source = analysis::origin_of(module, {spec.operands[0], row}).value;
    if (facts_of(module, source).lanes != spec.operands.size()) return {};
    for (uint32_t column = 0; column < spec.operands.size(); ++column) {
      const analysis::Lane origin = analysis::origin_of(module, {spec.operands[column], row});
      if (origin != analysis::Lane{source, column}) return {};
    }
    sources.push_back(source);
  }
  if (rows == 0 || facts_of(module, sources[0]).kind != ScalarKind::Float) return {};
  const Value type = module.intern({Op::TypeMatrix, {}, {module[sources[0]].type}, {rows}});
  const Value matrix = builder.build({Op::CompositeConstruct, type, sources, {}, spec.flags});
  return builder.build({Op::Transpose, spec.type, {matrix}, {}, spec.flags});
}

Value fold_construct(FoldingBuilder& builder, const InstSpec& spec) {
  Module& module = builder.module();
  if (!member_count(module, spec.type) || facts(module, spec.type).has_opaque_part) return {};
  if (std::ranges::all_of(spec.operands, [&](Value part) { return is_constant(module[part]); })) {
    return module.intern({Op::ConstantComposite, spec.type, spec.operands});
  }
  if (std::ranges::all_of(spec.operands, [&](Value part) { return module[part].op == Op::Undef; }))
    return make_undef(module, spec.type);
  // A composite rebuilt from its own members.
  const Inst& first = module[spec.operands[0]];
  if (first.op != Op::CompositeExtract) {
    return module[spec.type].op == Op::TypeMatrix ? fold_transposed(builder, spec) : Value();
  }
  const Value whole = first.operand(0);
  SmallVector<uint32_t> path(first.literals());
  for (uint32_t i = 0; i < spec.operands.size(); ++i) {
    path.back() = i;
    if (!is_extract_of(module[spec.operands[i]], whole, path)) return {};
  }
  path.pop_back();
  if (type_at(module, module[whole].type, path) != spec.type) return {};
  if (path.empty()) return whole;
  return builder.build({Op::CompositeExtract, spec.type, {whole}, path, spec.flags});
}

Value fold_insert(FoldingBuilder& builder, const InstSpec& spec) {
  const Module& module = builder.module();
  const Value part = spec.operands[0];
  const Inst& base = module[spec.operands[1]];
  if (module[part].op == Op::Undef ||
      is_extract_of(module[part], spec.operands[1], spec.literals)) {
    return spec.operands[1];
  }
  if (!is_transparent(base)) return {};
  if (base.op == Op::CompositeInsert &&
      common_prefix(spec.literals, base.literals()) == spec.literals.size()) {
    return builder.find_or_insert(
        {spec.op, spec.type, {part, base.insert_base()}, spec.literals, spec.flags});
  }
  if (spec.literals.size() != 1 || !lists_members(module, base) ||
      base.operand_count > kMaxRebuiltMembers) {
    return {};
  }
  SmallVector<Value> members(base.operands());
  members[spec.literals[0]] = part;
  return builder.build({Op::CompositeConstruct, spec.type, members, {}, spec.flags});
}

Value fold_dynamic_lane(FoldingBuilder& builder, const InstSpec& spec) {
  const Module& module = builder.module();
  const Value vector = spec.operands[0];
  const std::optional<uint64_t> index = known_index(module, spec.operands.back());
  if (!index || *index >= facts_of(module, vector).lanes) return {};
  const auto lane = static_cast<uint32_t>(*index);
  if (spec.op == Op::VectorExtractDynamic) return builder.extract(vector, lane, spec.flags);
  return builder.build(
      {Op::CompositeInsert, spec.type, {spec.operands[1], vector}, {lane}, spec.flags});
}

}  // namespace

Value fold_composite(FoldingBuilder& builder, const InstSpec& spec) {
  if (spec.op == Op::CompositeExtract) return fold_extract(builder, spec);
  if (spec.op == Op::VectorExtractDynamic || spec.op == Op::VectorInsertDynamic) {
    return fold_dynamic_lane(builder, spec);
  }
  if (facts(builder.module(), spec.type).is_vector()) return fold_vector(builder, spec);
  if (spec.op == Op::CompositeConstruct) return fold_construct(builder, spec);
  return spec.op == Op::CompositeInsert ? fold_insert(builder, spec) : Value();
}

}  // namespace sinter::rewrite
