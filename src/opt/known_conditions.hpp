// The booleans whose value is known at a point, because a branch on them leads there.
#pragma once

#include "ir/constants.hpp"
#include "ir/module.hpp"
#include "support/small_vector.hpp"

namespace sinter::opt {

class KnownConditions {
 public:
  explicit KnownConditions(ir::Module& module) : module_(module) {}

  void assume(ir::Value condition, bool holds, int depth = 0) {
    if (known_.get(condition) != Truth::Unknown) return;
    known_[condition] = holds ? Truth::True : Truth::False;
    assumed_.push_back(condition);
    const ir::Inst& inst = module_[condition];
    const bool is_negation = inst.op == ir::Op::LogicalNot;
    const bool fixes_operands = inst.op == (holds ? ir::Op::LogicalAnd : ir::Op::LogicalOr);
    if (depth == kMaxDepth || !(is_negation || fixes_operands)) return;
    for (const ir::Value operand : inst.operands())
      assume(operand, holds != is_negation, depth + 1);
  }

  /// Puts constants in place of the known operands of an instruction that can fold on them.
  void substitute(ir::Value value) {
    using enum ir::Op;
    const ir::Inst& inst = module_[value];
    const ir::Op op = inst.op;
    if (assumed_.empty()) return;
    if (op != If && op != Select && op != LogicalAnd && op != LogicalOr && op != LogicalNot) return;
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Truth truth = known_.get(inst.operand(i));
      if (truth == Truth::Unknown) continue;
      const ir::Value type = module_[inst.operand(i)].type;
      module_.set_operand(value, i, ir::make_scalar(module_, type, truth == Truth::True ? 1 : 0));
    }
  }

  /// Scopes, as in ValueTable.
  size_t size() const { return assumed_.size(); }
  void truncate(size_t size) {
    for (; assumed_.size() > size; assumed_.pop_back()) known_[assumed_.back()] = Truth::Unknown;
  }

 private:
  enum class Truth : uint8_t { Unknown, False, True };
  static constexpr int kMaxDepth = 3;

  ir::Module& module_;
  IdMap<ir::Value, Truth> known_;
  SmallVector<ir::Value> assumed_;
};

}  // namespace sinter::opt
