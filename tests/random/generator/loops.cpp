// Loops. Each has a counter that nothing else can write and that every trip tests, so all end.
#include <algorithm>

#include "generator.hpp"

namespace sinter::random {

enum class Form {
  /// Tests in the header.
  For,
  /// Tests in a block after the header, as glslang does.
  SplitFor,
  /// Counts at the top of the body, not in the continue construct.
  While,
  /// Leaves through an `if` that does work before its break.
  Endless,
  /// Tests at the back edge.
  DoWhile,
  /// The header is its own continue target.
  SingleBlock,
};

namespace {

constexpr Word kMaxTrips = 5;

bool holds(spv::Op op, std::uint64_t a, std::uint64_t b, Type type) {
  const bool is_signed = op == spv::OpSLessThan || op == spv::OpSLessThanEqual ||
                         op == spv::OpSGreaterThan || op == spv::OpSGreaterThanEqual;
  const std::uint64_t bias = is_signed ? type->mask() / 2 + 1 : 0;
  a = (a + bias) & type->mask();
  b = (b + bias) & type->mask();
  switch (op) {
    case spv::OpIEqual: return a == b;
    case spv::OpINotEqual: return a != b;
    case spv::OpULessThan:
    case spv::OpSLessThan: return a < b;
    case spv::OpULessThanEqual:
    case spv::OpSLessThanEqual: return a <= b;
    case spv::OpUGreaterThan:
    case spv::OpSGreaterThan: return a > b;
    default: return a >= b;
  }
}

}  // namespace

struct Generator::Loop {
  struct Phi {
    Node node;
    Value value;
    /// Where its operands from the back edge lie in the code.
    std::size_t back_edge;
  };

  Form form;
  Target header;
  Target merge;
  /// The header is also a merge, a case, an arm or a continue target, so no code can precede it.
  bool fused = false;

  // The loop goes on while `(counter test limit) == stay_if`.
  Value start = {};
  Value limit = {};
  std::uint64_t step = 1;
  bool subtracts = false;
  spv::Op test = spv::OpULessThan;
  bool stay_if = true;
  bool fixed_trips = true;
  /// If not zero, the counter goes up from zero and is below this in the body.
  Word bound = 0;

