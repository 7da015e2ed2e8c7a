// Whether a change helped or hurt a pipeline as a whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "stats/figures.hpp"
#include "stats/timing.hpp"

namespace sinter::device {

struct Effect {
  enum class Kind : std::uint8_t { Helped, Unchanged, Hurt };

  Kind kind = Kind::Unchanged;
  /// The figure that decided, with its place in the order of importance.
  std::string figure;
  std::size_t rank = 0;
  double before = 0;
  double after = 0;

  /// For two that hurt: by a more important figure, or else by more in proportion.
  bool is_worse_than(const Effect& other) const;
};

/// The most important figure that changed decides. Those of the SPIR-V count only if a driver gave
/// none that is known.
Effect effect_of(const Figures& before, const Figures& after);
/// Of the programs of one pipeline. It is hurt if any is slower.
Effect effect_of(std::span<const Timing> timings);

std::string_view name_of(Effect::Kind kind);

}  // namespace sinter::device
