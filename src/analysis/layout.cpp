#include "analysis/layout.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::Decoration;

namespace {

/// The most that any layout rounds the end of a struct up to: 16 bytes, or 32 for a longer vector.
uint32_t padded_alignment_of(const Module& module, Value type) {
  IdSet<Value> seen;
  for (std::vector<Value> pending = {type}; !pending.empty();) {
    const Value whole = pending.back();
    pending.pop_back();
    const std::vector<MemberLayout> members = layouts_of(module, whole);
    for (uint32_t i = 0; i < members.size(); ++i) {
      const Value part = innermost_element(module, module[whole].operand(i));
      const Inst& inst = module[part];
      const bool is_matrix = inst.op == Op::TypeMatrix;
      const TypeFacts vector = facts(module, is_matrix ? inst.operand(0) : part);
      const uint32_t lanes = is_matrix && members[i].is_row_major ? inst.literal(0) : vector.lanes;
      if (lanes * vector.width / 8 > kVectorBytes) return 2 * kVectorBytes;
      if (inst.op != Op::TypeStruct || seen.contains(part)) continue;
      seen.insert(part);
      pending.push_back(part);
    }
  }
  return kVectorBytes;
}

}  // namespace

std::optional<uint32_t> part_at(const Module& module, Value type, uint64_t& offset,
                                MemberLayout& member, uint32_t bytes) {
  if (module[type].op == Op::TypeStruct) {
    const std::vector<MemberLayout> members = layouts_of(module, type);
    // No new member may use the padding after a struct. But a tight layout has less of it, so the
    // members that are there come first.
    for (const bool with_padding : {false, true}) {
      for (uint32_t i = 0; i < members.size(); ++i) {
        if (offset + bytes <= members[i].offset) continue;
        const Value part = module[type].operand(i);
        uint64_t size = size_of(module, part, members[i]);
        if (with_padding && module[part].op == Op::TypeStruct)
          size += -size % padded_alignment_of(module, part);
        if (offset >= members[i].offset + size) continue;
        member = members[i];
        offset -= member.offset;
        return i;
      }
    }
    return std::nullopt;
  }
  const uint32_t stride = stride_of(module, type, member);
  if (stride == 0) return std::nullopt;
  const bool is_across_rows = module[type].op == Op::TypeMatrix && member.is_row_major;
  const uint64_t index =
      (is_across_rows ? offset % std::max(member.matrix_stride, 1U) : offset) / stride;
  if (index >= member_count(module, type).value_or(0)) return std::nullopt;
  offset -= index * stride;
  return static_cast<uint32_t>(index);
}

std::vector<MemberLayout> layouts_of(const Module& module, Value type) {
  std::vector<MemberLayout> layouts(module[type].operand_count);
  for (const Value value : module.list(module[type].decorations)) {
    const Inst& annotation = module[value];
    if (!is_on_member(annotation.op) || annotation.literal(0) >= layouts.size()) continue;
    MemberLayout& layout = layouts[annotation.literal(0)];
    const Decoration decoration = decoration_of(annotation.spec());
    if (decoration == Decoration::Offset) layout.offset = annotation.literals().back();
    if (decoration == Decoration::MatrixStride) layout.matrix_stride = annotation.literals().back();
    if (decoration == Decoration::RowMajor) layout.is_row_major = true;
    if (decoration == Decoration::RelaxedPrecision) layout.is_relaxed = true;
  }
  return layouts;
}

uint32_t stride_of(const Module& module, Value type, MemberLayout member) {
  const Inst& inst = module[type];
  if (is_array(inst)) return decoration_value(module, type, Decoration::ArrayStride).value_or(0);
  if (inst.op != Op::TypeMatrix && inst.op != Op::TypeVector) return 0;
  const bool is_strided = (inst.op == Op::TypeMatrix) != member.is_row_major;
  return is_strided ? member.matrix_stride : facts(module, inst.operand(0)).width / 8;
}

