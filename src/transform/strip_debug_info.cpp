#include "transform/strip_debug_info.hpp"

#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

bool is_debug_only(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::ModuleProcessed: return true;
    case Op::ExtInstImport: return set_of(inst) == ExtSet::DebugInfo;
    default: return debug_op(module, inst.spec()).has_value();
  }
}

}  // namespace

void strip_debug_info(Module& module) {
  for (uint32_t index = 1; index < module.value_count(); ++index) {
    const Value value(index);
    if (module[value].names) module.edit(value).names = {};
    if (module[value].location) module.edit(value).location = {};
    module.drop_records(value);
  }

  IdSet<Value> used(module.value_count());
  bool is_non_semantic_used = false;
  const auto use_operands = [&](const Inst& user) {
    for (const Value operand : user.operands()) {
      if (is_debug_only(module, module[operand])) unsupported("code that depends on debug info");
      used.insert(operand);
    }
  };
  rewrite_all(module, [&](Value value, const Inst& inst) {
    if (is_debug_only(module, inst)) return module.remove(value);
    use_operands(inst);
    for (const Value decoration : module.list(inst.decorations)) use_operands(module[decoration]);
    is_non_semantic_used |= inst.op == Op::ExtInstImport && set_of(inst) == ExtSet::NonSemantic;
  });

  for (const Value value : module.insts(Section::Sources)) {
    if (!used.contains(value)) module.remove(value);
  }
  if (is_non_semantic_used) return;
  remove_extension(module, "SPV_KHR_non_semantic_info");
  remove_extension(module, "SPV_KHR_relaxed_extended_instruction");
}

}  // namespace sinter::transform
