// What the printer and the parser must agree on.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "ir/module.hpp"

namespace sinter::text {

/// Raised only when old text would change its meaning. Every earlier version must still parse.
inline constexpr uint32_t kFormatVersion = 1;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_name_char(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '.';
}
/// Whether a name needs no quotes.
inline bool is_bare(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_name_char);
}

/// Each annotation, and its counterpart for a member of a struct.
inline constexpr std::array<std::pair<ir::Op, ir::Op>, 4> kAnnotations = {{
    {ir::Op::Name, ir::Op::MemberName},
    {ir::Op::Decorate, ir::Op::MemberDecorate},
    {ir::Op::DecorateId, ir::Op::MemberDecorateIdEXT},
    {ir::Op::DecorateString, ir::Op::MemberDecorateString},
}};

/// The annotation that the short form `@Decoration(...)` stands for.
inline ir::Op usual_annotation(const grammar::Enumerant& decoration) {
  const std::span<const grammar::Operand> parameters = grammar::operands(decoration.parameters);
  if (parameters.size() != 1) return ir::Op::Decorate;
  if (parameters[0].kind == grammar::OperandKind::Id) return ir::Op::DecorateId;
  return parameters[0].kind == grammar::OperandKind::String ? ir::Op::DecorateString
                                                            : ir::Op::Decorate;
}

/// The constructs that a jump with no label means.
struct Surroundings {
  ir::Value construct;
  ir::Value loop;
  ir::Value selector;

  Surroundings within(ir::Value inner, ir::Op op) const {
    return {inner, op == ir::Op::Loop ? inner : loop, op == ir::Op::Switch ? inner : selector};
  }
  ir::Value owner_of(ir::RegionKind target) const {
    if (target == ir::RegionKind::Merge) return construct;
    return target == ir::RegionKind::Case ? selector : loop;
  }
};

/// The word for a jump to each kind of region.
inline constexpr std::array<std::pair<ir::RegionKind, std::string_view>, 4> kJumps = {{
    {ir::RegionKind::Merge, "exit"},
    {ir::RegionKind::Continuing, "continue"},
    {ir::RegionKind::Body, "repeat"},
    {ir::RegionKind::Case, "fallthrough"},
}};

/// Where a construct's region goes if its text ends with no terminator.
inline ir::RegionId implied_target(const ir::Module& module, ir::RegionId region) {
  const ir::Inst& construct = module[module[region].owner];
  switch (module[region].kind) {
    case ir::RegionKind::Body: return module[region].next;
    case ir::RegionKind::Continuing: return module.first_region(construct);
    default: return construct.merge();
  }
}

}  // namespace sinter::text