uint64_t offset_of_lane(const Module& module, Value type, MemberLayout member, uint32_t lane) {
  const uint64_t stride = stride_of(module, type, member);
  if (module[type].op != Op::TypeMatrix) return lane * stride;
  const Value column = module[type].operand(0);
  const uint32_t rows = facts(module, column).lanes;
  return lane / rows * stride + uint64_t{lane % rows} * stride_of(module, column, member);
}

uint64_t size_of(const Module& module, Value type, MemberLayout member) {
  uint64_t start = 0;
  while (module[type].op == Op::TypeStruct) {
    const std::vector<MemberLayout> members = layouts_of(module, type);
    if (members.empty()) return start;
    const auto last = std::ranges::max_element(members, {}, &MemberLayout::offset);
    member = *last;
    start += member.offset;
    type = module[type].operand(last - members.begin());
  }
  const TypeFacts number = facts(module, type);
  if (number.kind != ScalarKind::None) return start + uint64_t{number.lanes} * number.width / 8;
  const Inst& inst = module[type];
  // The numbers that no pass looks into: floats that are not IEEE, and long vectors.
  if (inst.op == Op::TypeFloat) return start + inst.literal(0) / 8;
  if (inst.op == Op::TypeVector || inst.op == Op::TypeVectorIdEXT) {
    const uint64_t lanes = inst.op == Op::TypeVector
                               ? inst.literal(0)
                               : known_index(module, inst.operand(1)).value_or(UINT32_MAX);
    return start + lanes * size_of(module, inst.operand(0));
  }
  if (inst.op != Op::TypeMatrix && !is_array(inst)) return start + sizeof(uint64_t);  // An address.
  // The rows of a row-major matrix lie as the lanes of one of its columns do.
  if (inst.op == Op::TypeMatrix && member.is_row_major) type = inst.operand(0);
  return start + uint64_t{member_count(module, type).value_or(UINT32_MAX)} *
                     stride_of(module, type, member);
}

bool have_same_layout(const Module& first, Value a, const Module& second, Value b) {
  if (stack_is_low()) return on_fresh_stack([&] { return have_same_layout(first, a, second, b); });
  if (first[a].op != second[b].op || member_count(first, a) != member_count(second, b))
    return false;
  const bool is_struct = first[a].op == Op::TypeStruct;
  if (!member_count(first, a)) return std::ranges::equal(first[a].literals(), second[b].literals());
  if (is_struct ? layouts_of(first, a) != layouts_of(second, b)
                : stride_of(first, a) != stride_of(second, b)) {
    return false;
  }
  for (uint32_t i = 0; i < (is_struct ? first[a].operand_count : 1); ++i) {
    if (!have_same_layout(first, first[a].operand(i), second, second[b].operand(i))) return false;
  }
  return true;
}

std::optional<Occupant> occupant_of(const Module& module, Value block, uint64_t offset) {
  Occupant occupant;
  MemberLayout member;
  bool is_in_array = false;
  Value type = block;
  while (!facts(module, type).is_scalar()) {
    const std::optional<uint32_t> index = part_at(module, type, offset, member);
    if (!index) return occupant.path.empty() ? std::nullopt : std::optional(occupant);
    is_in_array |= module[type].op == Op::TypeArray;
    occupant.path.push_back(*index);
    type = member_type(module, type, *index);
  }
  const TypeFacts number = facts(module, type);
  // Translation layers declare a whole buffer as an array of unsigned words.
  const bool is_raw = is_in_array && number.kind == ScalarKind::Int && !number.is_signed;
  occupant.is_float =
      (number.kind == ScalarKind::Float || is_raw) && number.width == 32 && offset == 0;
  occupant.is_integer = number.kind == ScalarKind::Int && number.width == 32 && offset == 0;
  return occupant;
}

}  // namespace sinter::analysis
