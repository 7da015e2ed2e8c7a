#include "spirv/structure/convergence.hpp"

#include <vector>

#include "support/id_lists.hpp"

namespace sinter::spirv {
namespace {

/// An instruction without traits counts as convergent, so those that are known not to be are named.
bool is_convergent(Decoder& decoder, RawInst raw) {
  const Op op = raw.op();
  if (op == Op::ExtInst) {
    const std::optional<ir::ExtSet> set = decoder.ext_set_of(raw);
    if (set != ir::ExtSet::Glsl) return set == ir::ExtSet::Opaque;
    const std::optional<Op> glsl = grammar::glsl_op(raw.word(3));
    return glsl && grammar::has(*glsl, Trait::Convergent);
  }
  const bool is_plain = op == Op::Phi || op == Op::SelectionMerge || op == Op::LoopMerge ||
                        op == Op::FunctionCall || op == Op::LifetimeStart ||
                        op == Op::LifetimeStop || op == Op::MemoryBarrier || is_line(op);
  return !is_plain && grammar::has(op, Trait::Convergent) &&
         !grammar::name(op).starts_with("Atomic");
}

}  // namespace

void mark_convergent_blocks(Decoder& decoder, FlowGraph& graph, std::span<const Body> bodies) {
  struct Place {
    ir::Value function;
    Block* block;
  };
  IdLists<ir::Value, Place> calls;
  IdSet<ir::Value> has_body;
  for (const Body& body : bodies) has_body.insert(body.function);
  std::vector<Place> found;
  for (const auto& [function, blocks] : bodies) {
    graph.select(blocks);
    for (Block& block : graph.blocks()) {
      for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
        const ir::Value callee =
            raw.op() == Op::FunctionCall ? decoder.mention(raw.word(2)) : ir::Value();
        if (has_body.contains(callee)) {
          calls.add(callee, {function, &block});
        } else if (callee || is_convergent(decoder, raw)) {
          found.push_back({function, &block});
          break;
        }
      }
    }
  }
  while (!found.empty()) {
    const Place place = found.back();
    found.pop_back();
    place.block->is_convergent = true;
    for (const Place call : calls.to(place.function)) found.push_back(call);
    calls.clear(place.function);
  }
}

}  // namespace sinter::spirv