  /// Null if the counter is a phi, which is then the first.
  Value variable = {};
  Value counter = {};
  std::vector<Phi> phis = {};
};

void Generator::plan_counter(Node node, Loop& loop) {
  const Type type = any_integer(node);
  if (node.option(35) && !loop.fused) {
    loop.fixed_trips = false;
    loop.start = builder_.constant(type, 0);
    loop.limit = masked(node.child(), type, 3, 1);
    loop.test = node.pick({spv::OpULessThan, spv::OpSLessThan, spv::OpSLessThanEqual});
    return;
  }
  // Any comparison will do, wrapping or not, if it ends the loop soon enough.
  const bool plain = !node.option(60);
  const Word first_test = loop.form == Form::DoWhile || loop.form == Form::SingleBlock ? 1 : 0;
  for (;;) {
    const std::uint64_t start = plain ? 0 : edge_bits(node, type->width);
    loop.step = plain ? 1 : static_cast<std::uint64_t>(node.pick({1, 1, -1, -1, 2, 3, -2, 100}));
    const std::uint64_t limit = start + loop.step * node.below(kMaxTrips) + node.below(2);
    if (!plain) {
      loop.test = static_cast<spv::Op>(node.between(spv::OpIEqual, spv::OpSLessThanEqual));
      loop.stay_if = node.chance(70);
      loop.subtracts = node.chance(30);
    }
    Word trips = first_test;
    while (trips <= kMaxTrips &&
           holds(loop.test, start + loop.step * trips, limit, type) == loop.stay_if) {
      ++trips;
    }
    if (trips > kMaxTrips || (trips < 2 && node.chance(85))) continue;
    loop.start = builder_.constant(type, start);
    loop.limit = builder_.constant(type, limit);
    if (plain && type->width == 32) loop.bound = trips;
    return;
  }
}

// Emits the header's label and phis.
void Generator::open_loop(Node node, Loop& loop) {
  std::vector<std::pair<Node, Value>> starts;
  const Node counter = node.child();
  if (node.chance(50) && !loop.fused) {
    loop.variable = local_variable(loop.start.type);
    emit(spv::OpStore, {loop.variable, loop.start});
  } else {
    starts.emplace_back(counter, loop.start);
  }
  // Phis of one type can take each other's values.
  const Type type = any_type(node);
  for (Word i = node.pick({0, 0, 1, 1, 2, 3}); i > 0; --i) {
    Node phi = node.child();
    if (phi.cut()) continue;
    const Value start =
        loop.fused ? any_constant(phi.child(), type) : expression(phi.child(), type, 0);
    starts.emplace_back(phi, start);
  }
  if (loop.fused) {
    loop.header.label = block_;
  } else {
    branch(loop.header);
    enter(loop.header);
  }
  for (auto& [phi, start] : starts) {
    Words operands;
    for (const Target::Edge& edge : entered_.edges) {
      const bool varies = !operands.empty() && phi.key() != counter.key();
      operands.push_back(varies ? any_constant(phi.child(), start.type) : start);
      operands.push_back(edge.from);
    }
    const Value value = remember(emit(spv::OpPhi, start.type, concat(operands, {0, 0})), phi.key());
    loop.phis.push_back({phi, value, code_.size() - 2});
  }
  loop.counter = loop.variable.id == 0
                     ? loop.phis[0].value
                     : remember(emit(spv::OpLoad, loop.start.type, {loop.variable}), counter.key());
}

Value Generator::loop_test(Loop& loop) {
  return compute(loop.test, builder_.boolean(), {loop.counter, loop.limit});
}

void Generator::step_counter(Loop& loop) {
  const Type type = loop.start.type;
  if (loop.variable.id != 0) loop.counter = emit(spv::OpLoad, type, {loop.variable});
  const Value step = builder_.constant(type, loop.subtracts ? 0 - loop.step : loop.step);
  loop.counter = compute(loop.subtracts ? spv::OpISub : spv::OpIAdd, type, {loop.counter, step});
  if (loop.variable.id != 0) emit(spv::OpStore, {loop.variable, loop.counter});
}

// Points the header's phis at the current block, which is to hold the back edge.
void Generator::close_loop(Loop& loop, bool reached) {
  for (Loop::Phi& phi : loop.phis) {
    Value next = phi.value;
    if (reached && loop.variable.id == 0 && &phi == loop.phis.data()) {
      next = loop.counter;
    } else if (reached) {
      const Word depth = phi.node.below(2);
      next = expression(phi.node.child(), next.type, depth);
      if (next.type->of(Kind::Int) && phi.node.chance(50)) {
        next = emit(spv::OpIAdd, next.type, {phi.value, next});
      }
    }
    code_[phi.back_edge] = next;
    code_[phi.back_edge + 1] = block_;
  }
}

bool Generator::loop(Node& node, const Context& context) {
  if (context.repeats * kMaxTrips > kMaxRepeats) return false;
  const Node body = node.child();
  const Node continuing = node.child();
  const Node join_continue = node.child();
  const Node join_merge = node.child();
  Node extra = node.child();
  Loop loop = {node.pick({Form::For, Form::For, Form::SplitFor, Form::SplitFor, Form::While,
                          Form::Endless, Form::DoWhile, Form::DoWhile, Form::SingleBlock}),
               target(), target()};
  if (loop.form == Form::SingleBlock && context.size > 4) loop.form = Form::DoWhile;
  const Word control = node.pick({spv::LoopControlMaskNone, spv::LoopControlMaskNone,
                                  spv::LoopControlUnrollMask, spv::LoopControlDontUnrollMask});
  loop.fused = node.option(60) && block_ == entered_.label && code_.size() == block_start_;
  plan_counter(node.child(), loop);
  open_loop(node.child(), loop);

  Target start = target();
  Target latch = target();
  Context inner = nested(context);
  inner.repeats *= kMaxTrips;
  inner.loop_merge = &loop.merge;
  inner.loop_continue = &latch;
  inner.switch_merge = nullptr;
  if (node.chance(40) && invocations_ > 1 && context.flow == Flow::Uniform && loop.fixed_trips) {
    inner.flow = Flow::Uniform;
    inner = inner.sealed();
  }
  most_repeats_ = std::max(most_repeats_, inner.repeats);
  const auto declare = [&](const Target& continue_target) {
    emit(spv::OpLoopMerge, {loop.merge.label, continue_target.label, control});
  };
  const auto stay_or_leave = [&](Value test, Target& stay, Target& leave) {
    branch_if(test, loop.stay_if ? stay : leave, loop.stay_if ? leave : stay);
  };

  if (loop.form == Form::SingleBlock) {
    for (Word i = 0; i < inner.size; ++i) {
      Node work = extra.child();
      if (!work.cut() && !call(work, inner) && !store(work, inner)) evaluate(work, inner);
    }
    step_counter(loop);
    close_loop(loop, true);
    const Value test = loop_test(loop);
    declare(loop.header);
    stay_or_leave(test, loop.header, loop.merge);
  } else {
    const Value header_test = loop.form == Form::For ? loop_test(loop) : Value{};
    declare(latch);
    if (loop.form == Form::For) {
      stay_or_leave(header_test, start, loop.merge);
    } else {
      branch(start);
    }
    enter(start);
    if (loop.form != Form::For && loop.form != Form::DoWhile) {
      Value test = loop_test(loop);
      if (loop.form == Form::While && inner.loop_merge && extra.option(50)) {
        test = emit(loop.stay_if ? spv::OpLogicalAnd : spv::OpLogicalOr, test.type,
                    {test, condition(extra.child())});
      }
      Target rest = target();
      Target last = target();
      if (loop.form == Form::Endless) {
        emit(spv::OpSelectionMerge, {rest.label, spv::SelectionControlMaskNone});
        stay_or_leave(test, rest, last);
        enter(last);
        statement(extra.child(), inner.sealed().sized(1));
        branch(loop.merge);
      } else {
        stay_or_leave(test, rest, loop.merge);
      }
      enter(rest);
    }
    const Id counter = loop.counter;
    if (loop.bound != 0) counter_bounds_[counter] = loop.bound;
    if (loop.form == Form::While) step_counter(loop);
    const Word continuing_size = node.chance(30) ? node.between(1, (inner.size + 1) / 2) : 0;
    inner.size = std::max(inner.size - continuing_size, 1U);
    if (node.chance(30)) {
      arm(body, inner, latch);
    } else {
      block(body, inner);
      branch(latch);
    }

    counter_bounds_.erase(counter);

    const bool reached = !latch.edges.empty();
    if (reached) {
      join(join_continue, latch);
      ++open_continue_constructs_;
      block(continuing, inner.sealed().sized(continuing_size));
      --open_continue_constructs_;
      if (loop.form != Form::While) step_counter(loop);
    } else {
      begin_block(latch.label);
    }
    close_loop(loop, reached);
    if (reached && loop.form == Form::DoWhile) {
      // Sometimes the do { } while (false) of a macro.
      const bool once = node.chance(15);
      stay_or_leave(
          once ? builder_.constant(builder_.boolean(), loop.stay_if ? 0 : 1) : loop_test(loop),
          loop.header, loop.merge);
    } else {
      branch(loop.header);
    }
  }
  join(join_merge, loop.merge);
  for (Loop::Phi& phi : loop.phis) {
    if (block_ != 0 && phi.node.chance(60)) observe(phi.node.child(), phi.value);
  }
  return true;
}

}  // namespace sinter::random
