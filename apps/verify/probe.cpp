// Each invocation gathers bits in private words, which cost a driver next to nothing, and merges
// them into the record once, as it ends.
#include "verify/probe.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "verify/editor.hpp"
#include "verify/guards.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// The words of the record. One bit for each block follows them.
enum RecordWord : std::uint32_t { kFaults, kTrips, kMostTrips, kLowWork, kHighWork, kFirstBlocks };

/// The sum of the invocations' work would overflow one word, so these bits have their own.
constexpr std::uint32_t kLowWorkBits = 8;

bool ends_invocation(Op op) {
  return op == Op::OpKill || op == Op::OpTerminateInvocation ||
         op == Op::OpDemoteToHelperInvocation || op == Op::OpEmitMeshTasksEXT;
}

class Instrumenter {
 public:
  Instrumenter(const Flow& flow, const Bounds& bounds, std::uint32_t dials, std::size_t first_block,
               bool counts_work)
      : flow_(flow), code_(flow.code()), out_(code_, dials), first_block_(first_block) {
    out_.copy_globals();
    faults_ = out_.counter();
    trips_ = out_.counter();
    if (counts_work) work_ = out_.counter();
    flush_ = out_.fresh();
    Guards guards(code_, out_, bounds, faults_);
    const auto copy = [&](Instruction instruction) {
      // Nothing may come between a merge instruction and its branch.
      const bool is_merge =
          instruction.op == Op::OpLoopMerge || instruction.op == Op::OpSelectionMerge;
      const bool is_branch = instruction.op == Op::OpBranchConditional;
      if ((is_merge || is_branch) && condition_ == 0) condition_ = leave_if_spinning();
      if (is_branch) instruction.operands[0] = condition_;
      if (!is_merge) condition_ = 0;
      if (ends_invocation(instruction.op)) call(flush_);
      guards.guard(instruction);
      out_.add(instruction);
    };
    out_.copy_body(copy, [&](Id label) { enter(label); });
    is_needed_ =
        counts_work || guards.has_checks() || std::ranges::any_of(flow.blocks(), &Block::branches);
  }

  bool is_needed() const { return is_needed_; }

  Words finish(std::uint32_t binding, std::uint32_t words) {
    out_.begin_function(flush_);
    merge_into(out_.buffer(binding, words, true));
    out_.end_function();
    const Id main = flow_.entry_point().operands[1];
    const Id wrapper = out_.fresh();
    out_.begin_function(wrapper);
    call(main);
    call(flush_);
    clear_colours();
    out_.end_function();
    out_.move_entry_points(main, wrapper);
    return out_.finish();
  }

 private:
  void enter(Id label) {
    block_ = flow_.index_of(label);
    const std::size_t bit = first_block_ + block_;
    Id& word = marks_[static_cast<std::uint32_t>(bit / 32)];
    if (word == 0) word = out_.counter();
    out_.update(word, Op::OpBitwiseOr, out_.constant(1U << bit % 32));
    if (flow_.blocks()[block_].heads_loop) out_.update(trips_, Op::OpIAdd, out_.constant(1));
    if (work_ != 0) out_.update(work_, Op::OpIAdd, out_.constant(flow_.blocks()[block_].weight));
  }

  Id is_spinning() {
    const Id trips = out_.emit(Op::OpLoad, out_.uint_type(), {trips_});
    return out_.emit(Op::OpUGreaterThan, out_.bool_type(), {trips, out_.read(Dial::Trips)});
  }

  /// Whether the block follows a loop, or is a `break` or a `return`.
  bool leaves_loop(std::uint32_t index) const {
    const Block& block = flow_.blocks()[index];
    return block.follows_loop || block.successors.empty() ||
           (!block.branches() && flow_.blocks()[block.successors[0]].follows_loop);
  }

  /// The condition for this block's branch, if it has one: past the limit, any way out is taken.
  Id leave_if_spinning() {
    const Block& block = flow_.blocks()[block_];
    if (block.terminator->op != Op::OpBranchConditional) return 0;
    const Id condition = block.terminator->operands[0];
    if (!block.is_in_loop) return condition;
    const Id truth = out_.bool_type();
    const auto follows = [&](std::size_t side) {
      return flow_.blocks()[block.successors[side]].follows_loop;
    };
    if (follows(1) || (!leaves_loop(block.successors[0]) && leaves_loop(block.successors[1]))) {
      const Id may_go_on = out_.emit(Op::OpLogicalNot, truth, {is_spinning()});
      return out_.emit(Op::OpLogicalAnd, truth, {condition, may_go_on});
    }
    if (!leaves_loop(block.successors[0])) return condition;
    return out_.emit(Op::OpLogicalOr, truth, {condition, is_spinning()});
  }

