// What the generated matchers see of an instruction. Their tests are only a quick filter on its
// structure; `Site::fire` decides.
#pragma once

#include "ir/builder.hpp"
#include "rewrite/rules/table.hpp"

namespace sinter::rewrite::rules {

/// What a constant's first lane is, for the literals that most rules name.
enum class Known : uint8_t { Other, Zero, One, MinusOne };

class Node {
 public:
  Node(const ir::Module& module, ir::Value value) : module_(module), inst_(module[value]) {}

  bool operator==(const Node& other) const { return &inst_ == &other.inst_; }
  /// Out of line: the matchers call it in many places, and seldom get that far.
  Node operator[](uint32_t index) const;

  ir::Op op() const { return inst_.op; }
  bool is_constant() const { return inst_.has(ir::Trait::Constant); }
  Known known() const { return is_constant() ? classify() : Known::Other; }
  /// A vector built from copies of one scalar.
  bool is_splat() const;

 private:
  Known classify() const;

  const ir::Module& module_;
  const ir::Inst& inst_;
};

/// An instruction that a rule might replace.
class Site {
 public:
  Site(ir::Builder& builder, const ir::InstSpec& spec) : builder_(builder), spec_(spec) {}

  ir::Op op() const { return spec_.op; }
  Node operand(uint32_t index) const { return {builder_.module(), spec_.operands[index]}; }

  /// Applies `rule` if its types, literals, guards and the float rules allow. `paths` finds each
  /// term of its pattern: "10," is the first operand of the second operand.
  bool fire(const Rule& rule, const char* paths);
  ir::Value result() const { return result_; }

 private:
  ir::Builder& builder_;
  const ir::InstSpec& spec_;
  ir::Value result_;
};

/// Generated. Returns whether a rule fired.
bool match(Site& site);

}  // namespace sinter::rewrite::rules
