// What the productions for local copies share.
#pragma once

#include <functional>

#include "generator.hpp"

namespace sinter::random {

/// Memory of `kOwnWords` words to copy from.
struct Generator::Source {
  /// Gives a pointer to the word at a position.
  std::function<Value(Value)> word;
  /// Changes some of it. Empty if it is read-only.
  std::function<void(Node, const Context&)> change = {};
};

/// What may forbid reading the source in place of a copy. All but the last are places, for a stray
/// store or a change of the source.
enum class Generator::Hazard {
  OutsideLoop,
  BeforeTest,
  BeforeStore,
  AfterStore,
  InContinuing,
  EarlyExit,
};

struct Generator::Copy {
  /// Only its first `kOwnWords` elements are used.
  Value array;
  /// A variable with a bit for each element that holds a value, so that any stores at all leave the
  /// program well defined. Null if the array is filled before it is read.
  Value written = {};
  /// The counter of a loop around the copying and the reading, or null.
  Value trip = {};
  Source source = {};
  /// The others are rare, since a hazard that Sinter sees would hide one that it overlooks.
  Hazard main_hazard = {};

  bool meets(Node& node, Hazard hazard) const {
    return node.option(hazard == main_hazard ? 70 : 3);
  }
};

/// `for (i = first; head(i), i < bound && i <= second_bound; continuing(i), ++i) body(i)`
struct Generator::CountedLoop {
  Word first = 0;
  Value bound;
  /// May be null, as may `head` and `continuing`.
  Value second_bound = {};
  std::function<void(Value, const Context&)> head = {};
  /// The context has the loop's exits.
  std::function<void(Value, const Context&)> body = {};
  std::function<void(Value, const Context&)> continuing = {};
};

}  // namespace sinter::random
