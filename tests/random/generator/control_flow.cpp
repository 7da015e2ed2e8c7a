// Blocks, selections and exits. The first child of a construct is its main body.
#include <algorithm>

#include "generator.hpp"

namespace sinter::random {
namespace {

Word selection_control(Node& node) {
  return node.chance(80)
             ? spv::SelectionControlMaskNone
             : node.pick({spv::SelectionControlFlattenMask, spv::SelectionControlDontFlattenMask});
}

}  // namespace

void Generator::begin_block(Id label) {
  emit(spv::OpLabel, {label});
  block_ = label;
}

void Generator::add_edge(Target& to) {
  if (to.edges.empty() || to.edges.back().from != block_) to.edges.push_back({block_, scope_});
}

void Generator::branch(Target& to) {
  if (block_ == 0) return;
  add_edge(to);
  emit(spv::OpBranch, {to.label});
  block_ = 0;
}

void Generator::branch_if(Id test, Target& if_true, Target& if_false) {
  add_edge(if_true);
  add_edge(if_false);
  emit(spv::OpBranchConditional, {test, if_true.label, if_false.label});
  block_ = 0;
}

void Generator::enter(Target& at) {
  begin_block(at.label);
  entered_ = at;
  block_start_ = code_.size();
  scope_ = at.edges.front().scope;
  for (const Target::Edge& edge : at.edges) {
    std::erase_if(scope_, [&](const Value& value) {
      return std::find(edge.scope.begin(), edge.scope.end(), value.id) == edge.scope.end();
    });
  }
}

void Generator::join(Node node, Target& at) {
  if (at.edges.empty()) {
    begin_block(at.label);
    scope_ = at.outer_scope;
    // Even the dead paths of a continue construct must lead to its back edge.
    if (open_continue_constructs_ > 0 || node.option(20)) return;
    emit(spv::OpUnreachable, {});
    block_ = 0;
    return;
  }
  enter(at);
  std::vector<Value> dominating = scope_;
  std::vector<std::pair<Node, Value>> phis;
  for (Word i = 0; i < 2; ++i) {
    Node phi = node.child();
    if (!phi.option(at.edges.size() > 1 ? 30 : 3)) continue;
    const Type type = any_type(phi);
    Words operands;
    for (const Target::Edge& edge : at.edges) {
      Node source = phi.child();
      scope_ = edge.scope;
      const Value value = source.chance(75) ? recall(source, type) : Value{};
      operands.push_back(value.id != 0 ? value : any_constant(source, type));
      operands.push_back(edge.from);
    }
    phis.emplace_back(phi, emit(spv::OpPhi, type, operands));
  }
  scope_ = std::move(dominating);
  for (auto& [phi, value] : phis) observe(phi.aside(0), remember(value, phi.key()));
  use_escaped_value(node.child(), at);
}

void Generator::use_escaped_value(Node node, const Target& at) {
  const Value* escaped = node.elect(scope_, [&](const Value& value) {
    return std::find(at.outer_scope.begin(), at.outer_scope.end(), value.id) ==
           at.outer_scope.end();
  });
  if (!escaped || !node.option(50)) return;
  const Type type = escaped->type;
  observe(node.aside(0),
          type->kind == Kind::Pointer ? emit(spv::OpLoad, type->parts[0], {*escaped}) : *escaped);
}

void Generator::block(Node node, Context context) {
  for (Word left = context.size; left > 0 && block_ != 0;) {
    const Word size = node.chance(40) ? 1 : std::max(node.between(1, left), node.between(1, left));
    left -= size;
    statement(node.child(), context.sized(size));
    if (context.flow == Flow::Branched) context.flow = Flow::Divergent;
  }
}

void Generator::statement(Node node, const Context& context) {
  static constexpr Weighted<Statement> kSimple[] = {
      {8, &Generator::evaluate},      {8, &Generator::store},   {2, &Generator::declare_local},
      {1, &Generator::copy},          {6, &Generator::call},    {5, &Generator::conditional_exit},
      {2, &Generator::access_buffer}, {1, &Generator::atomic},  {3, &Generator::exchange},
      {6, &Generator::subgroup},      {1, &Generator::guarded}, {3, &Generator::snapshot},
  };
  static constexpr Weighted<Statement> kCompound[] = {
      {6, &Generator::if_else},
      {7, &Generator::loop},
      {4, &Generator::switch_cases},
      {1, &Generator::early_join},
  };
  if (node.cut()) return;
  // The main body in place of the construct.
  if (context.size > 1 && node.cut()) return block(node.child(), context.sized(context.size - 1));
  if (has_lines_) emit(spv::OpLine, {builder_.source_file(), node.aside(0).below(50), 0});
  if (is_mostly_copies_ && node.aside(4).chance(60) && snapshot(node, context)) return;
  if (context.flow == Flow::Branched && context.size == 1 && node.aside(1).chance(50)) {
    subgroup(node, context);
    return;
  }
  for (bool done = false; !done;) {
    const Statement production =
        context.size == 1 ? choose<Statement>(node, kSimple) : choose<Statement>(node, kCompound);
    done = (this->*production)(node, context);
  }
}

Target* Generator::any_exit(Node& node, const Context& context) {
  std::vector<Target*> exits = {context.loop_merge, context.loop_continue, context.switch_merge,
                                context.sibling};
  std::erase(exits, nullptr);
  return exits.empty() ? nullptr : node.pick(exits);
}

void Generator::arm(Node node, const Context& context, Target& next) {
  block(node, context);
  if (block_ == 0) return;
  Node ending = node.aside(0);
  if (ending.option(30)) {
    if (context.may_return && ending.chance(40)) return leave_function(ending.child());
    if (Target* exit = any_exit(ending, context)) return branch(*exit);
  }
  branch(next);
}

Context Generator::nested(const Context& context) const {
  Context inner = context.sized(context.size - 1);
  inner.sibling = nullptr;
  if (invocations_ > 1) inner.flow = Flow::Divergent;
  return inner;
}

bool Generator::evaluate(Node& node, const Context& /*context*/) {
  const Type type = any_type(node);
  const Word depth = node.between(1, 3);
  const Value value = expression(node.child(), type, depth);
  observe(node.child(), value);
  return true;
}

bool Generator::conditional_exit(Node& node, const Context& context) {
  Target* exit = any_exit(node, context);
  if (!exit) return false;
  const Value test = condition(node.child());
  Target rest = target();
  Target* other = node.chance(10) ? any_exit(node, context) : exit;
  if (other == exit) other = &rest;
  if (other == &rest && exit != context.sibling && node.chance(25)) {
    emit(spv::OpSelectionMerge, {rest.label, spv::SelectionControlMaskNone});
  }
  if (node.chance(50)) std::swap(exit, other);
  branch_if(test, *exit, *other);
  if (!rest.edges.empty()) enter(rest);
  return true;
}

// An operation that is undefined unless its guard holds, and so must never be speculated.
bool Generator::guarded(Node& node, const Context& /*context*/) {
  const Type word = builder_.word();
  const Value value = expression(node.child(), word, 0);
  const std::uint64_t mask = node.pick({1, 35});
  const Value risky = masked(node.child(), word, mask, 0);
  const Value* array = node.elect(scope_, [](const Value& pointer) {
    return pointer.type->kind == Kind::Pointer && pointer.type->parts[0]->kind == Kind::Array;
  });
  const spv::Op op = node.pick({spv::OpUDiv, spv::OpUMod, spv::OpShiftLeftLogical,
                                array ? spv::OpAccessChain : spv::OpUDiv});
  const Word bound = op == spv::OpAccessChain ? array->type->parts[0]->count() : 32;
  const Value test =
      op == spv::OpUDiv || op == spv::OpUMod
          ? emit(spv::OpINotEqual, builder_.boolean(), {risky, builder_.constant(0)})
          : emit(spv::OpULessThan, builder_.boolean(), {risky, builder_.constant(bound)});
  const Value base = op == spv::OpAccessChain ? *array : value;
  const Id header = block_;
  Target safe = target();
  Target merge = target();
  emit(spv::OpSelectionMerge, {merge.label, selection_control(node)});
  branch_if(test, safe, merge);
  enter(safe);
  Value result;
  if (op == spv::OpAccessChain) {
    const Type element = base.type->parts[0]->parts[0];
    const Value pointer = emit(op, builder_.pointer(base.type->storage, element), {base, risky});
    const Value loaded = emit(spv::OpLoad, element, {pointer});
    result = digest(node.child(), loaded);
  } else {
    result = emit(op, word, {base, risky});
  }
  branch(merge);
  enter(merge);
  const Value phi = emit(spv::OpPhi, word, {result, safe.label, value, header});
  observe(node.child(), remember(phi, node.key()));
  return true;
}

bool Generator::if_else(Node& node, const Context& context) {
  const Node body = node.child();
  Context inner = nested(context);
  Value test;
  if (invocations_ > 1 && context.flow == Flow::Uniform && node.chance(30)) {
    inner.flow = Flow::Uniform;
    test =
        compute(spv::OpULessThan, builder_.boolean(), {input(node.child()), builder_.constant(9)});
  } else {
    if (invocations_ > 1 && context.flow != Flow::Divergent) inner.flow = Flow::Branched;
    test = condition(node.child());
  }
  const bool twice = node.option(25);
  if (twice) inner.size = (inner.size + 1) / 2;
  two_arms(node.child(), body, test, inner);
  if (twice && block_ != 0) {
    if (context.flow != Flow::Uniform) inner.flow = nested(context).flow;
    two_arms(node.aside(2), node.aside(3), test, inner);
  }
  return true;
}

void Generator::two_arms(Node node, Node body, Value test, Context inner) {
  const Node bodies[] = {body, node.child()};
  Target arms[] = {target(), target()};
  Target merge = target();
  inner.sibling = &merge;
  // Leaving an arm early would part invocations that are known to be together.
  if (invocations_ > 1 && inner.flow == Flow::Uniform) inner = inner.sealed();
  const Word else_size = node.chance(50) ? (inner.size + 1) / 2 : 0;
  const bool has_else = else_size > 0 && !node.cut();
  Target& otherwise = has_else ? arms[1] : merge;
  emit(spv::OpSelectionMerge, {merge.label, selection_control(node)});
  const bool inverted = node.chance(20);
  branch_if(test, inverted ? otherwise : arms[0], inverted ? arms[0] : otherwise);
  // Both arms may open with the same statement, which invites hoisting it.
  const Node opening = node.aside(2);
  const bool twins = has_else && node.aside(3).option(25);
  enter(arms[0]);
  if (twins) statement(opening, inner.sealed().sized(1));
  arm(bodies[0], inner.sized(std::max(inner.size - else_size, 1U)), merge);
  if (has_else) {
    enter(arms[1]);
    if (twins) statement(opening, inner.sealed().sized(1));
    arm(bodies[1], inner.sized(else_size), merge);
  }
  join(node.child(), merge);
}

// Both arms go on to a shared tail before the merge, and may skip it.
bool Generator::early_join(Node& node, const Context& context) {
  const Node tail_body = node.child();
  Target arms[] = {target(), target()};
  Target tail = target();
  Target merge = target();
  Context inner = nested(context).sized((context.size + 1) / 3);
  inner.sibling = &merge;
  const Value test = condition(node.child());
  emit(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  branch_if(test, arms[0], arms[1]);
  for (Target& start : arms) {
    enter(start);
    Node body = node.child();
    block(body.child(), inner);
    if (block_ != 0 && body.option(50)) branch_if(condition(body.child()), merge, tail);
    branch(tail);
  }
  const Node phis = node.child();
  if (!tail.edges.empty()) {
    join(phis, tail);
    arm(tail_body, inner, merge);
  }
  join(node.child(), merge);
  return true;
}

bool Generator::switch_cases(Node& node, const Context& context) {
  struct Case {
    Node node;
    Target start;
  };
  const Word count = node.between(1, std::min(context.size, 4U));
  const Word default_position = node.below(count + 1);
  const Type type = any_integer(node);
  // The cases lie around an edge value, so that all of a literal's words matter.
  const std::uint64_t base = node.option(40) ? edge_bits(node, type->width) : 0;
  Target merge = target();
  std::vector<Case> cases;
  Words literals;
  Id default_label = merge.label;
  for (Word i = 0; i < count; ++i) {
    Node body = node.child();
    const bool is_default = i == default_position;
    const Word labels = is_default ? node.pick({0, 0, 1}) : node.pick({1, 1, 2});
    if (node.cut()) continue;
    cases.push_back({body, target()});
    if (is_default) default_label = cases.back().start.label;
    for (Word label = 0; label < labels; ++label) {
      literals = concat(literals, literal(type, base + (i * 3 + 1) % 4 + std::uint64_t{label} * 4));
      literals.push_back(cases.back().start.label);
    }
  }
  const bool case_at_merge = node.option(15);
  if (case_at_merge) literals = concat(concat(literals, literal(type, base + 8)), {merge.label});

  const std::uint64_t mask = node.pick({3, 3, 3, 7, 15});
  Value selector = masked(node.child(), type, mask, 1);
  if (base != 0) selector = emit(spv::OpIAdd, type, {selector, builder_.constant(type, base)});
  if (node.chance(8)) selector = builder_.constant(type, base + node.below(4));
  emit(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  emit(spv::OpSwitch, concat({selector, default_label}, literals));
  for (Case& each : cases) add_edge(each.start);
  if (case_at_merge || default_label == merge.label) add_edge(merge);

  const Node after = node.child();
  Context inner = nested(context).sized(std::max((context.size - 1) / count, 1U));
  inner.switch_merge = &merge;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Node extras = cases[i].node.aside(1);
    inner.sibling = extras.option(45) && i + 1 < cases.size() ? &cases[i + 1].start : nullptr;
    join(extras.child(), cases[i].start);
    arm(cases[i].node, inner, inner.sibling && extras.chance(80) ? *inner.sibling : merge);
  }
  join(after, merge);
  return true;
}

}  // namespace sinter::random
