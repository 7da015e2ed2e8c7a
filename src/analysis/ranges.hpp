// Bounds on integer scalars of up to 32 bits, as signed numbers.
//
// The user walks a function in program order, and reports each definition and each condition that
// holds from there on.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/module.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

/// A comparison as `less < greater`, or `<=`.
struct Order {
  ir::Value less;
  ir::Value greater;
  bool or_equal;
  bool is_signed;

  Order negated() const { return {greater, less, !or_equal, is_signed}; }
  int64_t gap() const { return or_equal ? 0 : 1; }
};

std::optional<Order> as_order(const ir::Inst& inst);

struct Range {
  int64_t low;
  int64_t high;

  bool is_natural() const { return low >= 0; }
};

class Ranges {
 public:
  /// Whether `inst` might have a range, or be decided by ranges.
  static bool concerns(const ir::Module& module, const ir::Inst& inst) {
    const ir::TypeFacts type = facts(module, inst.type);
    return type.kind != ir::ScalarKind::Float && type.is_scalar() && inst.has(ir::Trait::Pure);
  }

  explicit Ranges(const ir::Module& module) : module_(module), ranges_(module.value_count()) {}

  /// Whether `value` is of a type that has ranges.
  bool covers(ir::Value value) const;
  Range of(ir::Value value) const;
  /// The result of an integer comparison, if its operands' ranges decide it.
  std::optional<bool> decide(const ir::Inst& comparison) const;

  void define(ir::Value value);
  /// Bounds the counters of a loop that is about to be entered.
  void enter_loop(const ir::Inst& loop);
  void assume(ir::Value condition, bool holds);

  /// Scopes of assumptions, as in ValueTable.
  size_t size() const { return undo_.size(); }
  void truncate(size_t size);

 private:
  Range whole_range(ir::Value value) const;
  std::optional<Range> derive(const ir::Inst& inst) const;
  void narrow(ir::Value value, Range range);

  const ir::Module& module_;
  IdMap<ir::Value, std::optional<Range>> ranges_;
  std::vector<std::pair<ir::Value, std::optional<Range>>> undo_;
};

}  // namespace sinter::analysis
