// The ways in which an evaluation stage interpolates a per-vertex input `a` by TessCoord:
//
//     mix(a[i], a[j], s)                                  along a line
//     a[i] * x + a[j] * y + a[k] * z                      over a triangle, in any order
//     mix(mix(a[i], a[j], s), mix(a[k], a[l], s), t)      over a quad
//
// The weights add up to one, so affine arithmetic commutes with each of them.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "link/boundary.hpp"
#include "link/lanes.hpp"

namespace sinter::linker {

struct Weights {
  /// Of vertices: 2, 3 or 4.
  uint32_t count = 0;
  std::array<uint32_t, 4> vertices{};
  /// The lanes of TessCoord that are s and t.
  std::array<uint32_t, 2> axes{};

  bool operator==(const Weights&) const = default;
};

struct WeightedSum {
  Weights weights;
  /// One of its loads, which are all from one array.
  ir::Value load;
};

class WeightedSums {
 public:
  explicit WeightedSums(const Boundary& boundary);

  /// `lane` is of the consumer.
  std::optional<WeightedSum> match(Lane lane) const;
  /// Lane i of the result is the sum for `variables[i]`, or undefined if that is null.
  ir::Value build(ir::Builder& builder, const Weights& weights, ir::Value type,
                  std::span<const ir::Value> variables) const;

 private:
  /// For each lane of TessCoord, the load that it multiplies.
  using Terms = std::array<ir::Value, 3>;

  std::optional<WeightedSum> match_mix(Lane lane, bool may_nest) const;
  bool add_terms(Lane lane, Terms& terms, int depth) const;
  bool add_product(Lane first, Lane second, Terms& terms) const;
  /// The instruction behind `lane`, if it may be rearranged.
  ir::Op op_of(Lane lane) const;
  Lane operand_of(Lane lane, uint32_t index) const;
  std::optional<uint32_t> axis_of(Lane lane) const;
  std::optional<uint32_t> vertex_of(ir::Value load) const;
  ir::Value array_of(ir::Value load) const { return module_[module_[load].pointer()].pointer(); }

  ir::Module& module_;
  ir::Value coordinate_;
  bool is_triangle_;
};

}  // namespace sinter::linker
