// A stage's arithmetic as a GPU's compiler sees it: scalars, however they travel in vectors.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "preamble/twins.hpp"

namespace sinter::preamble {

/// How large a float may be, judging by the operations and constants that went into it.
enum class Size : uint8_t {
  /// The application's data is taken to be so, and plain arithmetic on it with small constants.
  Moderate,
  /// Perhaps infinite.
  Large,
  /// Finite, but so large or so small that a product of two could leave the range of floats.
  Extreme,
};

Size size_of(double constant);

/// A lane that is computed, rather than moved from another.
struct Origin {
  Source source;
  uint32_t uses = 0;
  /// How many of those multiply it by something moderate and uniform.
  uint32_t scalings = 0;
  /// How many add it to something that varies.
  uint32_t additions = 0;
  /// How many only say where to sample.
  uint32_t coordinates = 0;
  /// Whether it goes, at most scaled, into something that tells zero from nearly zero.
  bool zero_matters = false;

  bool is_coordinate() const { return uses != 0 && coordinates == uses; }
};

using OriginId = Id<Origin>;

class Origins {
 public:
  /// Constants are uniform, and so is whatever has a twin.
  Origins(const ir::Module& module, const Twins& twins);

  /// A scalar stands for itself in every lane. Takes newer values too, which have no uses.
  OriginId find(ir::Value value, uint32_t lane = 0);
  Origin operator[](OriginId id) const { return origins_[id.index()]; }

  bool is_uniform(OriginId id) const;
  Size size(OriginId id) const { return size((*this)[id].source.value); }
  /// Whether all the lanes of `value` are known to be equal.
  bool is_splat(ir::Value value);

 private:
  Size size(ir::Value value, bool is_inverted = false) const;
  Size size_of_result(const ir::Inst& inst) const;
  bool trace_moves(ir::Value value, const ir::Inst& inst);
  void count_uses(ir::Value value, const ir::Inst& inst);
  bool scales(const ir::Inst& inst, uint32_t operand, uint32_t lane);
  void count_coordinates(ir::Value value, const ir::Inst& inst);
  void mark_zeros(ir::Value value, const ir::Inst& inst);
  Origin& edit(ir::Value value, uint32_t lane) { return origins_[find(value, lane).index()]; }

  const ir::Module& module_;
  const Twins& twins_;
  IdMap<ir::Value, std::optional<Size>> sizes_;
  /// The first of each of these is not used.
  std::vector<Origin> origins_{1};
  std::vector<OriginId> lanes_{1};
  IdMap<ir::Value, uint32_t> first_lane_;
};

}  // namespace sinter::preamble
