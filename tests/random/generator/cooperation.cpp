// Atomics, workgroup memory and subgroup operations, used so that no result depends on timing.
//
// Subgroup results assume that the workgroup, of at most four invocations, lies in order in one
// subgroup. They need no reconvergence beyond Vulkan's guarantee for uniform control flow.
#include "generator.hpp"

namespace sinter::random {

bool Generator::atomic(Node& node, const Context& /*context*/) {
  const Type word = builder_.word();
  const Value value = expression(node.child(), word, 1);
  const Words relaxed = {builder_.constant(spv::ScopeDevice), builder_.constant(0)};
  if (node.chance(35)) {
    // Each counter has one commutative operation, whose result is not used.
    constexpr spv::Op kCounters[] = {spv::OpAtomicIAdd, spv::OpAtomicXor, spv::OpAtomicUMax};
    const Word counter = node.below(3);
    const Value pointer = buffer_word(builder_.constant(kFirstCounter + counter));
    emit(kCounters[counter], word, concat(concat({pointer}, relaxed), {value}));
    return true;
  }
  const spv::Op op = node.pick({spv::OpAtomicIAdd, spv::OpAtomicISub, spv::OpAtomicAnd,
                                spv::OpAtomicOr, spv::OpAtomicSMin, spv::OpAtomicUMin,
                                spv::OpAtomicExchange, spv::OpAtomicCompareExchange});
  Words operands = concat({remember(own_word(node.child(), false), node.bits())}, relaxed);
  const Words rest = op == spv::OpAtomicCompareExchange
                         ? Words{relaxed[1], value, expression(node.child(), word, 0)}
                         : Words{value};
  const Value old = remember(emit(op, word, concat(operands, rest)), node.key());
  if (node.chance(70)) observe(node.child(), old);
  return true;
}

void Generator::barrier() {
  const Word semantics =
      Word{spv::MemorySemanticsAcquireReleaseMask} | Word{spv::MemorySemanticsWorkgroupMemoryMask};
  const Id scope = builder_.constant(spv::ScopeWorkgroup);
  emit(spv::OpControlBarrier, {scope, scope, builder_.constant(semantics)});
}

// Each invocation writes its own slot and reads another's, with a barrier after each.
bool Generator::exchange(Node& node, const Context& context) {
  if (context.flow != Flow::Uniform || (invocations_ == 1 && node.chance(80))) return false;
  const Type word = builder_.word();
  if (shared_ == 0) {
    const Type slots = builder_.array(word, invocations_);
    shared_ =
        builder_.global_variable(builder_.id(builder_.pointer(spv::StorageClassWorkgroup, slots)),
                                 spv::StorageClassWorkgroup);
  }
  const auto slot = [&](Id position) {
    return emit(spv::OpAccessChain, builder_.pointer(spv::StorageClassWorkgroup, word),
                {shared_, position});
  };
  const Value own = slot(invocation());
  const Value other = slot(index(node.child(), invocations_));
  for (Word round = node.between(1, 2); round > 0; --round) {
    emit(spv::OpStore, {own, expression(node.child(), word, 1)});
    barrier();
    const Value value = remember(emit(spv::OpLoad, word, {other}), node.bits());
    barrier();
    observe(node.child(), value);
  }
  return true;
}

bool Generator::subgroup(Node& node, const Context& context) {
  if (context.flow == Flow::Divergent || (invocations_ == 1 && node.chance(85))) return false;
  const Node use = node.child();
  const Value* earlier =
      node.elect(scope_, [&](const Value& value) { return subgroup_operations_.contains(value); });
  const Id scope = builder_.constant(spv::ScopeSubgroup);
  const Word style = node.below(10);
  Type type = builder_.word();
  Instruction operation = {spv::OpGroupNonUniformElect, {scope}};
  builder_.require(spv::CapabilityGroupNonUniform);
  if (node.chance(60) && earlier) {
    // The same operands, but perhaps other invocations: this must not be merged with the first.
    type = earlier->type;
    operation = subgroup_operations_.at(*earlier);
  } else if (style == 0) {
    type = builder_.boolean();
  } else if (style < 3) {
    builder_.require(spv::CapabilityGroupNonUniformVote);
    type = builder_.boolean();
    operation = {node.pick({spv::OpGroupNonUniformAll, spv::OpGroupNonUniformAny}),
                 {scope, condition(node.child())}};
  } else if (style < 6) {
    builder_.require(spv::CapabilityGroupNonUniformBallot);
    operation = {spv::OpGroupNonUniformBroadcastFirst, {scope, expression(node.child(), type, 0)}};
  } else {
    builder_.require(spv::CapabilityGroupNonUniformArithmetic);
    operation = {node.pick({spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformIAdd,
                            spv::OpGroupNonUniformUMax, spv::OpGroupNonUniformBitwiseXor}),
                 {scope,
                  node.pick({spv::GroupOperationReduce, spv::GroupOperationInclusiveScan,
                             spv::GroupOperationExclusiveScan}),
                  expression(node.child(), type, 1)}};
  }
  const Value result = remember(emit(operation.op, type, operation.operands), node.key());
  subgroup_operations_[result] = operation;
  // Often left for a later branch to use, which invites sinking it there.
  if (node.chance(75)) observe(use, result);
  return true;
}

}  // namespace sinter::random
