// Times two versions of many pipelines on a device.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "stats/jobs.hpp"
#include "stats/ratio.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// Of one compute shader, or of the graphics stages that run together.
struct Timing {
  enum class Unit : std::uint8_t { Workgroups, Pixels, Vertices };

  /// For BEFORE and for AFTER: the median time of a launch, and the CPU time to create it.
  std::array<double, 2> seconds{};
  std::array<double, 2> creation_seconds{};
  Ratio ratio;
  std::uint32_t pairs = 0;
  /// The size of a launch.
  std::uint32_t size = 0;
  Unit unit = Unit::Workgroups;
  /// See `Workload::percent_run`.
  std::uint32_t percent_run = 0;
};

std::string_view name_of(Timing::Unit unit);

struct Contest {
  std::span<const Binary> before;
  std::span<const Binary> after;
  /// AFTER's, if it has one. It runs once, and is not timed.
  const Binary* preamble = nullptr;
};

/// One for each program of the pipeline. Throws `Unsupported`.
std::vector<Timing> time_pipeline(const Context& context, const Contest& contest,
                                  const Target& target, const OnStep& report);

/// See `run_jobs`.
Result<PerPipeline<std::vector<Timing>>> time_pipelines(const Target& target,
                                                        std::span<const Contest> contests);

}  // namespace sinter::device
