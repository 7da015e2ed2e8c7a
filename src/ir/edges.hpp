// The jumps to each label, as a pass meets them on its walk.
#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

#include "ir/module.hpp"

namespace sinter::ir {

class Edges {
  struct Edge {
    Value jump;
    /// One more than an index into `edges_`.
    uint32_t earlier;
  };
  struct Label {
    uint32_t latest = 0;
    uint32_t count = 0;
  };

 public:
  explicit Edges(const Module& module) : module_(module), labels_(module.region_count()) {}

  /// The latest first. Adding edges does not disturb it.
  class Range {
   public:
    Range(const std::vector<Edge>& edges, uint32_t at) : edges_(&edges), at_(at) {}
    Range begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }
    Value operator*() const { return (*edges_)[at_ - 1].jump; }
    void operator++() { at_ = (*edges_)[at_ - 1].earlier; }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_ == 0; }

   private:
    const std::vector<Edge>* edges_;
    uint32_t at_;
  };

  void add(Value jump) {
    Label& label = labels_[module_[jump].target()];
    Edge& edge = edges_.emplace_back();
    edge.jump = jump;
    edge.earlier = label.latest;
    label.latest = static_cast<uint32_t>(edges_.size());
    ++label.count;
  }
  void clear(RegionId label) { labels_[label] = {}; }
  void forget_removed(RegionId label) {
    const Range before = to(label);
    clear(label);
    for (const Value jump : before) {
      if (module_[jump].parent) add(jump);
    }
  }

  Range to(RegionId label) const { return {edges_, labels_.get(label).latest}; }
  uint32_t count(RegionId label) const { return labels_.get(label).count; }
  /// Null unless there is exactly one.
  Value sole(RegionId label) const { return count(label) == 1 ? *to(label) : Value(); }

  /// Drops the parameters of `label` for which `keep(param)` is false, and their arguments.
  template <class Keep>
  void filter_params(Module& module, RegionId label, Keep keep) const {
    const Values params = module[label].params;
    for (const Value jump : to(label)) {
      module.filter_operands(jump, [&](uint32_t i) { return keep(params[i]); });
    }
    module.filter_params(label, keep);
  }

 private:
  const Module& module_;
  IdMap<RegionId, Label> labels_;
  std::vector<Edge> edges_;
};

}  // namespace sinter::ir
