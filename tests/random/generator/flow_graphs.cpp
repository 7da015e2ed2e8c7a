#include "flow_graphs.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace sinter::random {
namespace {

/// Each block goes on to the next, and to those of `others(i)` that exist.
template <class Others>
Graph in_a_row(Word blocks, Others others) {
  Graph graph(blocks);
  for (Word i = 0; i + 1 < blocks; ++i) {
    graph[i] = {i + 1};
    for (const Word to : others(i)) {
      if (to != 0 && to < blocks) graph[i].push_back(to);
    }
  }
  return graph;
}

Words range_of(Word first, Word end) {
  Words all;
  for (Word i = first; i < end; ++i) all.push_back(i);
  return all;
}

Graph seeded_tangle(Word blocks, Word span) {
  const std::set<Key> cuts;
  std::vector<Key> cut_points;
  Node node(1, cuts, cut_points);
  return in_a_row(blocks, [&](Word i) { return Words{i + node.below(2 * span) - span}; });
}

}  // namespace

Graph tangled_graph(Node& node, Word blocks, Word span) {
  const Word backward = node.pick({0, 10, 30, 50});
  const Word straight = node.pick({30, 60, 100});
  Graph graph(blocks);
  for (Word i = 0; i + 1 < blocks; ++i) {
    if (i > 2 && node.chance(3)) continue;
    const auto later = [&] { return node.between(i + 1, std::min(i + span, blocks - 1)); };
    graph[i] = {node.chance(straight) ? i + 1 : later()};
    for (Word more = node.pick({0, 0, 1, 1, 1, 1, 1, 1, 2, 5}); more > 0; --more) {
      const bool goes_back = i != 0 && node.chance(backward);
      graph[i].push_back(goes_back ? i - node.below(std::min(i, span)) : later());
    }
  }
  return graph;
}

Graph graph_of_plain_loops(Node& node, Word blocks) {
  std::vector<std::pair<Word, Word>> loops;
  for (Word tries = blocks / 3; tries > 0; --tries) {
    const Word first = node.between(1, blocks - 2);
    const Word last = node.between(first, blocks - 2);
    const bool fits = std::ranges::all_of(loops, [&](const auto& other) {
      return last < other.first || other.second < first ||
             (other.first < first && last < other.second);
    });
    if (fits) loops.emplace_back(first, last);
  }
  const Word span = node.pick({3U, 6U, blocks});
  Graph graph = in_a_row(blocks, [&](Word i) {
    Words others;
    for (Word more = node.pick({0, 1, 1, 1, 3}); more > 0; --more) {
      Word to = i + node.between(2, span);
      for (const auto& [first, last] : loops)
        to = i < first && first < to && to <= last ? first : to;
      others.push_back(to);
    }
    return others;
  });
  for (const auto& [first, last] : loops) graph[last].push_back(first);
  return graph;
}

std::span<const GraphShape> graph_shapes() {
  static constexpr auto kShapes = std::to_array<GraphShape>({
      {"chain",
       [](Word n) {
         return in_a_row(n,
                         [](Word i) { return i % 4 == 3 ? Words{i - 2} : Words{i + i % 2 * 2}; });
       }},
      {"early-exits", [](Word n) { return in_a_row(n, [=](Word) { return Words{n - 1}; }); }},
      {"ladder", [](Word n) { return in_a_row(n, [](Word i) { return Words{i + 2}; }); }},
      {"nested-ifs",
       [](Word n) {
         return in_a_row(n, [=](Word i) { return i < n / 2 ? Words{n - 1 - i} : Words{}; });
       }},
      {"nested-loops",
       [](Word n) {
         return in_a_row(n, [=](Word i) { return Words{n - i - (i < n / 2 ? 0 : 1)}; });
       }},
      // From the middle of a nest of ifs and loops, to the end of each.
      {"far-exits",
       [](Word n) {
         return in_a_row(n, [=](Word i) {
           if (i >= n / 3 && i < n - n / 3) return Words{i + n / 3};
           return (i < n / 3 ? i : n - i) % 3 == (i < n / 3 ? 0 : 2) ? Words{n - 1 - i} : Words{};
         });
       }},
      {"switch",
       [](Word n) {
         return in_a_row(n, [=](Word i) { return i == 0 ? range_of(2, n) : Words{}; });
       }},
      {"many-entries",
       [](Word n) {
         return in_a_row(n, [=](Word i) {
           return i == 0 ? range_of(2, n - 1) : i == n - 2 ? Words{1} : Words{};
         });
       }},
      {"near-gotos", [](Word n) { return seeded_tangle(n, 8); }},
      {"far-gotos", [](Word n) { return seeded_tangle(n, n / 2); }},
  });
  return kShapes;
}

}  // namespace sinter::random
