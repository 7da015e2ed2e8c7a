// Vulkan matches a block with the next stage member by member, so each may as well be a variable,
// with its own decorations and the block's:
//
//     out B { xfb_offset = 4 vec2 a;  vec4 b; }     =>     xfb_offset = 4 out vec2 a;  out vec4 b;

#include "stage/blocks.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "ir/decorations.hpp"
#include "stage/accesses.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::Decoration;

/// The first decoration of each kind counts.
void inherit(ir::Module& module, Value variable, const InstSpec& annotation) {
  const Decoration decoration = decoration_of(annotation);
  const bool is_for_members = decoration == Decoration::RowMajor ||
                              decoration == Decoration::ColMajor ||
                              decoration == Decoration::MatrixStride;
  if (is_for_members || has_decoration(module, variable, decoration)) return;
  module.annotate(variable, annotation);
}

/// `first` is the member's first leaf.
Value add_member(Stage& stage, const Leaf& first) {
  ir::Module& module = stage.module();
  const Inst& block = module[first.place.variable];
  const Value type = pointee_of(module, first.place.variable);
  const uint32_t member = first.place.path.front();
  const Value variable =
      stage.add_variable(block.storage_class(), module[type].operand(member), block.flags);

  if (!first.built_in) place_varying(stage, variable, first.location());
  for (const Value value : module.list(module[type].decorations)) {
    const Inst& note = module[value];
    if (!is_on_member(note.op) || note.literal(0) != member) continue;
    const Op op = note.op == Op::MemberDecorate         ? Op::Decorate
                  : note.op == Op::MemberDecorateString ? Op::DecorateString
                                                        : Op::DecorateId;
    inherit(module, variable, {op, {}, note.operands(), note.literals().subspan(1)});
  }
  for (const Value value : module.list(block.decorations)) {
    inherit(module, variable, module[value].spec());
  }

  std::string name = first.built_in ? "" : name_of(module, first.place.variable);
  const std::string own = name_of(module, type, member);
  stage.name_variable(variable, name.append(name.empty() || own.empty() ? "" : ".").append(own));
  return variable;
}

}  // namespace

void split_block(Stage& stage, const Port& block, const std::function<bool(uint32_t)>& is_wanted) {
  std::vector<Value> members;
  for (const Leaf& leaf : block.leaves) {
    const uint32_t member = leaf.place.path.front();
    if (member == members.size())
      members.push_back(is_wanted(member) ? add_member(stage, leaf) : Value());
  }
  replace_accesses(stage, block, 1, [&](const Access& access) {
    // Only the initializer reaches a member that was left out.
    const Value variable = members[access.leaves.front().place.path.front()];
    return variable ? access.repeat_in(stage, variable, Values(access.path).subspan(1)) : Value();
  });
  stage.module().remove(block.variable);
}

}  // namespace sinter::stage
