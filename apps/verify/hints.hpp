// What a branch depends on. This only suggests data to try, so it may miss or overreach.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "verify/data.hpp"
#include "verify/flow.hpp"

namespace sinter::device {

/// Each list starts with what is nearest to the branch.
struct Hint {
  std::vector<std::shared_ptr<const Spots>> sources;
  std::vector<double> constants;
  /// For each comparison with a constant that can be solved, the edit that makes its sides equal.
  std::vector<Edit> solutions;
  /// SpecIds.
  std::vector<std::uint32_t> specializations;
};

class Tracer {
 public:
  Tracer(const Flow& flow, const Plan& plan);

  /// Follows the block's condition back through arithmetic, variables and calls.
  Hint trace(const Block& block);

 private:
  /// The bytes at `offset + n * period`, for each n if there is a period, and `size` long.
  struct Span {
    Id variable = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t period = 0;

    auto operator<=>(const Span&) const = default;
  };

  Id root_of(Id pointer) const;
  Words inputs_of(const Instruction& instruction) const;
  std::optional<double> goal_for(const Instruction& user, Id input,
                                 std::optional<double> goal) const;
  Span span_of(Id pointer) const;
  std::shared_ptr<const Spots> spots_of(const Span& span);
  void add_vertex_spots(Id variable, Spots& spots) const;

  const Code& code_;
  const Plan& plan_;
  bool is_vertex_stage_;
  /// What is stored to each variable, passed to each parameter, and returned by each function.
  std::unordered_map<Id, Words> feeds_;
  std::map<Span, std::shared_ptr<const Spots>> spots_;
};

}  // namespace sinter::device
