// Which blocks of BEFORE have run in conclusive runs.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "verify/flow.hpp"

namespace sinter::device {

class Coverage {
 public:
  /// Blocks are numbered through the stages in turn, as in `Reach::blocks`.
  struct Entry {
    const Flow* flow;
    const Block* block;
    /// The number of its stage's first block.
    std::size_t base;
    bool has_run = false;
  };

  explicit Coverage(const std::deque<Flow>& flows);

  const std::vector<Entry>& entries() const { return entries_; }
  /// Whether any of these blocks has yet to run.
  bool lacks(const std::vector<bool>& blocks) const;
  void add(const std::vector<bool>& blocks);

  /// The instructions of the blocks that are live or have run.
  std::uint64_t weight() const;
  /// The share of those that have run, rounded down.
  std::uint32_t percent() const;
  /// Where the longest stretch of live code that has not run starts, and its share.
  std::string describe_largest_gap() const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace sinter::device
