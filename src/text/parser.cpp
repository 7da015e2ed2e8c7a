#include "text/parser.hpp"

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "grammar/layout.hpp"
#include "ir/builder.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"
#include "ir/verifier.hpp"
#include "support/failure.hpp"
#include "text/operand_parser.hpp"
#include "text/scanner.hpp"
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

/// `%name: type @attributes`, ahead of what defines it.
struct Result {
  Identifier identifier;
  Value value;
  Value type;
};

class Parser {
 public:
  Parser(std::string_view text, ir::Module& module)
      : in_(text), module_(module), parts_(in_, module), builder_(module) {}

  void run() {
    try {
      parse_versions();
      for (in_.skip_blank_lines(); !in_.at_end(); in_.skip_blank_lines()) {
        if (!parse_location()) parse_global();
        end_statement();
      }
      parts_.check_all_defined(blamed_line_);
      // The verifier checks types too, but cannot give the line.
      for (const auto& [value, line] : lines_) {
        blamed_line_ = line;
        ir::check_types(module_, module_[value]);
      }
    } catch (const Failure& failure) {
      invalid("line ", blamed_line_ != 0 ? blamed_line_ : in_.line(), ": ", failure.what());
    }
    ir::verify(module_);
  }

 private:
  void parse_versions() {
    in_.skip_blank_lines();
    in_.expect("sinter-ir");
    if (const uint32_t version = in_.literal(); version != kFormatVersion) {
      invalid("version ", version, " of the text form is unknown to this Sinter");
    }
    end_statement();
    in_.skip_blank_lines();
    in_.expect("spirv");
    const std::string_view version = in_.peek_word();
    if (version.size() != 3 || version < "1.0" || version > "1.6") in_.expected("1.0 to 1.6");
    module_.version = 0x10000U | static_cast<uint32_t>(in_.word("")[2] - '0') << 8;
    if (in_.accept("generator")) module_.generator = in_.literal();
    end_statement();
  }

  void end_statement() const {
    if (in_.peek() != '\n' && (in_.peek() != '}' || depth_ == 0)) {
      in_.expected("the end of the line");
    }
  }

  Value void_type() { return parts_.intern({Op::TypeVoid}); }

  /// Gives an instruction the current location, and has its types checked in the end.
  void place(Value value) {
    module_.edit(value).location = location_;
    lines_.emplace_back(value, in_.line());
  }

  // Debug information.

  bool parse_location() {
    ir::Location location = module_[location_];
    if (in_.accept("line")) {
      location.line = in_.accept("none") ? Value() : parse_line();
    } else if (in_.accept("debug_line")) {
      location.debug_line = parse_debug_state(ir::DebugOp::DebugLine, 6, 6);
    } else if (in_.accept("debug_scope")) {
      location.debug_scope = parse_debug_state(ir::DebugOp::DebugScope, 2, 3);
    } else {
      return false;
    }
    const bool is_none = !location.line && !location.debug_line && !location.debug_scope;
    location_ = is_none ? ir::LocationId() : module_.add_location(location);
    return true;
  }

  Value parse_line() {
    Draft draft = {Op::Line};
    parts_.operands(grammar::layout_of(Op::Line), draft);
    if (module_[draft.operands[0]].op != Op::String) invalid("a line's file is not a String");
    return module_.create(draft.spec());
  }

  Value parse_debug_state(ir::DebugOp op, size_t least, size_t most) {
    if (in_.accept("none")) return {};
    Draft draft = {Op::ExtInst, void_type(), {}, {static_cast<uint32_t>(op)}};
    while (parts_.at_operand()) {
      const Value operand = draft.operands.emplace_back(parts_.value());
      if (!module_[operand].parent || !module_.is_global(operand)) {
        invalid("a location may name only globals that are already defined");
      }
    }
    if (draft.operands.size() < least || draft.operands.size() > most || !debug_op(draft)) {
      invalid("a location has the wrong operands");
    }
    return module_.create(draft.spec());
  }

  std::optional<ir::DebugOp> debug_op(const Draft& draft) const {
    if (!ir::is_ext_inst(draft.op)) return std::nullopt;
    if (module_[draft.operands[0]].op != Op::ExtInstImport) invalid("the set is not an import");
    return ir::debug_op(module_, draft.spec());
  }

