// The constant access paths into a local variable form a tree. A node is split unless it is indexed
// dynamically or its address escapes, and each node below a split one that is not split itself
// becomes a variable:
//
//     var s : {a, b[8]};  s.a = 1;  s.b[i] = 2     =>     var a, b[8];  a = 1;  b[i] = 2
//
// A load or store of a whole split node becomes one for each member. Vectors stay whole.
//
// In a kernel the address of a part reaches the whole, so a variable splits fully or not at all.

#include "opt/split_variables.hpp"

#include <algorithm>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/record_cursor.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "opt/copies/memory_copies.hpp"
#include "support/small_vector.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Bounds what one load or store of a whole variable can expand to.
constexpr uint32_t kMaxNodesPerVariable = 256;

bool is_aggregate(const Inst& type) {
  return type.op == Op::TypeStruct || type.op == Op::TypeArray || type.op == Op::TypeMatrix;
}

class Splitter {
 public:
  explicit Splitter(Module& module) : module_(module) {}

  void run(RegionId body) {
    nodes_.resize(1);
    walk(module_, body, [&](Value value, const Inst& inst) {
      if (inst.op == Op::Variable) consider(value, inst);
      if (nodes_.size() == 1) return;
      uint32_t any_node = 0;
      inst.touch_operands([&](Value operand) { any_node |= node_of_.get(operand); });
      if (any_node != 0) note_uses(value, inst);
    });
    const auto is_split_root = [&](const Node& node) { return node.size != 0 && is_split(node); };
    if (std::ranges::none_of(nodes_, is_split_root)) return;
    ir::rewrite(module_, body, [&](Value value, const Inst& inst) {
      if (module_.has_records()) split_declarations(value);
      const bool is_access = inst.op == Op::Load || inst.op == Op::Store || inst.is_access_chain();
      const Value pointer = is_access ? inst.pointer() : value;
      if ((is_access || inst.op == Op::Variable) && node_of_.get(pointer) != 0)
        split(value, inst, pointer);
    });
  }

 private:
  struct Node {
    Value type;
    uint32_t root = 0;
    /// At a root: the number of nodes in its tree.
    uint32_t size = 0;
    uint32_t first_child = 0;
    uint32_t child_count = 0;
    bool is_pinned = false;
    Value variable;
  };

  static bool is_split(const Node& node) { return node.child_count != 0 && !node.is_pinned; }

  bool is_candidate(Value value, const Inst& variable) const {
    const Value type = pointee_of(module_, value);
    return is_aggregate(module_[type]) && facts(module_, type).is_data &&
           analysis::is_plain_variable(module_, variable) &&
           !facts(module_, type).has_volatile_member;
  }

  void consider(Value value, const Inst& variable) {
    if (!is_candidate(value, variable)) return;
    const auto index = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back({.type = pointee_of(module_, value), .root = index, .size = 1});
    node_of_[value] = index;
  }

