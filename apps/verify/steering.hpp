// Searches for data that reaches the code which has not run. It keeps each draw that got somewhere
// new, and builds on it: a guess changes only what the branch in the way depends on.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "verify/coverage.hpp"
#include "verify/hints.hpp"
#include "verify/probe.hpp"
#include "verify/random.hpp"

namespace sinter::device {

class Steering {
 public:
  /// `free_constants` are the SpecIds that may be given other values.
  Steering(const Plan& plan, const Coverage& coverage, std::vector<std::uint32_t> free_constants,
           std::uint32_t seed);

  /// Must be told of each draw that was probed, once the coverage has been.
  void learn(const Draw& draw, const Reach& reach);
  /// Nothing once all has run, or no guess is left.
  std::optional<Draw> propose();

 private:
  /// A branch that has been reached, with a way out that leads to code which has not run.
  struct Obstacle {
    Hint hint;
    std::uint32_t tries = 0;
  };

  std::uint64_t weight_behind(std::size_t branch) const;
  Obstacle& obstacle_at(std::size_t branch);
  std::optional<std::size_t> choose_branch();
  bool may_specialize(const Hint& hint, std::uint64_t gain) const;
  void solve(Draw& draw, const Hint& hint);
  void change(Draw& draw, const Hint& hint);
  double guess(const Hint& hint, bool is_integer);

  const Plan& plan_;
  const Coverage& coverage_;
  std::vector<std::uint32_t> free_constants_;
  Random random_;
  std::map<const Flow*, Tracer> tracers_;
  std::map<std::size_t, Obstacle> obstacles_;
  /// The parameters of every buffer, for guesses that no hint would lead to.
  Hint everything_;
  /// By block: the draws to build on, the best last; and how good that one is.
  std::vector<std::vector<std::shared_ptr<const Draw>>> reached_by_;
  std::vector<std::uint32_t> rank_;
  /// `weight_behind` each branch. Empty when it must be worked out again.
  std::map<std::size_t, std::uint64_t> gains_;
  std::uint32_t specializations_ = 0;
};

}  // namespace sinter::device
