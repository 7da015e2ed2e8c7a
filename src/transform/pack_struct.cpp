// The rule says where a member may start. How much room it takes is read from its own decorations,
// which stay, so members never overlap, whatever rule they were first laid out by.

#include "transform/pack_struct.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/layout.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using analysis::kVectorBytes;
using analysis::MemberLayout;

enum class Packing : uint8_t { Std140, Std430, Hlsl, Scalar };

/// The longer names allow explicit offsets, which are just what packing replaces.
constexpr auto kPackings = std::to_array<std::pair<std::string_view, Packing>>({
    {"std140", Packing::Std140},
    {"std140EnhancedLayout", Packing::Std140},
    {"std430", Packing::Std430},
    {"std430EnhancedLayout", Packing::Std430},
    {"hlslCbuffer", Packing::Hlsl},
    {"hlslCbufferPackOffset", Packing::Hlsl},
    {"scalar", Packing::Scalar},
    {"scalarEnhancedLayout", Packing::Scalar},
});

Packing packing_named(std::string_view name) {
  std::string names;
  for (const auto& [spelling, packing] : kPackings) {
    if (spelling == name) return packing;
    names.append(" ").append(spelling);
  }
  fail(ErrorKind::InvalidOption, "'", printable(name), "' is not one of", names);
}

bool is_aggregate(const Inst& type) {
  return is_array(type) || type.op == Op::TypeMatrix || type.op == Op::TypeStruct;
}

bool is_offset(const Inst& annotation) {
  return decoration_of(annotation.spec()) == grammar::Decoration::Offset;
}

class StructPacker {
 public:
  StructPacker(Module& module, Packing packing) : module_(module), packing_(packing) {}

  void pack(Value type) {
    const uint64_t old_size = analysis::size_of(module_, type);
    const std::vector<MemberLayout> members = analysis::layouts_of(module_, type);
    filter_decorations(module_, type, std::not_fn(is_offset));
    uint64_t at = 0;
    uint32_t moves = 0;
    for (uint32_t i = 0; i < members.size(); ++i) {
      const Value part = module_[type].operand(i);
      const uint32_t alignment = alignment_of(part, members[i]);
      const uint64_t size = extent_of(part, members[i]);
      at += -at % alignment;
      if (packing_ == Packing::Hlsl && at % kVectorBytes + size > kVectorBytes)
        at += -at % kVectorBytes;
      if (at > UINT32_MAX) unsupported("member ", i, " follows one whose size is not known");
      decorate_member(module_, type, i, grammar::Decoration::Offset, {static_cast<uint32_t>(at)});
      moves |= static_cast<uint32_t>(at) - members[i].offset;
      at += size;
      // Only HLSL lets a member use the padding at the end of an array, a matrix or a struct.
      if (packing_ != Packing::Hlsl && is_aggregate(module_[part])) at += -at % alignment;
    }
    if (analysis::size_of(module_, type) > old_size && has_neighbours(type))
      fail(ErrorKind::InvalidOption, "the struct would outgrow its place in another type");
    if (moves != 0 && is_behind_address(type)) weaken_alignments(moves & -moves);
  }

 private:
  bool is_behind_address(Value type) const {
    IdSet<Value> holders;
    holders.insert(type);
    for (const Value value : module_.insts(Section::Globals)) {
      const Inst& inst = module_[value];
      if (std::ranges::none_of(inst.operands(), [&](Value part) { return holders.contains(part); }))
        continue;
      if (is_aggregate(inst)) holders.insert(value);
      if (is_physical_pointer(inst)) return true;
    }
    return false;
  }