  Value parse_record() {
    Draft draft = {Op::ExtInst, void_type()};
    parts_.operands(grammar::layout_of(Op::ExtInst), draft);
    if (!debug_op(draft) || draft.operands.size() <= ir::debug_operand::kSubject) {
      invalid("a record needs the set of debug instructions, and a subject");
    }
    const Value record = module_.create(draft.spec());
    place(record);
    return record;
  }

  // Declarations.

  Result parse_result(bool is_global) {
    Result result = {in_.identifier(), {}, {}};
    result.value = is_global ? parts_.define_global(result.identifier) : module_.reserve();
    if (!result.identifier.name.empty()) parts_.name(result.value, result.identifier.name);
    if (in_.accept(':')) result.type = parts_.type();
    parts_.attributes(result.value);
    return result;
  }

  static void check_result(const Draft& draft, bool has_result) {
    const std::string_view op = grammar::name(draft.op);
    if (has_result != grammar::has(draft.op, Trait::HasResult)) {
      invalid(op, has_result ? " has no result" : " needs a result");
    }
    if (bool(draft.type) != grammar::has(draft.op, Trait::HasType)) {
      invalid(op, draft.type ? " has no type" : " needs a type");
    }
  }

  void parse_global() {
    if (in_.accept("fn")) return parse_function();
    const bool has_result = in_.peek() == '%';
    const Result result = has_result ? parse_result(true) : Result{{}, module_.reserve(), {}};
    if (has_result) in_.expect('=');
    Draft draft = parse_declaration(result);
    draft.type = result.type;
    check_result(draft, has_result);
    if (has_result) parts_.attributes(result.value);

    const Section part = section_for(draft);
    module_.define(result.value, draft.spec());
    place(result.value);
    if (part != Section::Header) ir::check_types(module_, module_[result.value]);
    module_.declare(part, result.value);
  }

  Draft parse_declaration(const Result& result) {
    if (in_.accept("struct")) return parse_struct(result.value);
    if (std::optional<Draft> type = parts_.type_form()) return std::move(*type);
    const std::optional<Op> op = grammar::op_named(in_.peek_word());
    // A value that is in no region is just what a removed one is.
    if (op && ir::is_ext_inst(*op)) parts_.gone = module_.reserve();
    Draft draft = parts_.instruction(result.type);
    parts_.gone = {};
    return draft;
  }

  Section section_for(const Draft& draft) const {
    const std::optional<Section> part = ir::section_of(draft.op);
    if (!part) invalid(grammar::name(draft.op), " cannot stand outside a function");
    if (draft.op == Op::Capability && module_[ir::Module::section(Section::Globals)].first) {
      invalid("capabilities must come before types and constants");
    }
    if (draft.op == Op::ExtInstImport) {
      const ir::ExtSet set = ir::classify_set(ir::decode_string(draft.literals));
      if (set == ir::ExtSet::Glsl) invalid("GLSL.std.450 needs no import: write GlslSin and so on");
      if (set == ir::ExtSet::Unknown) invalid("the instruction set is unknown");
    }
    const bool follows_function = bool(module_[ir::Module::section(Section::Functions)].first);
    return ir::is_ext_inst(draft.op) && follows_function ? Section::Functions : *part;
  }

  Draft parse_struct(Value type) {
    Draft draft = {Op::TypeStruct};
    parts_.attributes(type);
    in_.expect('{');
    for (in_.skip_blank_lines(); !in_.accept('}'); in_.skip_blank_lines()) {
      const auto member = static_cast<uint32_t>(draft.operands.size());
      if (in_.peek() != '%') {
        Scanner ahead = in_;
        const std::string name =
            ahead.peek() == '"' ? ahead.string() : std::string(ahead.word("a member"));
        if (ahead.accept(':')) {
          parts_.name(type, name, member);
          in_ = ahead;
        }
      }
      draft.operands.push_back(parts_.value());
      parts_.attributes(type, member);
      if (!in_.accept(',') && in_.peek() != '\n' && in_.peek() != '}') in_.expected("',' or '}'");
    }
    return draft;
  }

