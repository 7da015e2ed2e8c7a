#include "gotos.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "builder.hpp"

namespace sinter::random {
namespace {

constexpr Word kGotoInvocations = 4;
/// Of the buffer, for each invocation.
constexpr Word kGotoWords = 16;

class GotoWriter {
 public:
  GotoWriter(const Graph& graph, Node node, bool has_sums)
      : graph_(graph), node_(node), has_sums_(has_sums), blocks_(graph.size()) {}

  Program run() {
    for (Block& block : blocks_) block.label = builder_.fresh();
    const Words order = reverse_postorder();
    find_dominators(order);
    for (const Word i : order) write_block(i);

    const Id main = builder_.fresh();
    const Id nothing = builder_.id(builder_.void_type());
    Words function;
    append(function, spv::OpFunction,
           {nothing, main, 0, builder_.declare(spv::OpTypeFunction, {nothing})});
    // The interpreter takes the layout for the order of reconvergence.
    for (const Word i : has_sums_ ? all_blocks(true) : order) lay_out(i, function);
    for (const Word i : all_blocks(false)) lay_out(i, function);
    append(function, spv::OpFunctionEnd, {});
    builder_.add_function(function);
    Words input(kGotoInvocations * kGotoWords);
    for (Word& word : input) word = static_cast<Word>(node_.bits());
    return {builder_.finish(main, kGotoInvocations, 3), input, {}};
  }

 private:
  /// Two hashes, and how many more backward branches may be taken.
  using State = std::array<Id, 3>;

  struct Block {
    Id label = 0;
    /// Zero if it cannot be reached.
    Word postorder = 0;
    Word dominator = 0;
    Words predecessors;
    State in = {};
    State out = {};
    /// To a word of the invocation's own.
    Id pointer = 0;
    Words code;
  };

  Words all_blocks(bool reachable) const {
    Words found;
    for (Word i = 0; i < blocks_.size(); ++i) {
      if ((blocks_[i].postorder != 0) == reachable) found.push_back(i);
    }
    return found;
  }

  Words reverse_postorder() {
    Words order;
    std::vector<bool> is_seen(graph_.size());
    for (std::vector<std::pair<Word, Words>> path = {{0, graph_[0]}}; !path.empty();) {
      auto& [from, left] = path.back();
      if (left.empty()) {
        order.push_back(from);
        blocks_[from].postorder = static_cast<Word>(order.size());
        path.pop_back();
        continue;
      }
      std::swap(left[node_.below(left.size())], left.back());
      const Word to = left.back();
      left.pop_back();
      if (!is_seen[to]) path.emplace_back(to, graph_[to]);
      is_seen[to] = true;
    }
    for (Word from = 0; from < graph_.size(); ++from) {
      for (const Word to : std::set(graph_[from].begin(), graph_[from].end())) {
        blocks_[to].predecessors.push_back(from);
      }
    }
    return {order.rbegin(), order.rend()};
  }

  void find_dominators(const Words& order) {
    std::vector<bool> is_known(graph_.size());
    is_known[0] = true;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Word i : std::span(order).subspan(1)) {
        Word above = i;
        for (Word other : blocks_[i].predecessors) {
          if (!is_known[other]) continue;
          if (above == i) above = other;
          while (above != other) {
            Word& lower = blocks_[above].postorder < blocks_[other].postorder ? above : other;
            lower = blocks_[lower].dominator;
          }
        }
        changed = changed || !is_known[i] || blocks_[i].dominator != above;
        blocks_[i].dominator = above;
        is_known[i] = true;
      }
    }
  }

  Id number(Word value) { return builder_.constant(value); }
  Id emit(spv::Op op, Id type, const Words& operands) {
    const Id result = builder_.fresh();
    append(code_, op, concat({type, result}, operands));
    return result;
  }
  Id emit(spv::Op op, const Words& operands) { return emit(op, word_, operands); }

  Id own_word(Id index) {
    const Id pointer =
        builder_.id(builder_.pointer(spv::StorageClassStorageBuffer, builder_.word()));
    return emit(spv::OpAccessChain, pointer,
                {buffer_, number(0), emit(spv::OpIAdd, {own_, index})});
  }

