// The errors that are allowed, and those that were seen. docs/testing-state.md lists both.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>

#include "tests/blend/model/output.hpp"

namespace sinter::test::blend {

enum class Comparison {
  /// With the model: the lowered shader on the format itself, or through an integer view.
  Native,
  View,
  /// With the model, which this checks.
  FixedFunction,
  LoweredWithFixedFunction,
};

/// In the units of `error_of`.
double bound_for(Comparison comparison, Operation operation, const Format& format);

/// For reading a vertex attribute, in last places of the 32-bit float that it becomes.
double vertex_bound_for(const Format& format);

/// Formats that share their bounds have the same family.
std::string family_of(const Format& format);

struct Tally {
  /// The largest error, by row of the report and by `Comparison`, or -1.
  std::map<std::string, std::array<double, 4>> errors;
  std::map<std::string, std::size_t> counts;

  double& largest(Comparison comparison, const std::string& row);
  double& largest(Comparison comparison, Operation operation, const Format& format);
};

}  // namespace sinter::test::blend
