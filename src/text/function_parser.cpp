#include "text/function_parser.hpp"

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/builder.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"
#include "ir/verifier.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"
#include "text/syntax.hpp"

namespace sinter::text {
namespace {

using grammar::OperandKind;
using ir::Op;
using ir::RegionId;
using ir::RegionKind;
using ir::Section;
using ir::Trait;
using ir::Value;

class FunctionParser {
 public:
  explicit FunctionParser(StatementParser& statements) : statements_(statements) {}

  void run() {
    const Identifier identifier = in_.identifier();
    const Value function = parts_.define_global(identifier);
    if (!identifier.name.empty()) parts_.name(function, identifier.name);
    const RegionId body = module_.add_region(function, RegionKind::Function);
    const size_t scope = parts_.open_scope();
    if (in_.peek() != '(') in_.expected("'('");
    parse_params(body);

    Draft draft = {Op::Function, in_.accept(':') ? parts_.type() : statements_.void_type()};
    Draft signature = {Op::TypeFunction, {}, {draft.type}};
    for (const Value param : module_[body].params) {
      signature.operands.push_back(module_[param].type);
    }
    draft.operands = {in_.accept("type") ? parts_.type() : parts_.intern(signature)};
    parse_control(OperandKind::FunctionControl, draft);
    parts_.attributes(function);
    module_.define(function, draft.spec());
    statements_.place(function);
    module_.declare(Section::Functions, function);
    if (in_.peek() == '{') parse_block(body, {});
    parts_.close_scope(scope);
  }

 private:
  void parse_control(OperandKind kind, Draft& draft) {
    if (!parts_.at_operand() || in_.peek_word() == "weights") return draft.literals.push_back(0);
    const grammar::Operand layout = {kind, grammar::Count::One};
    parts_.operands({&layout, 1}, draft);
  }

  void add_param(RegionId region, const Binding& param, Value initializer = {}) {
    if (!param.type) invalid("%", printable(param.identifier.key), " needs a type");
    module_.define_param(region, param.value, param.type, initializer);
  }

  void parse_params(RegionId region) {
    if (!in_.accept('(') || in_.accept(')')) return;
    const RegionKind kind = module_[region].kind;
    const bool is_entered = kind == RegionKind::Body || kind == RegionKind::Case;
    std::vector<Binding> params;
    do {
      params.push_back(statements_.parse_result(false));
      if (is_entered) in_.expect('=');
      add_param(region, params.back(), is_entered ? parts_.value() : Value());
    } while (in_.accept(','));
    in_.expect(')');
    for (const Binding& param : params) parts_.define_local(param.identifier, param.value);
  }

  void parse_block(RegionId region, Surroundings around) {
    if (stack_is_low()) return on_fresh_stack([&] { parse_block(region, around); });
    if (depth_++ > ir::kMaxNesting + 1) {
      invalid("constructs nest more than ", ir::kMaxNesting, " deep");
    }
    const size_t scope = parts_.open_scope();
    std::vector<Value> records;
    in_.expect('{');
    for (in_.skip_blank_lines(); in_.peek() != '}'; in_.skip_blank_lines()) {
      if (in_.at_end()) in_.expected("'}'");
      if (is_closed(region)) invalid("a terminator must be the last line of its region");
      if (in_.accept("record")) {
        records.push_back(statements_.parse_record());
      } else if (!statements_.parse_location()) {
        parse_statement(region, around);
        attach(records, region);
      }
      if (in_.peek() != '}') in_.expect_line_end();
    }
    if (!is_closed(region)) close(region);
    attach(records, region);
    in_.expect('}');
    parts_.close_scope(scope);
    --depth_;
  }

  bool is_closed(RegionId region) const {
    return module_[module_[region].last].has(Trait::Terminator);
  }

  void close(RegionId region) {
    builder_.move_to_end(region);
    statements_.place(module_[region].kind == RegionKind::Function
                          ? builder_.insert({Op::Return})
                          : builder_.jump(implied_target(module_, region)));
  }

  void attach(std::vector<Value>& records, RegionId region) {
    for (const Value record : records) module_.attach_record(module_[region].last, record);
    records.clear();
  }

  void parse_statement(RegionId region, Surroundings around) {
    builder_.move_to_end(region);
    for (const auto& [kind, word] : kJumps) {
      if (in_.accept(word)) return parse_jump(kind, around);
    }
    std::vector<Binding> results;
    if (in_.peek() == '%') {
      do {
        results.push_back(statements_.parse_result(false));
      } while (in_.accept(','));
      in_.expect('=');
    }
    if (const std::optional<Op> op = accept_construct()) {
      parse_construct(*op, results, around);
    } else {
      parse_instruction(region, results);
      // Inlining leaves nothing to stand for a call that returns nothing.
      const ir::Inst& inst = module_[module_[region].last];
      if (inst.op == Op::FunctionCall && module_[inst.type].op == Op::TypeVoid) return;
    }
    for (const Binding& result : results) parts_.define_local(result.identifier, result.value);
  }

