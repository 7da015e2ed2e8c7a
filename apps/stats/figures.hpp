// Named measures of a pipeline, and how they change over many pipelines.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/program.hpp"

namespace sinter::device {

/// In the order in which they were first added.
class Figures {
 public:
  struct Figure {
    std::string name;
    double value = 0;
  };

  void add(std::string_view name, double value);
  Figures& operator+=(const Figures& other);
  /// Zero for one that is absent.
  double operator[](std::string_view name) const;

  auto begin() const { return figures_.begin(); }
  auto end() const { return figures_.end(); }

 private:
  std::vector<Figure> figures_;
};

inline constexpr std::string_view kSpirvInstructions = "SPIR-V instructions";
/// As RADV names it. It is the one figure that is better higher; Vulkan does not say which are.
inline constexpr std::string_view kOccupancy = "Subgroups per SIMD";

/// Bytes, instructions, and the Locations that the entry points list, whether used or not.
Result<Figures> spirv_figures(const Binary& binary);

/// One figure, before and after, over a number of pipelines.
class Change {
 public:
  explicit Change(std::string figure);

  void add(const Figures& before_figures, const Figures& after_figures);
  /// Of after over before, among the pipelines in which neither is zero.
  double geometric_mean() const;

  std::string name;
  double before = 0;
  double after = 0;
  std::size_t helped = 0;
  std::size_t hurt = 0;

 private:
  double log_sum_ = 0;
  std::size_t ratios_ = 0;
};

}  // namespace sinter::device
