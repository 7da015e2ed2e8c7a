#include "stats/creation.hpp"

#include <algorithm>
#include <ctime>
#include <iterator>
#include <random>

namespace sinter::device {
namespace {

/// The first version to run pays for what the driver then shares, so there are at least two rounds.
constexpr std::size_t kLeastRounds = 2;
constexpr std::size_t kMostRounds = 4;
constexpr double kEnoughSeconds = 0.25;

double cpu_time() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// A constant that the shaders lack has no effect, but it is in the key of a driver's cache.
SpecializationData salted(SpecializationData constants) {
  constexpr std::uint32_t kUnusedId = 0x7f5157e4;
  const std::uint32_t salt = std::random_device()();
  constants.entries.push_back({kUnusedId, count_of(constants.data), sizeof salt});
  std::ranges::copy(std::as_bytes(std::span(&salt, 1)), std::back_inserter(constants.data));
  return constants;
}

void create_once(Rig& rig, std::span<const Shader> shaders, const SpecializationData& constants,
                 Launch launch, Creation& creation) {
  const double start = cpu_time();
  launch.pipeline = rig.compile(shaders, constants);
  double seconds = cpu_time() - start;
  if (rig.can_run()) {
    const auto run = [&] {
      const double begun = cpu_time();
      rig.time({&launch, 1});
      return cpu_time() - begun;
    };
    const double first = run();
    seconds += std::max(0.0, first - run());
  }
  creation.seconds = creation.pipelines.empty() ? seconds : std::min(seconds, creation.seconds);
  creation.pipelines.push_back(launch.pipeline);
}

}  // namespace

std::vector<Creation> time_creation(Rig& rig, std::span<const std::vector<Shader>> versions,
                                    const SpecializationData& constants, const Launch& launch,
                                    const OnStep& report) {
  std::vector<Creation> creations(versions.size());
  const double end = cpu_time() + kEnoughSeconds;
  for (std::size_t round = 0; round < kLeastRounds || (round < kMostRounds && cpu_time() < end);
       ++round) {
    for (std::size_t turn = 0; turn < versions.size(); ++turn) {
      const std::size_t version = round % 2 == 0 ? turn : versions.size() - 1 - turn;
      report(version == 0 ? Side::Before : Side::After);
      create_once(rig, versions[version], salted(constants), launch, creations[version]);
    }
  }
  return creations;
}

}  // namespace sinter::device