  State start() {
    const Id block =
        builder_.declare(spv::OpTypeStruct, {builder_.buffer_array(builder_.word(), 0)});
    buffer_ = builder_.global_variable(
        builder_.declare(spv::OpTypePointer, {spv::StorageClassStorageBuffer, block}),
        spv::StorageClassStorageBuffer);
    builder_.decorate(block, spv::DecorationBlock);
    builder_.set_offset(block, 0, 0);
    builder_.decorate(buffer_, spv::DecorationDescriptorSet, {0});
    builder_.decorate(buffer_, spv::DecorationBinding, {0});
    const Id index = builder_.global_variable(
        builder_.id(builder_.pointer(spv::StorageClassInput, builder_.word())),
        spv::StorageClassInput);
    builder_.decorate(index, spv::DecorationBuiltIn, {spv::BuiltInLocalInvocationIndex});
    const Id local = builder_.id(builder_.pointer(spv::StorageClassFunction, builder_.word()));
    for (Id& variable : variables_) {
      variable = has_phis_ ? 0 : emit(spv::OpVariable, local, {spv::StorageClassFunction});
    }
    own_ = emit(spv::OpIMul, {emit(spv::OpLoad, {index}), number(kGotoWords)});
    return {emit(spv::OpLoad, {own_word(number(0))}), number(1), number(40)};
  }

  /// One that dominates block `i`, or that block itself.
  const Block& earlier(Word i) {
    for (Word steps = node_.pick({0, 1, 1, 2, 4}); steps > 0; --steps) i = blocks_[i].dominator;
    return blocks_[i];
  }

  void write_block(Word i) {
    Block& block = blocks_[i];
    if (i == 0) block.in = start();
    for (std::size_t k = 0; i != 0 && k < block.in.size(); ++k) {
      block.in[k] = has_phis_ ? builder_.fresh() : emit(spv::OpLoad, {variables_[k]});
    }
    if (node_.chance(10)) append(code_, spv::OpLine, {builder_.source_file(), i + 1, 0});
    const auto [first, second, fuel] = block.in;
    Id hash = emit(spv::OpIAdd, {emit(spv::OpIMul, {first, number(0x9e3779b1)}), second});
    hash = emit(spv::OpBitwiseXor, {hash, emit(spv::OpIAdd, {earlier(i).in[1], number(i)})});
    if (has_sums_ && node_.chance(30)) {
      builder_.require(spv::CapabilityGroupNonUniformArithmetic);
      hash = emit(spv::OpIAdd,
                  {hash, emit(spv::OpGroupNonUniformIAdd, {number(spv::ScopeSubgroup), 0, first})});
    }
    if (i == 0 || node_.chance(20)) {
      block.pointer = own_word(emit(spv::OpBitwiseAnd, {hash, number(kGotoWords - 1)}));
    }
    if (const Id pointer = earlier(i).pointer) append(code_, spv::OpStore, {pointer, hash});
    block.out = {hash, first, fuel};

    Id choice = emit(spv::OpShiftRightLogical, {hash, number(15)});
    if (std::ranges::any_of(graph_[i], [=](Word to) { return to <= i; })) {
      const Id has_fuel = emit(spv::OpINotEqual, boolean_, {fuel, number(0)});
      choice = emit(spv::OpSelect, {has_fuel, choice, number(0)});
      block.out[2] = emit(spv::OpSelect, {has_fuel, emit(spv::OpISub, {fuel, number(1)}), fuel});
    }
    for (std::size_t k = 0; !has_phis_ && k < block.out.size(); ++k) {
      append(code_, spv::OpStore, {variables_[k], block.out[k]});
    }
    if (graph_[i].empty()) append(code_, spv::OpStore, {own_word(number(0)), hash});
    end_block(i, choice);
  }

