#include "lower/block_layout.hpp"

#include <algorithm>

#include "analysis/member_layout.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Decoration;
using Layout = analysis::MemberLayout;

class BlockLayout {
 public:
  explicit BlockLayout(const ir::Module& module) : module_(module) {}

  std::optional<Occupant> at(Value block, uint64_t offset) const {
    Occupant occupant;
    Layout layout;
    bool is_in_array = false;
    for (Value type = block;;) {
      const TypeFacts number = facts(module_, type);
      if (number.is_scalar()) {
        // Translation layers declare a whole buffer as an array of unsigned words.
        const bool is_raw = is_in_array && number.kind == ScalarKind::Int && !number.is_signed;
        occupant.is_float =
            (number.kind == ScalarKind::Float || is_raw) && number.width == 32 && offset == 0;
        return occupant;
      }
      const std::optional<uint32_t> index = step(type, offset, layout);
      if (!index) return occupant.path.empty() ? std::nullopt : std::optional(occupant);
      is_in_array |= module_[type].op == Op::TypeArray;
      occupant.path.push_back(*index);
      type = member_type(module_, type, *index);
    }
  }

 private:
  /// With the padding that no other member may use.
  uint64_t size_of(Value type, Layout layout) const {
    if (stack_is_low()) return on_fresh_stack([&] { return size_of(type, layout); });
    const Inst& inst = module_[type];
    const TypeFacts number = facts(module_, type);
    if (number.kind != ScalarKind::None) return uint64_t{number.lanes} * number.width / 8;
    if (inst.op == Op::TypeMatrix) {
      const uint64_t rows = facts(module_, inst.operand(0)).lanes;
      return layout.matrix_stride * (layout.is_row_major ? rows : inst.literal(0));
    }
    if (is_array(inst)) {
      return uint64_t{member_count(module_, type).value_or(UINT32_MAX)} * stride_of(type, layout);
    }
    if (inst.op != Op::TypeStruct) return sizeof(uint64_t);
    if (inst.operand_count == 0) return 0;
    const std::vector<Layout> members = analysis::layouts_of(module_, type);
    const auto last = std::ranges::max_element(members, {}, &Layout::offset);
    const uint64_t end = last->offset + size_of(inst.operand(last - members.begin()), *last);
    return (end + kVectorBytes - 1) / kVectorBytes * kVectorBytes;
  }

  uint32_t stride_of(Value type, Layout layout) const {
    const Inst& inst = module_[type];
    if (is_array(inst)) {
      return decoration_value(module_, type, Decoration::ArrayStride).value_or(0);
    }
    if (inst.op != Op::TypeMatrix && inst.op != Op::TypeVector) return 0;
    const bool is_strided = (inst.op == Op::TypeMatrix) != layout.is_row_major;
    return is_strided ? layout.matrix_stride : facts(module_, inst.operand(0)).width / 8;
  }

  /// Finds the part of `type` that holds `offset`, and makes the other two relative to that part.
  std::optional<uint32_t> step(Value type, uint64_t& offset, Layout& layout) const {
    const Inst& inst = module_[type];
    if (inst.op == Op::TypeStruct) {
      const std::vector<Layout> members = analysis::layouts_of(module_, type);
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Layout inner = members[i];
        const uint64_t start = inner.offset;
        if (offset + kFloatBytes <= start || offset >= start + size_of(inst.operand(i), inner)) {
          continue;
        }
        offset -= start;
        layout = inner;
        return i;
      }
      return std::nullopt;
    }
    const uint32_t stride = stride_of(type, layout);
    if (stride == 0) return std::nullopt;
    const bool is_across_rows = inst.op == Op::TypeMatrix && layout.is_row_major;
    const uint64_t index =
        (is_across_rows ? offset % std::max(layout.matrix_stride, 1U) : offset) / stride;
    if (index >= member_count(module_, type).value_or(0)) return std::nullopt;
    offset -= index * stride;
    return static_cast<uint32_t>(index);
  }

  const ir::Module& module_;
};

}  // namespace

std::optional<Occupant> occupant_of(const Module& module, Value block, uint32_t offset) {
  return BlockLayout(module).at(block, offset);
}

}  // namespace sinter::lowering
