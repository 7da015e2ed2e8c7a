#include "verify/coverage.hpp"

#include "verify/text.hpp"

namespace sinter::device {

Coverage::Coverage(const std::deque<Flow>& flows) {
  for (const Flow& flow : flows) {
    const std::size_t base = entries_.size();
    for (const Block& block : flow.blocks()) entries_.push_back({&flow, &block, base});
  }
}

bool Coverage::lacks(const std::vector<bool>& blocks) const {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (blocks[i] && !entries_[i].has_run) return true;
  }
  return false;
}

void Coverage::add(const std::vector<bool>& blocks) {
  for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i].has_run |= blocks[i];
}

std::uint64_t Coverage::weight() const {
  std::uint64_t total = 0;
  for (const Entry& entry : entries_) {
    if (entry.has_run || entry.block->is_live) total += entry.block->weight;
  }
  return total;
}

std::uint32_t Coverage::percent() const {
  std::uint64_t ran = 0;
  for (const Entry& entry : entries_) ran += entry.has_run ? entry.block->weight : 0;
  return static_cast<std::uint32_t>(100 * ran / weight());
}

std::string Coverage::describe_largest_gap() const {
  struct Gap {
    const Entry* first = nullptr;
    std::uint64_t weight = 0;
  };
  Gap largest;
  Gap gap;
  for (const Entry& entry : entries_) {
    const bool goes_on = gap.first != nullptr && gap.first->flow == entry.flow &&
                         gap.first->block->function == entry.block->function;
    if (entry.has_run || !goes_on) gap = {};
    if (entry.has_run || !entry.block->is_live) continue;
    if (gap.first == nullptr) gap.first = &entry;
    gap.weight += entry.block->weight;
    if (gap.weight > largest.weight) largest = gap;
  }
  if (largest.first == nullptr) return {};
  const Flow& flow = *largest.first->flow;
  return concat(100 * largest.weight / weight(), "% in the ", flow.stage().kind(), " stage, ",
                flow.describe(*largest.first->block));
}

}  // namespace sinter::device