  void parse_instruction(RegionId region, const std::vector<Binding>& results) {
    if (results.size() > 1) invalid("only a construct has several results");
    Draft draft = parts_.instruction(results.empty() ? Value() : results[0].type);
    if (!ir::may_stand_in_function(draft.op)) {
      invalid(grammar::name(draft.op), " cannot stand in a function");
    }
    if (const std::optional<ir::DebugOp> op = statements_.debug_op(draft)) {
      if (is_record(*op) || is_location(*op)) {
        invalid("this debug instruction is written as record, debug_line or debug_scope");
      }
    }
    if (!results.empty() && !results[0].type) invalid("a result in a function needs a type");
    const bool is_void = results.empty() && grammar::has(draft.op, Trait::HasType);
    if (is_void) draft.type = statements_.void_type();
    check_result(draft, is_void || !results.empty());
    const Value value = results.empty() ? module_.reserve() : results[0].value;
    if (grammar::has(draft.op, Trait::HasResult)) parts_.attributes(value);
    module_.define(value, draft.spec());
    module_.append(region, value);
    statements_.place(value);
  }

  void parse_jump(RegionKind kind, Surroundings around) {
    Value owner = around.owner_of(kind);
    if (in_.accept('^')) {
      const auto found = labels_.find(in_.word("a label"));
      owner = found != labels_.end() ? found->second : Value();
    }
    const ir::Inst& construct = module_[owner];
    RegionId target;
    if (kind == RegionKind::Merge) {
      target = construct.merge();
    } else if (kind == RegionKind::Case) {
      if (construct.op == Op::Switch) target = next_case(owner);
    } else if (construct.op == Op::Loop) {
      target = kind == RegionKind::Body ? module_.first_region(construct)
                                        : module_.second_region(construct);
    }
    if (!target) invalid("no construct around the jump can be its target");
    std::vector<Value> arguments;
    while (parts_.at_operand()) arguments.push_back(parts_.value());
    statements_.place(builder_.jump(target, arguments));
  }

  std::optional<Op> accept_construct() {
    if (in_.accept("if")) return Op::If;
    if (in_.accept("loop")) return Op::Loop;
    if (in_.accept("switch")) return Op::Switch;
    if (in_.accept("scope")) return Op::Scope;
    return std::nullopt;
  }

  Value parse_construct_head(Op op) {
    Draft draft;
    if (op == Op::If || op == Op::Switch) {
      draft.operands = {parts_.value()};
      parse_control(OperandKind::SelectionControl, draft);
    }
    if (op == Op::Loop) parse_control(OperandKind::LoopControl, draft);
    if (op == Op::If && in_.accept("weights")) {
      for (int side = 0; side < 2; ++side) draft.literals.push_back(in_.literal());
    }
    const Value construct = builder_.construct(op, draft.operands, draft.literals);
    statements_.place(construct);
    // The values of cases are read by the selector's type.
    ir::check_types(module_, module_[construct]);
    return construct;
  }

  void parse_construct(Op op, const std::vector<Binding>& results, Surroundings outside) {
    const std::string_view label = in_.accept('^') ? in_.word("a label") : "";
    const Value construct = parse_construct_head(op);
    if (!label.empty() && !labels_.emplace(label, construct).second) {
      invalid("^", printable(label), " already names a construct around this one");
    }
    const ir::Inst& inst = module_[construct];
    for (const Binding& result : results) add_param(inst.merge(), result);
    const Surroundings around = outside.within(construct, op);
    const size_t scope = parts_.open_scope();
    if (op == Op::Loop) parse_params(module_.first_region(inst));
    if (op == Op::Switch) {
      parse_cases(construct, around);
    } else {
      parse_block(module_.first_region(inst), around);
    }
    if (op == Op::If || op == Op::Loop) {
      const RegionId second = module_.second_region(inst);
      if (in_.accept(op == Op::If ? "else" : "continuing")) {
        if (op == Op::Loop) parse_params(second);
        parse_block(second, around);
      } else {
        close(second);
      }
    }
    parts_.close_scope(scope);
    labels_.erase(label);
  }

  /// The case after the one being parsed. A fall-through makes it ahead of its text.
  RegionId next_case(Value construct) {
    const RegionId current = current_cases_[construct];
    const RegionId next = module_[current].next;
    return next ? next : module_.add_region(construct, RegionKind::Case, current);
  }

  void parse_cases(Value construct, Surroundings around) {
    const ir::TypeFacts selector = ir::facts_of(module_, module_[construct].condition());
    current_cases_[construct] = module_[construct].merge();
    int defaults = 0;
    in_.expect('{');
    for (in_.skip_blank_lines(); !in_.accept('}'); in_.skip_blank_lines()) {
      const RegionId region = next_case(construct);
      current_cases_[construct] = region;
      std::vector<uint64_t> values;
      if (in_.accept("case")) {
        do {
          values.push_back(parts_.number(selector));
        } while (in_.at_number());
      }
      module_.set_case_values(region, values);
      module_.edit(region).is_default = in_.accept("default");
      if (!module_[region].is_default && values.empty()) in_.expected("'case', 'default' or '}'");
      defaults += module_[region].is_default ? 1 : 0;
      const size_t scope = parts_.open_scope();
      parse_params(region);
      parse_block(region, around);
      parts_.close_scope(scope);
    }
    if (defaults != 1) invalid("a switch needs exactly one default");
    if (module_[current_cases_[construct]].next) invalid("the last case falls through");
  }

  StatementParser& statements_;
  Scanner& in_ = statements_.in;
  ir::Module& module_ = statements_.module;
  OperandParser& parts_ = statements_.parts;
  ir::Builder builder_{module_};
  uint32_t depth_ = 0;
  std::map<std::string_view, Value> labels_;
  std::map<Value, RegionId> current_cases_;
};

}  // namespace

void parse_function(StatementParser& statements) { FunctionParser(statements).run(); }

}  // namespace sinter::text
