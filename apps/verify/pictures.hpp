// The results of a run, for people to look at.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "verify/compare.hpp"

namespace sinter::device {

/// Three images of 8-bit RGB pixels. Layers lie below each other; a buffer's numbers are grey.
struct Picture {
  /// Safe as part of a file name.
  std::string name;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> before;
  std::vector<std::uint8_t> after;
  /// Red past the fixed tolerance, blue for a change within it, and otherwise black.
  std::vector<std::uint8_t> difference;
};

/// One for each resource that was compared.
std::vector<Picture> make_pictures(const Plan& plan, const RunResult& run, Precision precision);

}  // namespace sinter::device