  /// An access through an address promises an alignment, and members have moved by multiples of
  /// `step`.
  void weaken_alignments(uint32_t step) {
    StructPacker least(module_, Packing::Scalar);
    walk(module_, [&](Value value, const Inst& inst) {
      if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::CopyMemory) return;
      const uint32_t limit =
          std::max(step, least.alignment_of(pointee_of(module_, inst.pointer()), {}));
      std::vector<uint32_t> words(inst.literals().begin(), inst.literals().end());
      for (size_t i = 0; i < words.size();) {
        if ((words[i++] & mask_of(grammar::MemoryAccess::Aligned)) == 0) continue;
        words[i] = std::min(words[i], limit);
        ++i;
      }
      module_.define(value, {inst.op, inst.type, inst.operands(), words});
    });
  }

  uint32_t alignment_of(Value type, MemberLayout member) {
    if (stack_is_low()) return on_fresh_stack([&] { return alignment_of(type, member); });
    const Inst& inst = module_[type];
    if (!is_aggregate(inst)) return number_alignment(type, analysis::size_of(module_, type));
    uint32_t alignment = 0;
    if (inst.op == Op::TypeMatrix) {
      alignment = number_alignment(inst.operand(0), line_bytes(inst, member));
    } else {
      alignment = is_array(inst) ? alignment_of(inst.operand(0), member) : struct_alignment(type);
    }
    const bool is_in_vectors = packing_ == Packing::Std140 || packing_ == Packing::Hlsl;
    return is_in_vectors ? std::max(alignment, kVectorBytes) : alignment;
  }

  uint32_t scalar_bytes(Value type) const {
    const Inst& inst = module_[type];
    const bool is_vector = inst.op == Op::TypeVector || inst.op == Op::TypeVectorIdEXT;
    const uint64_t size = analysis::size_of(module_, is_vector ? inst.operand(0) : type);
    return static_cast<uint32_t>(std::clamp<uint64_t>(size, 1, sizeof(uint64_t)));
  }

  /// Of `size` bytes of the scalars of `type`: an address, a scalar or a vector.
  uint32_t number_alignment(Value type, uint64_t size) const {
    const uint32_t scalar = scalar_bytes(type);
    if (packing_ == Packing::Scalar || packing_ == Packing::Hlsl || size <= scalar) return scalar;
    return scalar * (size == uint64_t{2} * scalar ? 2 : 4);
  }

  /// Of a column of a matrix, or of a row if that is what lies together.
  uint64_t line_bytes(const Inst& matrix, MemberLayout member) const {
    const Value column = matrix.operand(0);
    return member.is_row_major ? uint64_t{matrix.literal(0)} * scalar_bytes(column)
                               : analysis::size_of(module_, column);
  }

  uint32_t struct_alignment(Value type) {
    if (const uint32_t known = alignments_.get(type)) return known;
    uint32_t alignment = 1;
    const std::vector<MemberLayout> members = analysis::layouts_of(module_, type);
    for (uint32_t i = 0; i < members.size(); ++i)
      alignment = std::max(alignment, alignment_of(module_[type].operand(i), members[i]));
    return alignments_[type] = alignment;
  }

  /// For HLSL, up to the last byte that holds anything. Otherwise, in whole strides.
  uint64_t extent_of(Value type, MemberLayout member) const {
    if (packing_ != Packing::Hlsl) return analysis::size_of(module_, type, member);
    uint64_t last = 0;
    while (module_[type].op == Op::TypeStruct || module_[type].op == Op::TypeArray) {
      const uint32_t count = member_count(module_, type).value_or(0);
      if (count == 0) break;
      uint64_t part = count - 1;
      if (module_[type].op == Op::TypeStruct) {
        const std::vector<MemberLayout> members = analysis::layouts_of(module_, type);
        part = static_cast<uint64_t>(std::ranges::max_element(members, {}, &MemberLayout::offset) -
                                     members.begin());
        member = members[part];
        last += member.offset;
      } else {
        last += part * analysis::stride_of(module_, type);
      }
      type = member_type(module_, type, part);
    }
    const uint64_t end = last + analysis::size_of(module_, type, member);
    if (module_[type].op != Op::TypeMatrix) return end;
    return end - member.matrix_stride + line_bytes(module_[type], member);
  }

  bool has_neighbours(Value type) const {
    for (const Value value : module_.insts(Section::Globals)) {
      const Inst& outer = module_[value];
      const bool is_laid_out = has_decoration(module_, value, grammar::Decoration::ArrayStride) ||
                               outer.op == Op::TypeStruct;
      if (is_laid_out && std::ranges::count(outer.operands(), type) != 0) return true;
    }
    return false;
  }

  Module& module_;
  Packing packing_;
  IdMap<Value, uint32_t> alignments_;
};

}  // namespace

void pack_struct(Module& module, std::string_view request) {
  const size_t colon = request.rfind(':');
  if (colon == std::string_view::npos || colon == 0)
    fail(ErrorKind::InvalidOption, "'", printable(request), "' is not NAME:RULE");
  const std::string_view name = request.substr(0, colon);
  StructPacker packer(module, packing_named(request.substr(colon + 1)));
  bool is_found = false;
  for (const Value type : declarations_of(module, Op::TypeStruct)) {
    if (name_of(module, type) != name) continue;
    is_found = true;
    // Compilers give the same name to a copy that has no layout, for local variables.
    uint32_t offsets = 0;
    for (const Value annotation : module.list(module[type].decorations))
      offsets += is_offset(module[annotation]) ? 1 : 0;
    if (offsets == module[type].operand_count) packer.pack(type);
  }
  if (!is_found) fail(ErrorKind::InvalidOption, "no struct is named ", printable(name));
}

}  // namespace sinter::transform
