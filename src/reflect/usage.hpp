// Which global variables the code refers to, and how.
#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "ir/module.hpp"

namespace sinter::reflecting {

/// What an entry point, with all that it calls, refers to.
class Reach {
 public:
  static constexpr uint32_t kEveryMember = UINT32_MAX;
  /// A variable, and a member of the block that it holds.
  using Part = std::pair<ir::Value, uint32_t>;

  void add(Part part) { parts_.insert(part); }
  bool has(ir::Value variable) const {
    const auto next = parts_.lower_bound({variable, 0});
    return next != parts_.end() && next->first == variable;
  }
  bool has_member(ir::Value variable, uint32_t member) const {
    return parts_.contains({variable, member}) || parts_.contains({variable, kEveryMember});
  }
  const std::set<Part>& parts() const { return parts_; }

  bool demotes = false;
  bool terminates = false;

 private:
  std::set<Part> parts_;
};

class Usage {
 public:
  explicit Usage(const ir::Module& module);

  Reach reach(ir::Value function) const;
  bool compares_depth(ir::Value variable) const { return compares_depth_.contains(variable); }

 private:
  struct Summary {
    Reach reach;
    std::vector<ir::Value> callees;
  };

  void note(Summary& summary, const ir::Inst& inst);
  void note_arguments(std::span<const ir::Value> params, std::span<const ir::Value> arguments);
  void trace_comparisons();

  const ir::Module& module_;
  std::vector<Summary> summaries_;
  IdMap<ir::Value, uint32_t> summary_index_;
  /// The images, samplers and pointers that each parameter is given.
  IdMap<ir::Value, std::vector<ir::Value>> arguments_;
  std::vector<ir::Value> compared_;
  IdSet<ir::Value> compares_depth_;
};

}  // namespace sinter::reflecting
