#pragma once

#include <cstdint>
#include <vector>

#include "ir/decorations.hpp"

namespace sinter::analysis {

/// How a member of a struct lies in a buffer.
struct MemberLayout {
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
  bool is_relaxed = false;

  bool operator==(const MemberLayout&) const = default;
};

inline std::vector<MemberLayout> layouts_of(const ir::Module& module, ir::Value type) {
  using grammar::Decoration;
  std::vector<MemberLayout> layouts(module[type].operand_count);
  for (const ir::Value value : module.list(module[type].decorations)) {
    const ir::Inst& annotation = module[value];
    if (!ir::is_on_member(annotation.op) || annotation.literal(0) >= layouts.size()) continue;
    MemberLayout& layout = layouts[annotation.literal(0)];
    const Decoration decoration = ir::decoration_of(annotation.spec());
    if (decoration == Decoration::Offset) layout.offset = annotation.literals().back();
    if (decoration == Decoration::MatrixStride) layout.matrix_stride = annotation.literals().back();
    if (decoration == Decoration::RowMajor) layout.is_row_major = true;
    if (decoration == Decoration::RelaxedPrecision) layout.is_relaxed = true;
  }
  return layouts;
}

}  // namespace sinter::analysis
