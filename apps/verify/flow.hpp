// The blocks of one stage, which are what coverage counts.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "verify/code.hpp"
#include "verify/program.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

struct Block {
  Id label = 0;
  Id function = 0;
  /// In the source, or zero if that is not known.
  std::uint32_t line = 0;
  /// Its instructions, less variables and debug instructions.
  std::uint32_t weight = 0;
  const Instruction* terminator = nullptr;
  /// These two hold indices of blocks. A callee is given by its first.
  std::vector<std::uint32_t> successors;
  std::vector<std::uint32_t> callees;
  bool heads_loop = false;
  bool is_in_loop = false;
  bool follows_loop = false;
  /// Whether some data could make it run.
  bool is_live = false;

  bool branches() const { return successors.size() > 1; }
};

class Flow {
 public:
  Flow(const Stage& stage, const Frozen& frozen);

  const Stage& stage() const { return stage_; }
  const Code& code() const { return code_; }
  const Instruction& entry_point() const { return *entry_point_; }
  /// Of every function, in the module's order.
  const std::vector<Block>& blocks() const { return blocks_; }
  /// Of a label, or of the first block of a function.
  std::uint32_t index_of(Id id) const { return indices_.at(id); }
  /// Such as "function shade, line 12".
  std::string describe(const Block& block) const;

 private:
  void read_blocks();
  void mark_reachable();
  void unmark_constant_branches(const Frozen& frozen);

  const Stage& stage_;
  Code code_;
  const Instruction* entry_point_ = nullptr;
  std::vector<Block> blocks_;
  std::unordered_map<Id, std::uint32_t> indices_;
};

}  // namespace sinter::device
