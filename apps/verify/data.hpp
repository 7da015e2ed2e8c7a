// Seeded values for a plan's resources.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/layout.hpp"
#include "verify/flavour.hpp"
#include "verify/plan.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

/// Each round tries every kind of value for the parameters once.
inline constexpr std::uint32_t kRunsPerRound = 8;

/// A number in each element of a resource, or else in the push constants.
struct Spot {
  std::optional<ResourceId> resource;
  const Field* field;
};
using Spots = std::vector<Spot>;

/// Gives one in `rarity` of some numbers a value.
struct Edit {
  std::shared_ptr<const Spots> spots;
  double value = 0;
  std::uint32_t rarity = 1;

  bool operator==(const Edit&) const = default;
};

/// Decides every value of one run.
struct Draw {
  std::uint32_t seed = 0;
  /// Runs differ in the kind of values as well as in the values.
  std::uint32_t run = 0;
  /// Each value but zero gives the same data with every inexact float moved by a few roundings.
  /// Values that are meant to be exact, such as switches and sizes, stay.
  std::uint32_t nudge = 0;
  Flavour flavour = Flavour::Ordinary;
  /// See `Seasoning`.
  double divisor = 0;
  /// Made last, in order.
  std::vector<Edit> edits;
  /// See `make_specialization`.
  std::uint32_t variant = 0;
  ChosenConstants constants;
  /// See `Dial::PassesNans`.
  bool passes_nans = false;

  bool operator==(const Draw&) const = default;
};

Inputs make_inputs(const Plan& plan, const Draw& draw);

/// Whether an edit may change the field: a run needs some as they are.
bool may_steer(const Field& field);
/// Whether an integer flavour would change anything.
bool has_integers(const Plan& plan);

}  // namespace sinter::device
