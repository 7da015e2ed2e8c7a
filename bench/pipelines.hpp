// What the benchmarks of machine code share.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/shared.hpp"
#include "sinter/preamble.hpp"
#include "stats/machine.hpp"

namespace sinter::bench {

inline constexpr std::string_view kInstructions = "Instructions";
inline constexpr std::string_view kThroughput = "Inverse Throughput";
inline constexpr std::string_view kLatency = "Latency";
inline constexpr double kNoticeable = 1.03;

using Stages = std::vector<Words>;

std::vector<Module> read_all(const Stages& stages);
std::vector<device::Binary> binaries_of(const Stages& stages);
std::vector<device::Binary> binaries_of(std::span<Module> modules);

/// The first binding past those of set 0.
PreambleOptions place_preamble(std::span<const device::Binary> stages);

/// The figures of one pipeline after each tool.
struct Measured {
  std::string name;
  std::vector<device::Figures> whole;
  std::vector<device::Figures> fragment;

  double growth(std::size_t tool, std::string_view figure) const {
    return whole[0][figure] == 0 ? 1 : whole[tool][figure] / whole[0][figure];
  }
  bool is_hurt(std::size_t tool) const {
    return std::max(growth(tool, kThroughput), growth(tool, kLatency)) > kNoticeable;
  }
  bool gains_memory(std::size_t tool) const {
    const auto gains = [&](const char* figure) { return whole[tool][figure] > whole[0][figure]; };
    return gains("Scratch size") || gains("Spilled VGPRs");
  }
};

Measured sum_up(const std::string& name, std::span<const device::MachineCode> versions);

}  // namespace sinter::bench
