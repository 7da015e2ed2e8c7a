#include "shapes.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "interpreter/code.hpp"

namespace sinter::random {
namespace {

enum class Construct { If, Switch, Loop };

struct Open {
  Construct construct;
  Id header;
  Id merge;
  Id continue_target = 0;
  bool continuing = false;
  /// The default first.
  std::vector<Id> cases = {};
};

class Scanner {
 public:
  explicit Scanner(const Words& spirv) : code_(spirv, kBufferWords) {
    spv::Op previous = spv::OpNop;
    for (const Instruction& instruction : decode(spirv)) {
      visit(instruction, previous);
      previous = instruction.op;
    }
  }

  const std::set<std::string>& shapes() const { return shapes_; }

 private:
  void note(bool present, const char* shape) {
    if (present) shapes_.insert(shape);
  }

  auto depth(Construct construct) const {
    return std::count_if(open_.begin(), open_.end(),
                         [&](const Open& each) { return each.construct == construct; });
  }

  bool continuing() const {
    return std::any_of(open_.begin(), open_.end(),
                       [](const Open& each) { return each.continuing; });
  }

  void visit(const Instruction& instruction, spv::Op previous) {
    const auto in = instruction.operands;
    if (instruction.type != 0 && !open_.empty()) made_in_.emplace(instruction.result, open_.back());
    switch (instruction.op) {
      case spv::OpLabel: return begin_block(instruction.result);
      case spv::OpSelectionMerge: return open_.push_back({Construct::If, block_, in[0]});
      case spv::OpLoopMerge:
        note(in[1] == block_, "single-block loop");
        note(predecessors_[block_] > 1, "loop header that is also a join");
        note(in[2] == spv::LoopControlUnrollMask, "unroll hint");
        note(depth(Construct::Loop) > 0, "nested loop");
        return open_.push_back({Construct::Loop, block_, in[0], in[1]});
      case spv::OpSwitch: return begin_switch(in);
      case spv::OpBranchConditional:
        note(previous != spv::OpSelectionMerge && previous != spv::OpLoopMerge &&
                 depth(Construct::Loop) == 0,
             "conditional exit without a merge");
        note(continuing() && in[1] == open_.back().header, "do-while");
        branch(in[1], true);
        return branch(in[2], true);
      case spv::OpBranch: return branch(in[0], false);
      case spv::OpReturn:
      case spv::OpReturnValue:
        note(depth(Construct::Loop) > 1, "return from nested loops");
        return note(depth(Construct::Switch) > 0, "return from a switch");
      case spv::OpUnreachable: return note(true, "unreachable merge");
      case spv::OpFunctionCall: return note(continuing(), "call in a continue construct");
      case spv::OpFunctionParameter:
        return note(code_.definition(instruction.type).op == spv::OpTypePointer,
                    "pointer parameter");
      case spv::OpVariable:
        return note(in[0] == spv::StorageClassFunction && in.size() > 1, "local initialiser");
      case spv::OpDecorate: return note(in[1] == spv::DecorationAliased, "aliased buffers");
      case spv::OpTypeInt: shapes_.insert(std::to_string(in[0]) + "-bit integer"); return;
      case spv::OpIAdd: use(in[0]); return use(in[1]);
      default: return;
    }
  }

  void begin_block(Id label) {
    block_ = label;
    if (!open_.empty() && open_.back().merge == label) {
      open_.pop_back();
    } else if (!open_.empty() && open_.back().continue_target == label) {
      open_.back().continuing = true;
    } else if (!open_.empty() && open_.back().construct == Construct::If) {
      note(predecessors_[label] > 1, "arms that join before their merge");
    }
  }

  void begin_switch(std::span<const Word> in) {
    const bool wide = code_.layout_of(in[0]).width == 64;
    note(wide, "64-bit selector");
    open_.back().construct = Construct::Switch;
    for (std::size_t i = 1; i < in.size(); i += wide ? 3 : 2) open_.back().cases.push_back(in[i]);
  }

  void branch(Id target, bool conditional) {
    if (code_.position(target) > code_.position(block_)) ++predecessors_[target];
    if (open_.empty() || open_.back().construct != Construct::Switch) return;
    const Open& inner = open_.back();
    if (target != inner.merge && std::count(inner.cases.begin(), inner.cases.end(), target) > 0) {
      note(true, conditional ? "conditional fall-through" : "fall-through");
      note(target == inner.cases[0], "fall-through into default");
    }
    for (const Open& outer : open_) {
      note(outer.construct == Construct::Loop && target == outer.merge, "loop break from a switch");
      note(target == outer.continue_target, "continue from a switch");
    }
  }

  /// The operands of sums are a large enough sample of all uses.
  void use(Id value) {
    const auto found = made_in_.find(value);
    if (found == made_in_.end()) return;
    const Open& home = found->second;
    const auto now = std::find_if(open_.begin(), open_.end(),
                                  [&](const Open& each) { return each.header == home.header; });
    if (now == open_.end()) {
      note(true, home.construct == Construct::Loop ? "value leaves a loop" : "value leaves an arm");
    } else {
      note(now->continuing && !home.continuing, "value goes from body to continue construct");
    }
  }

  Code code_;
  Id block_ = 0;
  std::vector<Open> open_;
  std::map<Id, int> predecessors_;
  /// The construct around each value.
  std::map<Id, Open> made_in_;
  std::set<std::string> shapes_;
};

}  // namespace

std::set<std::string> find_shapes(const Words& spirv) { return Scanner(spirv).shapes(); }

}  // namespace sinter::random
