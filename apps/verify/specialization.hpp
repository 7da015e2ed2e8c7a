// Values for specialisation constants.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "device/layout.hpp"
#include "sinter/specialization.hpp"
#include "sinter/uniforms.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// Variant 0 is the defaults, and the others change every constant that sets no size.
inline constexpr std::uint32_t kSpecializations = 4;

/// Constants and uniforms that must not vary, because AFTER has them frozen.
struct Frozen {
  std::vector<Specialization> values;
  /// Whether the others keep their defaults.
  bool all = false;
  /// Those that a program lacks are passed over.
  std::vector<UniformValue> uniforms = {};
  /// Whether runs are to miss those values, most of them narrowly, rather than have them.
  bool misses_uniforms = false;
};

/// SpecIds with values. The last for a constant counts.
using ChosenConstants = std::vector<std::pair<std::uint32_t, double>>;

/// The SpecIds of the constants that may vary.
std::vector<std::uint32_t> free_constants(const Program& program, const Frozen& frozen);

/// The frozen values of the constants that the module has.
std::vector<Specialization> declared_by(const Binary& binary, const Frozen& frozen);

/// Empty if it would change nothing. `chosen` takes the place of the variant's values.
SpecializationData make_specialization(const Program& program, const Frozen& frozen,
                                       std::uint32_t variant, const ChosenConstants& chosen = {});

}  // namespace sinter::device
