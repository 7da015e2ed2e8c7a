#include "stage/members.hpp"

#include <algorithm>
#include <vector>

#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

/// A copy of `old`, which may be null, that is yet to be declared.
Value type_with_member(ir::Module& module, const Inst& old, const NewMember& member) {
  std::vector<Value> members(old.operands().begin(), old.operands().end());
  members.push_back(member.type);
  const Value type = module.create({Op::TypeStruct, {}, members});
  for (const Value first : {old.decorations, old.names}) {
    for (const Value note : module.list(first)) module.annotate(type, module[note].spec());
  }
  decorate_member(module, type, old.operand_count, Decoration::Offset, {member.offset});
  if (member.name.empty()) return type;
  std::vector<uint32_t> words = {old.operand_count};
  encode_string(member.name, words);
  module.annotate(type, {Op::MemberName, {}, {}, words});
  return type;
}

void redirect_block(ir::Module& module, Value block, Value variable, std::string_view subject) {
  module.edit(variable).decorations = module[block].decorations;
  module.edit(variable).names = module[block].names;
  Builder builder(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    if (std::ranges::count(inst.operands(), block) == 0) return;
    if (inst.is_access_chain() && !inst.indices().empty()) {
      return module.set_operand(value, 0, variable);
    }
    if (inst.op != Op::Load) unsupported(subject, ": the shader uses a pointer to the whole block");
    builder.move_before(value);
    const Value whole = builder.load(variable);
    std::vector<Value> members(module[inst.type].operand_count);
    for (uint32_t i = 0; i < members.size(); ++i) members[i] = builder.extract(whole, i);
    module.define(value, {Op::CompositeConstruct, inst.type, members});
  });
  module.remove(block);
}

}  // namespace

Value find_push_constants(const ir::Module& module) {
  const auto is_block = [&](Value value) {
    return module[value].op == Op::Variable &&
           module[value].storage_class() == StorageClass::PushConstant;
  };
  Value used;
  walk(module, [&](Value /*value*/, const Inst& inst) {
    for (const Value operand : inst.operands()) used = is_block(operand) ? operand : used;
  });
  for (const Value value : module.insts(Section::Globals)) {
    if (!used && is_block(value)) used = value;
  }
  return used;
}

Place add_block(Stage& stage, StorageClass storage, const NewMember& member, Decoration kind) {
  ir::Module& module = stage.module();
  const Value type = type_with_member(module, module[Value()], member);
  decorate(module, type, kind);
  module.declare(Section::Globals, type);
  return {stage.add_variable(storage, type), {0}};
}

Place extend_block(Stage& stage, Value block, const NewMember& member, std::string_view subject) {
  ir::Module& module = stage.module();
  const Inst& old = module[pointee_of(module, block)];
  const Value type = type_with_member(module, old, member);
  module.declare(Section::Globals, type);
  const Value variable = stage.add_variable(module[block].storage_class(), type);
  redirect_block(module, block, variable, subject);
  return {variable, {old.operand_count}};
}

}  // namespace sinter::stage
