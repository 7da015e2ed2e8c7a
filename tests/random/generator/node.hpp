// A program is a tree of functions, statements and expressions. Each node draws its choices from
// its own key and nothing else, so cutting one subtree leaves the rest of the program as it was.
// That is what lets the shrinker work without knowing any rule of SPIR-V.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <set>
#include <vector>

#include "program.hpp"

namespace sinter::random {

/// The SplitMix64 finaliser over two words. The standard distributions differ between platforms.
constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t z = a + (b + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

class Node {
 public:
  Node(Key key, const std::set<Key>& cuts, std::vector<Key>& cut_points)
      : key_(key), cuts_(&cuts), cut_points_(&cut_points) {}

  Key key() const { return key_; }
  Node child() { return {next(children_), *cuts_, *cut_points_}; }

  /// A node for choices about this one, when this one itself is handed on.
  Node aside(Word which) const { return {mix(~key_, which), *cuts_, *cut_points_}; }

  /// Offers the shrinker a simplification, and says whether it has been taken.
  bool cut() {
    const Key point = next(offers_);
    if (cuts_->contains(point)) return true;
    cut_points_->push_back(point);
    return false;
  }

  std::uint64_t bits() { return next(draws_); }
  Word below(std::size_t bound) { return static_cast<Word>(bits() % bound); }
  Word between(Word low, Word high) { return low + below(high - low + 1); }
  bool chance(Word percent) { return below(100) < percent; }
  /// A chance that the shrinker can turn down.
  bool option(Word percent) {
    const bool drawn = chance(percent);
    const std::uint64_t offer = offers_;
    const bool taken = drawn && !cut();
    offers_ = offer + 1;
    return taken;
  }

  template <class Range>
  auto pick(const Range& range) {
    return *(std::begin(range) + below(std::size(range)));
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return *(list.begin() + below(list.size()));
  }

  /// Picks among things that cuts may remove, by rendezvous hashing on their keys: the pick
  /// changes only if the winner itself goes. Null if nothing fits.
  template <class T, class Predicate>
  const T* elect(const std::vector<T>& candidates, Predicate fits) {
    const std::uint64_t ballot = bits();
    const T* winner = nullptr;
    for (const T& candidate : candidates) {
      if (!fits(candidate)) continue;
      if (!winner || mix(ballot, candidate.key) > mix(ballot, winner->key)) winner = &candidate;
    }
    return winner;
  }

 private:
  std::uint64_t next(std::uint64_t& counter) const { return mix(key_, counter++); }

  Key key_;
  // Three streams, so that a draw more or less does not rename the children.
  std::uint64_t draws_ = 0;
  std::uint64_t children_ = std::uint64_t{1} << 32;
  std::uint64_t offers_ = std::uint64_t{2} << 32;
  const std::set<Key>* cuts_;
  std::vector<Key>* cut_points_;
};

}  // namespace sinter::random
