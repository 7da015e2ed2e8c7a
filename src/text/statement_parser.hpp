// What the statements of a module and those of a function share: results, locations and records.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/debug_info.hpp"
#include "text/operand_parser.hpp"
#include "text/scanner.hpp"

namespace sinter::text {

/// `%name: type @attributes`, ahead of what defines it.
struct Binding {
  Identifier identifier;
  ir::Value value;
  ir::Value type;
};

/// Fails unless `draft` has a result and a type just where its op does.
void check_result(const Draft& draft, bool has_result);

class StatementParser {
 public:
  StatementParser(std::string_view text, ir::Module& empty) : in(text), module(empty) {}

  Binding parse_result(bool is_global);
  /// Returns false if the statement that comes next sets no location.
  bool parse_location();
  ir::Value parse_record();
  std::optional<ir::DebugOp> debug_op(const Draft& draft) const;
  ir::Value void_type() { return parts.intern({ir::Op::TypeVoid}); }

  /// Gives an instruction the current location, and keeps its line for `check_placed`.
  void place(ir::Value value);
  /// Checks types once everything is defined. The verifier would too, but cannot give the line.
  void check_placed();

  Scanner in;
  ir::Module& module;
  OperandParser parts{in, module};

 private:
  ir::Value parse_line();
  ir::Value parse_debug_state(ir::DebugOp op, size_t last_needed);

  ir::LocationId location_;
  std::vector<std::pair<ir::Value, uint32_t>> lines_;
};

}  // namespace sinter::text