  [[gnu::noinline]] void note_uses(Value value, const Inst& inst) {
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const uint32_t node = node_of_.get(inst.operand(i));
      if (node == 0) continue;
      if (inst.is_access_chain() && !inst.decorations) {
        const uint32_t end = descend(node, inst.indices());
        node_of_[value] = end;
      } else if (!is_whole_access(inst, i)) {
        pin(node);
      }
    }
  }

  void pin(uint32_t node) {
    nodes_[is_kernel(module_) ? nodes_[node].root : node].is_pinned = true;
  }

  bool is_whole_access(const Inst& inst, uint32_t operand) const {
    return (inst.op == Op::Load || inst.op == Op::Store) && operand == 0 && !inst.decorations &&
           analysis::is_plain_access(module_, inst.spec());
  }

  /// Returns the node at the end of `indices`, or 0 after pinning the last one on the way.
  uint32_t descend(uint32_t node, Values indices) {
    if (is_kernel(module_) && !is_fixed_path(module_, nodes_[node].type, indices)) {
      pin(node);
      return 0;
    }
    for (const Value index : indices) {
      const std::optional<uint64_t> member = known_index(module_, index);
      if (!member || !add_children(node) || *member >= nodes_[node].child_count) {
        pin(node);
        return 0;
      }
      node = nodes_[node].first_child + static_cast<uint32_t>(*member);
    }
    return node;
  }

  bool add_children(uint32_t node) {
    const Node parent = nodes_[node];
    if (parent.child_count != 0) return true;
    if (!is_aggregate(module_[parent.type])) return false;
    const uint32_t count = member_count(module_, parent.type).value_or(UINT32_MAX);
    if (count > kMaxNodesPerVariable - nodes_[parent.root].size) return false;
    nodes_[parent.root].size += count;
    nodes_[node].first_child = static_cast<uint32_t>(nodes_.size());
    nodes_[node].child_count = count;
    for (uint32_t i = 0; i < count; ++i) {
      nodes_.push_back({.type = member_type(module_, parent.type, i), .root = parent.root});
    }
    return true;
  }

  void split(Value value, const Inst& inst, Value pointer) {
    const Node& node = nodes_[node_of_.get(pointer)];
    // A pointer that is still in a region is not to a split node.
    if (!is_split(node) || (pointer != value && module_[pointer].parent)) return;
    builder_.move_before(value);
    if (inst.is_access_chain()) return shorten(value, inst, &node);
    if (inst.op == Op::Load) {
      return module_.replace(value, builder_.keeping_non_uniform(load(node), inst.flags));
    }
    if (inst.op == Op::Store) {
      store(node, inst.stored_value());
    } else {
      declare(node_of_.get(value), inst.flags);
      if (is_kernel(module_)) align_members(node, value);
      if (inst.initializer()) store(node, inst.initializer());
    }
    module_.remove(value);
  }

  std::span<const Node> children(const Node& node) const {
    return std::span(nodes_).subspan(node.first_child, node.child_count);
  }

  void declare(uint32_t index, Flags flags) {
    if (stack_is_low()) return on_fresh_stack([&] { declare(index, flags); });
    Node& node = nodes_[index];
    if (!is_split(node)) {
      node.variable = builder_.variable(node.type, flags);
      return;
    }
    constexpr auto kRelaxed = grammar::Decoration::RelaxedPrecision;
    const bool has_relaxed = has_decoration(module_, node.type, kRelaxed);
    for (uint32_t i = 0; i < node.child_count; ++i) {
      const bool is_relaxed = has_relaxed && find_decoration(module_, node.type, kRelaxed, i);
      declare(node.first_child + i, is_relaxed ? flags | Flag::RelaxedPrecision : flags);
    }
  }

  /// An access may count on the alignment of its type, or on any that the whole variable gave it.
  void align_members(const Node& node, Value whole) {
    if (stack_is_low()) return on_fresh_stack([&] { align_members(node, whole); });
    if (is_split(node)) {
      for (const Node& child : children(node)) align_members(child, whole);
      return;
    }
    constexpr auto kAlignment = grammar::Decoration::Alignment;
    constexpr uint32_t kOfLargestType = 128;
    const uint32_t bytes = decoration_value(module_, whole, kAlignment).value_or(0);
    decorate(module_, node.variable, kAlignment, {std::max(bytes, kOfLargestType)});
  }

  Value load(const Node& node) {
    if (stack_is_low()) return on_fresh_stack([&] { return load(node); });
    if (!is_split(node))
      return builder_.load(node.variable, analysis::precision_of(module_, node.variable));
    SmallVector<Value, 64> members;
    for (const Node& child : children(node)) members.push_back(load(child));
    return builder_.build(Op::CompositeConstruct, node.type, members);
  }

  void store(const Node& node, Value value) {
    if (stack_is_low()) return on_fresh_stack([&] { store(node, value); });
    if (!is_split(node)) return builder_.store(node.variable, value);
    uint32_t index = 0;
    for (const Node& child : children(node)) store(child, builder_.extract(value, index++));
  }

  void shorten(Value chain, const Inst& inst, const Node* node) {
    Values indices = inst.indices();
    for (; !indices.empty() && is_split(*node); indices = indices.subspan(1)) {
      node = &children(*node)[known_index(module_, indices[0]).value_or(0)];
    }
    if (is_split(*node)) return module_.remove(chain);
    if (indices.empty() && module_[node->variable].type == inst.type) {
      return module_.replace(chain, node->variable);
    }
    module_.set_operand(chain, 0, node->variable);
    const size_t first_kept = inst.operand_count - indices.size();
    module_.filter_operands(chain, [&](uint32_t i) { return i == 0 || i >= first_kept; });
  }

  /// A DebugDeclare of a split variable is followed by one for each member, with its indices.
  void split_declarations(Value before) {
    for (const Value record : records_.unseen(before)) {
      const Inst& inst = module_[record];
      const Value subject = module_.resolve(inst.operand(debug_operand::kSubject));
      const Node& node = nodes_[node_of_.get(subject)];
      if (debug_op(module_, inst.spec()) != DebugOp::DebugDeclare || !is_split(node) ||
          module_[subject].parent) {
        continue;
      }
      std::vector<Value> operands(inst.operands().begin(), inst.operands().end());
      declare_members(node, inst, operands, before);
      module_.set_operand(record, debug_operand::kSubject, {});
    }
  }

  void declare_members(const Node& node, const Inst& record, std::vector<Value>& operands,
                       Value before) {
    if (stack_is_low())
      return on_fresh_stack([&] { declare_members(node, record, operands, before); });
    if (!is_split(node)) {
      operands[debug_operand::kSubject] = node.variable;
      const Value copy = module_.create({record.op, record.type, operands, record.literals()});
      module_.edit(copy).location = record.location;
      return module_.attach_record(before, copy);
    }
    uint32_t index = 0;
    for (const Node& child : children(node)) {
      operands.push_back(make_uint(module_, index++));
      declare_members(child, record, operands, before);
      operands.pop_back();
    }
  }

  Module& module_;
  Builder builder_{module_};
  RecordCursor records_{module_};
  /// Node 0 stands for none, and is never split.
  SmallVector<Node, 1024> nodes_;
  IdMap<Value, uint32_t> node_of_;
};

}  // namespace

void split_variables(Module& module) {
  expand_memory_copies(module);
  if (!module.may_have_aggregate_locals()) return;
  Splitter splitter(module);
  for_each_body(module, [&](RegionId body) { splitter.run(body); });
}

void split_variables_in(Module& module, List<RegionId> bodies) {
  if (!module.may_have_aggregate_locals()) return;
  Splitter splitter(module);
  for (const RegionId body : bodies) splitter.run(body);
}

}  // namespace sinter::opt
