// A tree that grows at its leaves, and finds ancestors in logarithmic time. Each node has a long
// link as well as its parent, whose lengths are those of skew binary numbers.
#pragma once

#include <cstdint>
#include <utility>

#include "support/id.hpp"

namespace sinter::spirv {

/// The null key is the root.
template <class Key>
class Ancestry {
 public:
  explicit Ancestry(size_t size) : links_(size) {}

  void add(Key key, Key parent) {
    const Links above = links_.get(parent);
    const Links far = links_.get(above.far);
    const bool doubles = above.depth - far.depth == far.depth - depth(far.far);
    links_[key] = {parent, doubles ? far.far : parent, above.depth + 1};
  }

  Key parent(Key key) const { return links_.get(key).parent; }

  /// The deepest node above both, where each is above itself. A null `a` is passed over.
  Key common(Key a, Key b) const {
    if (!a) return b;
    if (depth(a) < depth(b)) std::swap(a, b);
    a = at_depth(a, depth(b));
    while (a != b) {
      const Links left = links_.get(a);
      const Links right = links_.get(b);
      a = left.far == right.far ? left.parent : left.far;
      b = left.far == right.far ? right.parent : right.far;
    }
    return a;
  }

  bool is_above(Key upper, Key lower) const { return at_depth(lower, depth(upper)) == upper; }
  /// The child of `upper` that is above `lower`.
  Key child_toward(Key upper, Key lower) const { return at_depth(lower, depth(upper) + 1); }

 private:
  struct Links {
    Key parent;
    Key far;
    uint32_t depth = 0;
  };

  uint32_t depth(Key key) const { return links_.get(key).depth; }

  Key at_depth(Key key, uint32_t wanted) const {
    while (depth(key) > wanted) {
      const Links links = links_.get(key);
      key = depth(links.far) >= wanted ? links.far : links.parent;
    }
    return key;
  }

  IdMap<Key, Links> links_;
};

}  // namespace sinter::spirv
