// One walk that knows, at each point, the uniform condition under which it is reached.
//
//     %x = if %u { exit %a } else { exit %b }      =>      %x' = Select %u' %a' %b'
//
// A label's parameter has a twin if uniform conditions alone decide which jump arrives. Those of a
// loop never have one. Invocations may part at any other branch, in a loop, or in a call, and are
// together again after a construct that none of them can jump out of.

#include "preamble/mirror.hpp"

#include <algorithm>
#include <utility>

#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "preamble/operations.hpp"
#include "support/stack.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

class Mirror {
 public:
  Mirror(const Donor& stage, Draft& draft, Extents& extents, bool reads_images)
      : stage_(stage),
        source_(*stage.module),
        draft_(draft),
        operations_(stage, draft, twins_, extents, reads_images) {}

  Twins run(const Twins* producer) {
    for (const Value value : source_.insts(Section::Globals)) {
      set(value, operations_.copy_constant(value));
    }
    for (const Feed& feed : stage_.feeds) {
      const Value twin = producer->get(feed.stored, 0);
      // The copy stands for the cost of passing the value on.
      if (!twin) continue;
      fed_[feed.input] = draft_.builder().insert({Op::CopyObject, type_of(twin), {twin}});
    }
    for_each_body(source_, [&](RegionId body) {
      const Path start = {draft_.always()};
      visit(body, body == stage_.entry->body() ? start : diverged(start), 1);
    });
    return std::move(twins_);
  }

 private:
  struct Edge {
    Path path;
    /// Null for the way into a case from its Switch.
    Value jump;
    /// Given that its construct is entered, it is taken just when this holds.
    Value when;
  };

  /// The preamble has no float modes of its own, and may be run on the CPU.
  void set(Value value, const Lanes& lanes) {
    if (lanes.empty()) return;
    const bool is_float = column_facts(source_, source_[value].type).kind == ScalarKind::Float;
    if (stage_.may_round || !is_float) twins_.set(value, lanes);
  }

  Value type_of(Value twin) const { return draft_.module()[twin].type; }
  Path diverged(Path path) { return {path.condition, ++divergences_}; }
  Path narrowed(Path path, Value condition) {
    if (!condition) return diverged(path);
    return {draft_.both(path.condition, condition), path.divergence};
  }
  Value either(Value first, Value second) { return draft_.select(first, draft_.always(), second); }

