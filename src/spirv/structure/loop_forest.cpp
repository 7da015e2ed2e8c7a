// Havlak's search, with Ramalingam's repair that keeps it almost linear. The target of a back edge
// starts a loop, which holds those of its descendants that reach the edge. Loops are found from the
// innermost outward, and each shrinks to its first block. An edge counts only from the common
// ancestor of its ends upward, so none is followed twice.

#include "spirv/structure/loop_forest.hpp"

#include <algorithm>
#include <utility>

#include "support/id_lists.hpp"

namespace sinter::spirv {
namespace {

class LoopFinder {
 public:
  explicit LoopFinder(FlowGraph& graph) : graph_(graph), numbers_(graph.blocks().size()) {}

  BlockOrder run() {
    search();
    for (auto i = static_cast<uint32_t>(vertices_.size()); --i != 0;) collapse_loop(Number(i));
    BlockOrder order;
    order.reserve(postorder_.size());
    // Clang 14 cannot compile the views of libstdc++ 12.
    std::ranges::reverse(postorder_);
    for (const Number number : postorder_) settle(number);
    for (const Number number : postorder_) order.push_back(at(number).result);
    return order;
  }

 private:
  /// In preorder.
  using Number = Id<struct NumberTag>;

  struct Vertex {
    OrderedBlock result;
    /// Leads to the outermost loop so far that holds it.
    Number leader;
    Number enclosing = {};
    /// The highest ancestor from below which an edge comes to it, and to another block of its loop.
    Number source;
    Number inner_source;
    /// The loop that its own has become part of, or else itself.
    Number host = {};
    uint32_t loop_depth = 0;
    bool is_on_path = true;
  };
  struct Edge {
    Number from;
    Number to;
  };
  struct Visit {
    Number number;
    uint32_t successors_seen = 0;
  };

  Vertex& at(Number number) { return vertices_[number.index()]; }

  void enter(Block& block) {
    const Number number(static_cast<uint32_t>(vertices_.size()));
    numbers_[graph_.index_of(block)] = number;
    vertices_.push_back(
        {.result = {&block}, .leader = number, .source = number, .inner_source = number});
    path_.push_back({number});
    graph_.add_successors(block);
    // The successor that is searched first comes last, so the order keeps close to the input's.
    std::ranges::sort(graph_.successors(block), std::greater());
  }

  void search() {
    vertices_.reserve(numbers_.size() + 1);
    vertices_.resize(1);
    enter(graph_.blocks().front());
    while (!path_.empty()) {
      const Number from = path_.back().number;
      const std::span<Block*> successors = graph_.successors(*at(from).result.block);
      if (path_.back().successors_seen == successors.size()) {
        at(from).is_on_path = false;
        postorder_.push_back(from);
        path_.pop_back();
        continue;
      }
      Block& block = *successors[path_.back().successors_seen++];
      const Number& to = numbers_[graph_.index_of(block)];
      if (!to) {
        enter(block);
        add_edge({from, to}, from);
      } else if (at(to).is_on_path) {
        latches_.add(to, from);
      } else {
        add_edge({from, to}, (std::ranges::upper_bound(path_, to, {}, &Visit::number) - 1)->number);
      }
    }
  }

  void add_edge(Edge edge, Number common_ancestor) {
    edges_below_.add(common_ancestor, edge);
    at(edge.to).source = std::min(at(edge.to).source, common_ancestor);
  }

  Number leader_of(Number number) {
    while (at(number).leader != number) {
      number = at(number).leader = at(at(number).leader).leader;
    }
    return number;
  }

  void collapse_loop(Number first) {
    for (const Edge edge : edges_below_.to(first)) predecessors_.add(leader_of(edge.to), edge.from);
    Vertex& loop = at(first);
    loop.result.starts_loop = latches_.count(first) != 0;
    for (const Number latch : latches_.to(first)) waiting_.push_back(latch);
    while (!waiting_.empty()) {
      const Number number = leader_of(waiting_.back());
      waiting_.pop_back();
      if (number == first) continue;
      Vertex& member = at(number);
      member.leader = member.enclosing = first;
      loop.inner_source = std::min({loop.inner_source, member.source, member.inner_source});
      for (const Number from : predecessors_.to(number)) waiting_.push_back(from);
    }
  }

  bool is_irreducible(Number first) { return at(first).inner_source < first; }

  /// Decides whether a loop stands alone. Those around it have been settled.
  void settle(Number number) {
    Vertex& vertex = at(number);
    OrderedBlock& result = vertex.result;
    const Number around = at(vertex.enclosing).host;
    Vertex& outer = at(around);
    result.enclosing = outer.result.block;
    result.is_entry = vertex.source < around;
    if (!result.starts_loop) return;
    const bool is_absorbed = outer.loop_depth == kMaxLoopDepth ||
                             (around && is_irreducible(number) && is_irreducible(vertex.enclosing));
    vertex.host = is_absorbed ? around : number;
    vertex.loop_depth = outer.loop_depth + 1;
    result.starts_loop = !is_absorbed;
    if (is_absorbed || is_irreducible(number)) {
      OrderedBlock& host = at(vertex.host).result;
      host.needs_dispatch = host.is_entry = result.is_entry = true;
    }
  }

  FlowGraph& graph_;
  SmallVector<Number> numbers_;
  SmallVector<Vertex, 1024> vertices_;
  SmallVector<Visit> path_;
  SmallVector<Number> postorder_;
  SmallVector<Number> waiting_;
  IdLists<Number, Number> latches_;
  IdLists<Number, Edge> edges_below_;
  IdLists<Number, Number> predecessors_;
};

}  // namespace

BlockOrder find_loops(FlowGraph& graph) { return LoopFinder(graph).run(); }

}  // namespace sinter::spirv
