// What `sinter stats` has found, and the two ways of printing it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "stats/effect.hpp"
#include "stats/figures.hpp"
#include "stats/machine.hpp"
#include "stats/timing.hpp"

namespace sinter::cli {

/// A pipeline or a preamble on one side.
struct Measured {
  /// Those of its SPIR-V, then the sums over `code`.
  device::Figures figures;
  device::MachineCode code;
};

struct Report {
  struct Pipeline {
    std::string name;
    /// BEFORE, then AFTER if there is one.
    std::vector<Measured> sides;
    /// Empty unless it was timed.
    std::vector<device::Timing> timings;

    /// By its time, if it has one.
    device::Effect effect() const;
  };
  struct Preamble {
    std::string name;
    Measured measured;
  };
  struct Omission {
    std::string name;
    std::string reason;
  };

  /// Empty if no driver was asked.
  std::string device;
  std::vector<Pipeline> pipelines;
  /// For each side.
  std::vector<std::vector<Preamble>> preambles;
  std::vector<Omission> left_out;

  bool compares() const { return preambles.size() == 2; }
  bool is_timed() const { return !pipelines.empty() && !pipelines.front().timings.empty(); }
  /// Of the programs that were timed: the ratio of their runs, and of their creation.
  double time_geomean() const;
  double creation_geomean() const;
  /// Of every figure. With one side, before and after are the same.
  std::vector<device::Change> changes() const;
  device::Figures preamble_totals(std::size_t side) const;
  std::size_t count(device::Effect::Kind kind) const;
  /// The worst first.
  std::vector<const Pipeline*> hurt() const;
};

std::string to_table(const Report& report);
std::string to_json(const Report& report);

}  // namespace sinter::cli