  /// `depth` is that of the constructs in `region`.
  void visit(RegionId region, Path path, uint32_t depth) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region, path, depth); });
    for (const Value value : source_.insts(region)) {
      const Inst& inst = source_[value];
      if (inst.is_construct()) {
        path = visit_construct(inst, path, depth);
      } else if (inst.op == Op::Jump) {
        edges_[inst.target()].push_back({path, value, path.condition});
        outermost_ = std::min(outermost_, depths_.get(inst.target()));
      } else if (inst.op == Op::FunctionCall || inst.has(Trait::Terminator)) {
        // A callee may end the invocation.
        if (inst.op != Op::Unreachable) outermost_ = 0;
        path = diverged(path);
      } else if (inst.op == Op::Load && fed_.get(inst.pointer())) {
        Lanes lanes;
        lanes.push_back(fed_.get(inst.pointer()));
        set(value, lanes);
      } else {
        set(value, operations_.copy(value, path));
      }
    }
  }

  /// Returns the path after it.
  Path visit_construct(const Inst& inst, Path entry, uint32_t depth) {
    for (const RegionId label : source_.labels(inst)) depths_[label] = depth;
    const uint32_t outer = std::exchange(outermost_, depth);
    bool is_decided = false;
    if (inst.op == Op::If) {
      is_decided = visit_if(inst, entry, depth + 1);
    } else if (inst.op == Op::Switch) {
      visit_switch(inst, entry, depth + 1);
    } else {
      const Path inside = inst.op == Op::Loop ? diverged(entry) : entry;
      for (const RegionId region : source_.regions(inst)) visit(region, inside, depth + 1);
    }
    const bool is_left = outermost_ < depth;
    outermost_ = std::min(outermost_, outer);
    if (inst.op != Op::Loop && (is_decided || is_uniform(inst.merge(), entry))) {
      choose_params(inst.merge());
    }
    return is_left ? join(inst.merge(), entry) : entry;
  }

  /// Returns whether the condition alone tells which jump reaches the merge.
  bool visit_if(const Inst& inst, Path entry, uint32_t depth) {
    const Value condition = twins_.get(inst.condition(), 0);
    visit(source_.first_region(inst), narrowed(entry, condition), depth);
    const size_t from_then = edges_[inst.merge()].size();
    const Value otherwise = condition ? draft_.negation(condition) : Value();
    visit(source_.second_region(inst), narrowed(entry, otherwise), depth);
    std::vector<Edge>& edges = edges_[inst.merge()];
    if (!condition || from_then != 1 || edges.size() != 2) return false;
    edges.front().when = condition;
    return true;
  }

  void visit_switch(const Inst& inst, Path entry, uint32_t depth) {
    ir::Module& module = draft_.module();
    const Value selector = twins_.get(inst.condition(), 0);
    Value any = make_bool(module, false);
    for (const RegionId region : source_.regions(inst)) {
      if (!selector || source_[region].is_default) continue;
      matches_[region] = make_bool(module, false);
      for (const uint64_t number : source_[region].case_values) {
        const Value is_it = draft_.builder().build(
            Op::IEqual, type_of(any), {selector, make_scalar(module, type_of(selector), number)});
        matches_[region] = either(matches_.get(region), is_it);
      }
      any = either(any, matches_.get(region));
    }
    for (const RegionId region : source_.regions(inst)) {
      const bool is_default = selector && source_[region].is_default;
      const Path direct = narrowed(entry, is_default ? draft_.negation(any) : matches_.get(region));
      edges_[region].push_back({direct, {}, direct.condition});
      if (is_uniform(region, entry)) choose_params(region);
      visit(region, join(region, entry), depth);
    }
  }

  bool is_uniform(RegionId label, Path entry) {
    return std::ranges::all_of(
        edges_[label], [&](const Edge& edge) { return edge.path.divergence == entry.divergence; });
  }

  Path join(RegionId label, Path entry) {
    if (!is_uniform(label, entry)) return diverged(entry);
    Value condition = make_bool(draft_.module(), false);
    for (const Edge& edge : edges_[label]) condition = either(condition, edge.path.condition);
    return {condition, entry.divergence};
  }

  void choose_params(RegionId label) {
    for (const Value param : source_[label].params) {
      const Inst& inst = source_[param];
      if (!is_transparent(inst)) continue;
      Lanes lanes;
      for (uint32_t lane = 0; lane < words_in(source_, param); ++lane) {
        lanes.push_back(choose(edges_[label], inst, lane));
      }
      set(param, lanes);
    }
  }

  Value choose(const std::vector<Edge>& edges, const Inst& param, uint32_t lane) {
    Value result;
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
      const Value twin = twins_.get(
          edge->jump ? source_[edge->jump].operand(param.position()) : param.initializer(), lane);
      if (!twin) return {};
      result = result ? draft_.select(edge->when, twin, result) : twin;
    }
    return result;
  }

  const Donor& stage_;
  const ir::Module& source_;
  Draft& draft_;
  Twins twins_;
  Operations operations_;
  /// The twins of input variables.
  IdMap<Value, Value> fed_;
  IdMap<RegionId, std::vector<Edge>> edges_;
  IdMap<RegionId, uint32_t> depths_;
  /// Whether the selector names each case.
  IdMap<RegionId, Value> matches_;
  /// The least depth that anything in the current construct has jumped to.
  uint32_t outermost_ = 0;
  uint32_t divergences_ = 0;
};

}  // namespace

Twins mirror(const Donor& stage, const Twins* producer, Draft& draft, Extents& extents,
             bool reads_images) {
  return Mirror(stage, draft, extents, reads_images).run(producer);
}

}  // namespace sinter::preamble