  void parse_function() {
    const Identifier identifier = in_.identifier();
    const Value function = parts_.define_global(identifier);
    if (!identifier.name.empty()) parts_.name(function, identifier.name);
    const RegionId body = module_.add_region(function, RegionKind::Function);
    const size_t scope = parts_.open_scope();
    if (in_.peek() != '(') in_.expected("'('");
    parse_params(body);

    Draft draft = {Op::Function, in_.accept(':') ? parts_.type() : void_type()};
    Draft signature = {Op::TypeFunction, {}, {draft.type}};
    for (const Value param : module_[body].params) {
      signature.operands.push_back(module_[param].type);
    }
    draft.operands = {in_.accept("type") ? parts_.type() : parts_.intern(signature)};
    parse_control(OperandKind::FunctionControl, draft);
    parts_.attributes(function);
    module_.define(function, draft.spec());
    place(function);
    module_.declare(Section::Functions, function);
    if (in_.peek() == '{') parse_block(body, {});
    parts_.close_scope(scope);
  }

  // Code.

  void parse_control(OperandKind kind, Draft& draft) {
    if (!parts_.at_operand() || in_.peek_word() == "weights") return draft.literals.push_back(0);
    const grammar::Operand layout = {kind, grammar::Count::One};
    parts_.operands({&layout, 1}, draft);
  }

  void add_param(RegionId region, const Result& param, Value initializer = {}) {
    if (!param.type) invalid("%", printable(param.identifier.key), " needs a type");
    module_.define_param(region, param.value, param.type, initializer);
  }

  void parse_params(RegionId region) {
    if (!in_.accept('(') || in_.accept(')')) return;
    const RegionKind kind = module_[region].kind;
    const bool is_entered = kind == RegionKind::Body || kind == RegionKind::Case;
    std::vector<Result> params;
    do {
      params.push_back(parse_result(false));
      if (is_entered) in_.expect('=');
      add_param(region, params.back(), is_entered ? parts_.value() : Value());
    } while (in_.accept(','));
    in_.expect(')');
    for (const Result& param : params) parts_.define_local(param.identifier, param.value);
  }

  void parse_block(RegionId region, Surroundings around) {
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
        records.push_back(parse_record());
      } else if (!parse_location()) {
        parse_statement(region, around);
        attach(records, region);
      }
      end_statement();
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
    place(module_[region].kind == RegionKind::Function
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
    std::vector<Result> results;
    if (in_.peek() == '%') {
      do {
        results.push_back(parse_result(false));
      } while (in_.accept(','));
      in_.expect('=');
    }
    if (const std::optional<Op> op = accept_construct()) {
      parse_construct(*op, results, around);
    } else {
      parse_instruction(region, results);
    }
    for (const Result& result : results) parts_.define_local(result.identifier, result.value);
  }

  void parse_instruction(RegionId region, const std::vector<Result>& results) {
    if (results.size() > 1) invalid("only a construct has several results");
    Draft draft = parts_.instruction(results.empty() ? Value() : results[0].type);
    if (!ir::may_stand_in_function(draft.op)) {
      invalid(grammar::name(draft.op), " cannot stand in a function");
    }
    const bool is_void = results.empty() && grammar::has(draft.op, Trait::HasType);
    if (is_void) draft.type = void_type();
    check_result(draft, is_void || !results.empty());
    const Value value = results.empty() ? module_.reserve() : results[0].value;
    if (grammar::has(draft.op, Trait::HasResult)) parts_.attributes(value);
    module_.define(value, draft.spec());
    module_.append(region, value);
    place(value);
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
    place(builder_.jump(target, arguments));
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
    place(construct);
    // The values of cases are read by the selector's type.
    ir::check_types(module_, module_[construct]);
    return construct;
  }

  void parse_construct(Op op, const std::vector<Result>& results, Surroundings outside) {
    const std::string_view label = in_.accept('^') ? in_.word("a label") : "";
    const Value construct = parse_construct_head(op);
    if (!label.empty() && !labels_.emplace(label, construct).second) {
      invalid("^", printable(label), " already names a construct around this one");
    }
    const ir::Inst& inst = module_[construct];
    for (const Result& result : results) add_param(inst.merge(), result);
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
    const RegionId current = current_cases_.get(construct);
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
    if (module_[current_cases_.get(construct)].next) invalid("the last case falls through");
  }

  Scanner in_;
  ir::Module& module_;
  OperandParser parts_;
  ir::Builder builder_;
  ir::LocationId location_;
  uint32_t depth_ = 0;
  std::unordered_map<std::string_view, Value> labels_;
  IdMap<Value, RegionId> current_cases_;
  std::vector<std::pair<Value, uint32_t>> lines_;
  /// The line of a failure that is found only after the last one has been read.
  uint32_t blamed_line_ = 0;
};

}  // namespace

void parse(std::string_view text, ir::Module& module) { Parser(text, module).run(); }

}  // namespace sinter::text
