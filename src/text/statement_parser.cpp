#include "text/statement_parser.hpp"

#include "grammar/layout.hpp"
#include "ir/verifier.hpp"
#include "support/failure.hpp"

namespace sinter::text {

using ir::DebugOp;
using ir::Op;
using ir::Trait;
using ir::Value;

void check_result(const Draft& draft, bool has_result) {
  const std::string_view op = grammar::name(draft.op);
  if (has_result != grammar::has(draft.op, Trait::HasResult)) {
    invalid(op, has_result ? " has no result" : " needs a result");
  }
  if (bool(draft.type) != grammar::has(draft.op, Trait::HasType)) {
    invalid(op, draft.type ? " has no type" : " needs a type");
  }
}

Binding StatementParser::parse_result(bool is_global) {
  Binding result = {in.identifier(), {}, {}};
  result.value = is_global ? parts.define_global(result.identifier) : module.reserve();
  if (!result.identifier.name.empty()) parts.name(result.value, result.identifier.name);
  if (in.accept(':')) result.type = parts.type();
  parts.attributes(result.value);
  return result;
}

bool StatementParser::parse_location() {
  ir::Location location = module[location_];
  if (in.accept("line")) {
    location.line = parse_line();
  } else if (in.accept("debug_line")) {
    location.debug_line = parse_debug_state(DebugOp::DebugLine, ir::debug_operand::kLineStart);
  } else if (in.accept("debug_scope")) {
    location.debug_scope = parse_debug_state(DebugOp::DebugScope, ir::debug_operand::kScopeScope);
  } else {
    return false;
  }
  const bool is_none = !location.line && !location.debug_line && !location.debug_scope;
  location_ = is_none ? ir::LocationId() : module.add_location(location);
  return true;
}

Value StatementParser::parse_line() {
  if (in.accept("none")) return {};
  Draft draft = {Op::Line};
  parts.operands(grammar::layout_of(Op::Line), draft);
  if (module[draft.operands[0]].op != Op::String) invalid("a line's file is not a String");
  return module.create(draft.spec());
}

Value StatementParser::parse_debug_state(DebugOp op, size_t last_needed) {
  if (in.accept("none")) return {};
  Draft draft = {Op::ExtInst, void_type(), {}, {static_cast<uint32_t>(op)}};
  while (parts.at_operand()) {
    const Value operand = draft.operands.emplace_back(parts.value());
    if (!module[operand].parent || !module.is_global(operand)) {
      invalid("a location may name only globals that are already defined");
    }
  }
  if (draft.operands.size() <= last_needed || !debug_op(draft)) {
    invalid("a location has the wrong operands");
  }
  return module.create(draft.spec());
}

Value StatementParser::parse_record() {
  Draft draft = {Op::ExtInst, void_type()};
  parts.operands(grammar::layout_of(Op::ExtInst), draft);
  const std::optional<DebugOp> op = debug_op(draft);
  if (!op || !is_record(*op) || draft.operands.size() <= ir::debug_operand::kSubject) {
    invalid("a record must be a DebugDeclare, a DebugValue or a DebugFunctionDefinition");
  }
  const Value record = module.create(draft.spec());
  place(record);
  return record;
}

std::optional<DebugOp> StatementParser::debug_op(const Draft& draft) const {
  if (!ir::is_ext_inst(draft.op)) return std::nullopt;
  if (module[draft.operands[0]].op != Op::ExtInstImport) invalid("the set is not an import");
  return ir::debug_op(module, draft.spec());
}

void StatementParser::place(Value value) {
  module.edit(value).location = location_;
  lines_.emplace_back(value, in.line());
}

void StatementParser::check_placed() {
  const uint32_t last_line = in.line();
  for (const auto& [value, line] : lines_) {
    in.blame(line);
    ir::check_types(module, module[value]);
  }
  in.blame(last_line);
}

}  // namespace sinter::text
