#include "text/parser.hpp"

#include <optional>
#include <string>
#include <utility>

#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/verifier.hpp"
#include "support/failure.hpp"
#include "text/function_parser.hpp"
#include "text/statement_parser.hpp"
#include "text/syntax.hpp"

namespace sinter::text {
namespace {

using ir::Op;
using ir::Section;
using ir::Value;

class ModuleParser {
 public:
  ModuleParser(std::string_view text, ir::Module& module) : statements_(text, module) {}

  void run() {
    try {
      parse_versions();
      for (in_.skip_blank_lines(); !in_.at_end(); in_.skip_blank_lines()) {
        if (!statements_.parse_location()) parse_global();
        in_.expect_line_end();
      }
      parts_.check_all_defined();
      statements_.check_placed();
      if (memory_models_ != 1) invalid("a module needs exactly one MemoryModel");
    } catch (const Failure& failure) {
      invalid("line ", in_.line(), ": ", failure.what());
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
    in_.expect_line_end();
    in_.skip_blank_lines();
    in_.expect("spirv");
    const std::string_view version = in_.peek_word();
    if (version.size() != 3 || version < "1.0" || version > "1.6") in_.expected("1.0 to 1.6");
    module_.version = 0x10000U | static_cast<uint32_t>(in_.word("")[2] - '0') << 8;
    if (in_.accept("generator")) module_.generator = in_.literal();
    in_.expect_line_end();
  }

  void parse_global() {
    if (in_.accept("fn")) return parse_function(statements_);
    const bool has_result = in_.peek() == '%';
    const Binding result =
        has_result ? statements_.parse_result(true) : Binding{{}, module_.reserve(), {}};
    if (has_result) in_.expect('=');
    Draft draft = parse_declaration(result);
    draft.type = result.type;
    check_result(draft, has_result);
    if (has_result) parts_.attributes(result.value);

    const Section part = section_for(draft);
    if (draft.op == Op::MemoryModel) ++memory_models_;
    module_.define(result.value, draft.spec());
    statements_.place(result.value);
    if (part != Section::Header) ir::check_types(module_, module_[result.value]);
    module_.declare(part, result.value);
  }

  Draft parse_declaration(const Binding& result) {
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
      if (set == ir::ExtSet::OpenCl) invalid("OpenCL.std needs no import: write ClSin and so on");
      if (set == ir::ExtSet::Unknown || set == ir::ExtSet::LegacyDebugInfo)
        invalid("the instruction set is unknown");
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

  StatementParser statements_;
  Scanner& in_ = statements_.in;
  ir::Module& module_ = statements_.module;
  OperandParser& parts_ = statements_.parts;
  int memory_models_ = 0;
};

}  // namespace

void parse(std::string_view text, ir::Module& module) { ModuleParser(text, module).run(); }

}  // namespace sinter::text