  void end_block(Word i, Id choice) {
    Words to;
    for (const Word successor : graph_[i]) to.push_back(blocks_[successor].label);
    const auto count = static_cast<Word>(to.size());
    if (count > 1) choice = emit(spv::OpUMod, {choice, number(count)});
    const bool is_conditional = count == 2 && node_.chance(95);
    if (is_conditional) choice = emit(spv::OpIEqual, boolean_, {choice, number(i % 2)});
    if (has_stray_merges_ && count != 0 && node_.chance(30)) {
      const Id merge = blocks_[node_.below(blocks_.size())].label;
      if (i != 0 && (count == 1 || is_conditional) && node_.chance(50)) {
        append(code_, spv::OpLoopMerge, {merge, blocks_[node_.below(blocks_.size())].label, 0});
      } else if (count > 1) {
        append(code_, spv::OpSelectionMerge, {merge, 0});
      }
    }
    if (count < 2) {
      append(code_, count == 0 ? spv::OpReturn : spv::OpBranch, to);
    } else if (is_conditional) {
      append(code_, spv::OpBranchConditional, {choice, to[i % 2], to[1 - i % 2]});
    } else {
      const Word fallback = node_.below(count);
      Words operands = {choice, to[fallback]};
      for (Word k = 0; k < count; ++k) {
        if (k != fallback) operands.insert(operands.end(), {k, to[k]});
      }
      append(code_, spv::OpSwitch, operands);
    }
    blocks_[i].code = std::exchange(code_, {});
  }

  void lay_out(Word i, Words& function) {
    const Block& block = blocks_[i];
    if (block.postorder == 0) end_block(i, number(0));
    append(function, spv::OpLabel, {block.label});
    for (std::size_t k = 0; has_phis_ && i != 0 && block.postorder != 0 && k < block.in.size();
         ++k) {
      Words phi = {word_, block.in[k]};
      for (const Word from : block.predecessors) {
        const Id input = blocks_[from].out[k];
        phi.insert(phi.end(), {input != 0 ? input : number(0), blocks_[from].label});
      }
      append(function, spv::OpPhi, phi);
    }
    function.insert(function.end(), block.code.begin(), block.code.end());
  }

  const Graph& graph_;
  Node node_;
  bool has_sums_;
  /// Otherwise the state is in variables.
  bool has_phis_ = node_.chance(70);
  /// They name any blocks, which must change no result.
  bool has_stray_merges_ = !has_sums_ && graph_.size() < 50 && node_.chance(25);
  std::vector<Block> blocks_;
  Builder builder_;
  Id word_ = builder_.id(builder_.word());
  Id boolean_ = builder_.id(builder_.boolean());
  Id buffer_ = 0;
  /// The index of the invocation's first word.
  Id own_ = 0;
  State variables_ = {};
  Words code_;
};

}  // namespace

Program program_of(const Graph& graph, Node node, bool has_subgroup_sums) {
  return GotoWriter(graph, node, has_subgroup_sums).run();
}

Program random_goto_program(Node node) {
  const Word blocks = node.chance(5) ? node.between(40, 120) : node.between(4, 30);
  if (node.chance(30)) return program_of(graph_of_plain_loops(node, blocks), node.child(), true);
  const Word span = node.pick({3U, 6U, blocks});
  return program_of(tangled_graph(node, blocks, span), node.child());
}

Program without_merges(Program program, Node node) {
  const Words& all = program.spirv;
  const auto each_instruction = [&](auto visit) {
    for (auto at = all.begin() + 5; at != all.end(); at += *at >> spv::WordCountShift) {
      visit(*at & spv::OpCodeMask, std::span(at, *at >> spv::WordCountShift));
    }
  };
  // Only its merge instruction keeps the ways out of a loop within it.
  bool keeps_loops = false;
  each_instruction([&](Word op, std::span<const Word> /*words*/) {
    keeps_loops |= op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap;
  });
  const Word percent = node.pick({20, 50, 100});
  Words kept(all.begin(), all.begin() + 5);
  each_instruction([&](Word op, std::span<const Word> words) {
    const bool may_go = op == spv::OpSelectionMerge || (op == spv::OpLoopMerge && !keeps_loops);
    if (!may_go || !node.chance(percent)) kept.insert(kept.end(), words.begin(), words.end());
  });
  program.spirv = std::move(kept);
  return program;
}

}  // namespace sinter::random