  void merge_into(Id record) {
    const bool is_vulkan_model = code_.has_capability(word_of(spv::Capability::VulkanMemoryModel));
    const Id scope =
        out_.constant(word_of(is_vulkan_model ? spv::Scope::QueueFamily : spv::Scope::Device));
    const auto merge = [&](Op op, std::uint32_t word, Id counter, std::uint32_t mask = ~0U) {
      Id value = out_.emit(Op::OpLoad, out_.uint_type(), {counter});
      if (mask != ~0U)
        value = out_.emit(Op::OpBitwiseAnd, out_.uint_type(), {value, out_.constant(mask)});
      out_.emit(op, out_.uint_type(), {out_.word_in(record, word), scope, out_.constant(0), value});
    };
    if (std::ranges::any_of(flow_.blocks(), &Block::heads_loop)) {
      out_.update(faults_, Op::OpBitwiseOr, out_.word_if(is_spinning(), word_of(Fault::Spins)));
      merge(Op::OpAtomicIAdd, kTrips, trips_);
      merge(Op::OpAtomicUMax, kMostTrips, trips_);
    }
    if (work_ != 0) {
      merge(Op::OpAtomicIAdd, kLowWork, work_, (1U << kLowWorkBits) - 1);
      out_.update(work_, Op::OpShiftRightLogical, out_.constant(kLowWorkBits));
      merge(Op::OpAtomicIAdd, kHighWork, work_);
    }
    merge(Op::OpAtomicOr, kFaults, faults_);
    for (const auto& [word, counter] : marks_) merge(Op::OpAtomicOr, kFirstBlocks + word, counter);
  }

  /// The driver then compiles only what decides a branch or an index, which is far quicker.
  void clear_colours() {
    if (flow_.stage().model() != spv::ExecutionModel::Fragment) return;
    const Instruction& entry = flow_.entry_point();
    for (const Id id : std::span(entry.operands).subspan(3 + entry.text(2).size() / 4)) {
      const bool is_colour = code_.storage(id) == spv::StorageClass::Output &&
                             code_.decoration(id, spv::Decoration::Location);
      const Id type = code_.pointee(id);
      if (is_colour && code_.shape(type).bits == 32)
        out_.effect(Op::OpStore, {id, out_.zero(type)});
    }
  }

  void call(Id function) { out_.emit(Op::OpFunctionCall, out_.type(Op::OpTypeVoid), {function}); }

  const Flow& flow_;
  const Code& code_;
  Editor out_;
  std::size_t first_block_;
  bool is_needed_ = false;
  /// Counters.
  Id faults_ = 0;
  Id trips_ = 0;
  Id work_ = 0;
  std::map<std::uint32_t, Id> marks_;
  /// The function that merges them into the record.
  Id flush_ = 0;
  /// The block that is being copied, and the condition for its branch once that is made.
  std::uint32_t block_ = 0;
  Id condition_ = 0;
};

}  // namespace

Probe::Probe(const Context& context, const std::deque<Flow>& flows, Plan& plan,
             std::uint32_t dials) {
  for (const Flow& flow : flows) blocks_ += flow.blocks().size();
  const auto words = static_cast<std::uint32_t>(kFirstBlocks + (blocks_ + 31) / 32);
  std::size_t first_block = 0;
  bool is_needed = false;
  VkShaderStageFlags stages = 0;
  for (const Flow& flow : flows) {
    Instrumenter instrumenter(flow, bounds_of(context, plan.layout), dials, first_block,
                              context.is_for_timing());
    first_block += flow.blocks().size();
    is_needed |= instrumenter.is_needed();
    Shader& shader = shaders_.emplace_back(flow.stage().shader());
    shader.spirv = instrumenter.finish(plan.free_binding(), words);
    stages |= shader.stage;
  }
  if (!is_needed) {
    shaders_.clear();
    return;
  }
  // It has no fields, so it starts as zeros and is not compared.
  record_ = plan.add_buffer({.stride = std::size_t{4} * words}, true);
  plan.bind(record_, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, stages);
}

Reach Probe::read(const Outputs& outputs) const {
  Reach reach{.blocks = std::vector<bool>(blocks_, true)};
  if (shaders_.empty()) return reach;
  Words words(outputs[record_].size() / 4);
  std::memcpy(words.data(), outputs[record_].data(), outputs[record_].size());
  for (std::size_t i = 0; i < blocks_; ++i) {
    reach.blocks[i] = (words[kFirstBlocks + i / 32] >> i % 32 & 1) != 0;
  }
  reach.faults = words[kFaults];
  reach.trips = words[kTrips];
  reach.most_trips = words[kMostTrips];
  reach.work = (std::uint64_t{words[kHighWork]} << kLowWorkBits) + words[kLowWork];
  return reach;
}

}  // namespace sinter::device
