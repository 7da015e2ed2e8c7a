#pragma once

#include <cstdint>
#include <iterator>

#include "support/id.hpp"
#include "support/small_vector.hpp"

namespace sinter {

/// A growing list for each key, all in one allocation.
template <class Key, class T>
class IdLists {
  /// `earlier` and `latest` are one more than an index into `nodes_`.
  struct Node {
    T item;
    uint32_t earlier;
  };
  using Nodes = SmallVector<Node>;
  struct Head {
    uint32_t latest = 0;
    uint32_t count = 0;
  };

 public:
  explicit IdLists(size_t keys = 0) : heads_(keys) {}

  /// The latest first. Adding items does not disturb it.
  class Range {
   public:
    Range(const Nodes& nodes, uint32_t at) : nodes_(&nodes), at_(at) {}
    Range begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }
    T operator*() const { return (*nodes_)[at_ - 1].item; }
    void operator++() { at_ = (*nodes_)[at_ - 1].earlier; }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_ == 0; }

   private:
    const Nodes* nodes_;
    uint32_t at_;
  };

  void add(Key key, T item) {
    Head& head = heads_[key];
    nodes_.push_back({item, head.latest});
    head.latest = static_cast<uint32_t>(nodes_.size());
    ++head.count;
  }
  void clear(Key key) { heads_[key] = {}; }

  Range to(Key key) const { return {nodes_, heads_.get(key).latest}; }
  uint32_t count(Key key) const { return heads_.get(key).count; }

 private:
  IdMap<Key, Head> heads_;
  Nodes nodes_;
};

}  // namespace sinter
