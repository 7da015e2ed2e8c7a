// The parser's lower half: names, inline types and constants, operands and attributes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "text/scanner.hpp"

namespace sinter::text {

/// An InstSpec that owns its words.
struct Draft {
  ir::Op op = ir::Op::Nop;
  ir::Value type = {};
  std::vector<ir::Value> operands = {};
  std::vector<uint32_t> literals = {};

  ir::InstSpec spec() const { return {op, type, operands, literals}; }
};

class OperandParser {
 public:
  OperandParser(Scanner& in, ir::Module& module) : in_(in), module_(module) {}

  /// Returns the value to define, which earlier lines may have used.
  ir::Value define_global(const Identifier& identifier);
  void define_local(const Identifier& identifier, ir::Value value);
  /// `close_scope(open_scope())`, called later, forgets the locals defined in between.
  size_t open_scope() const { return locals_.size(); }
  void close_scope(size_t token);
  /// Fails if a name was used and never defined.
  void check_all_defined();

  bool at_operand() const;
  ir::Value value();
  ir::Value type();
  /// A type such as `vec4<f32>`, if one comes next.
  std::optional<Draft> type_form();
  uint64_t number(ir::TypeFacts type);
  void operands(std::span<const grammar::Operand> layout, Draft& draft);
  /// An op and its operands.
  Draft instruction(ir::Value type);
  /// Annotates `target`, or its `member`, with all the attributes that come next.
  void attributes(ir::Value target, std::optional<uint32_t> member = {});
  void name(ir::Value target, std::string_view text, std::optional<uint32_t> member = {});
  ir::Value intern(const Draft& draft);

  /// What `gone` stands for; null where that word is not allowed.
  ir::Value gone;

 private:
  struct Visitor;
  struct Entry {
    ir::Value value;
    /// The line that first used it, until it is defined.
    uint32_t forward_line;
  };

  ir::Value atom();
  ir::Value short_number();
  ir::Value constant_of(ir::Value type);
  void number(Draft& draft);
  uint32_t enumerant(grammar::OperandKind kind);
  ir::Op op();
  Draft attribute();
  void annotate(ir::Value target, Draft annotation, std::optional<uint32_t> member);

  Scanner& in_;
  ir::Module& module_;
  std::unordered_map<std::string, Entry> values_;
  std::vector<std::string> locals_;
  uint32_t depth_ = 0;
};

}  // namespace sinter::text
