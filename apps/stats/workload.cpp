// A shader that returns at once would take the same time whatever was done to it. So the data is
// that on which the probe counts the most instructions, up to what is enough for the device.
#include "stats/workload.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "verify/coverage.hpp"

namespace sinter::device {
namespace {

constexpr std::uint32_t kOrdinaryDraws = 16;
/// For each invocation. The second is tried only if no data keeps within the first.
constexpr std::array<std::uint32_t, 2> kTripLimits = {1 << 11, kMostLoopTrips};
/// A raised integer may lengthen an invocation's loops to this.
constexpr std::uint32_t kRaisedTrips = 256;
/// A number of elements beyond any launch, the side of an image, and the bound of a loop.
constexpr std::array<double, 3> kRaisedValues = {1 << 22, 1 << 10, 1 << 5};
constexpr std::size_t kMostRaised = 64;
constexpr double kLeastGain = 1.02;

/// A launch grows until it is about a millisecond's work.
struct Capacity {
  std::uint64_t instructions;
  std::uint64_t pixels;
  std::uint64_t invocations;
};
constexpr Capacity kOfCpu = {1 << 23, 1 << 16, 1 << 16};
constexpr Capacity kOfGpu = {std::uint64_t{1} << 32, 1 << 21, 1 << 19};

const Capacity& capacity_of(const Context& context) {
  return context.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? kOfCpu : kOfGpu;
}

std::vector<Spot> find_integer_parameters(const Plan& plan) {
  std::vector<Spot> spots;
  const auto add = [&](std::optional<ResourceId> resource, const Contents& contents) {
    for (const Field& field : contents.fields) {
      const bool is_wanted = contents.role == Role::Buffer && field.is_integer() &&
                             field.bits >= 32 && field.meaning != Meaning::Bulk && may_steer(field);
      if (is_wanted && spots.size() < kMostRaised) spots.push_back({resource, &field});
    }
  };
  if (!plan.push_constants.empty()) add(std::nullopt, plan.push_constants.back());
  for (ResourceId id = 0; id < plan.contents.size(); ++id) add(id, plan.contents[id]);
  return spots;
}

std::uint32_t choose_doublings(const Context& context, const Case& small, std::uint64_t work) {
  const Capacity& capacity = capacity_of(context);
  std::uint64_t most = capacity.pixels / kTargetShape.texels();
  if (const auto& workgroups = small.plan.launch.workgroups) {
    if (!tells_workgroups_apart(small.before.front())) return 0;
    most = capacity.invocations;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      most /=
          std::uint64_t{small.before.front().entry().workgroup_size[axis]} * (*workgroups)[axis];
    }
    most = std::min<std::uint64_t>(
        most, context.properties().limits.maxComputeWorkGroupCount[0] / (*workgroups)[0]);
  }
  most = std::min(most, capacity.instructions / std::max<std::uint64_t>(work, 1));
  std::uint32_t doublings = 0;
  while (most >> doublings > 1) ++doublings;
  return doublings;
}

}  // namespace

Workload::Workload(const Context& context, const Program& before, const Program& after,
                   const VerifyOptions& options)
    : small_(context, before, after, options, nullptr),
      enough_(static_cast<double>(capacity_of(context).instructions)) {
  {
    Runner runner(context, small_);
    choose_data(runner);
    raise_integers(runner);
  }
  enlarge(context);
}

// After an undefined operation, the sides might not do the same work.
bool Workload::is_better(const Reach& reach) const {
  if (!reach.is_safe()) return false;
  if (reach_.blocks.empty()) return true;
  if (reach.has(Fault::IsUndefined) != reach_.has(Fault::IsUndefined))
    return reach_.has(Fault::IsUndefined);
  const auto fit = [&](const Reach& one) {
    const double share = static_cast<double>(one.work) / enough_;
    return std::min(share, 1 / share);
  };
  return fit(reach) > kLeastGain * fit(reach_);
}

void Workload::choose_data(Runner& runner) {
  std::uint32_t faults = 0;
  for (const std::uint32_t trips : kTripLimits) {
    for (std::uint32_t run = 0; run < kOrdinaryDraws + kRunsPerRound; ++run) {
      const Draw draw{.seed = small_.options.seed,
                      .run = run,
                      .flavour = run < kOrdinaryDraws ? Flavour::Ordinary : Flavour::Positive};
      Reach reach = runner.probe(draw, trips);
      faults = reach.faults;
      if (!is_better(reach)) continue;
      draw_ = draw;
      reach_ = std::move(reach);
    }
    if (!reach_.blocks.empty()) return;
  }
  throw Unsupported((faults & word_of(Fault::Spins)) != 0
                        ? "BEFORE loops for too long on the data"
                        : "BEFORE indexes past the end of an array on the data");
}

// Verify's integers are small, and most invocations of a kernel would return at `if (id >= n)`.
void Workload::raise_integers(Runner& runner) {
  const std::uint32_t trips = std::max(kRaisedTrips, reach_.most_trips);
  for (const Spot& spot : find_integer_parameters(small_.plan)) {
    for (const double value : kRaisedValues) {
      Draw draw = draw_;
      draw.edits.push_back({std::make_shared<Spots>(1, spot), value});
      Reach reach = runner.probe(draw, trips);
      if (reach.work <= reach_.work || !is_better(reach)) continue;
      draw_ = std::move(draw);
      reach_ = std::move(reach);
      break;
    }
  }
}

// More invocations may index further, or need buffers that are too large. A smaller launch is then
// tried, down to the one that is known to be safe.
void Workload::enlarge(const Context& context) {
  const std::uint32_t trips = std::clamp(2 * reach_.most_trips, kRaisedTrips, kMostLoopTrips);
  for (std::uint32_t doublings = choose_doublings(context, small_, reach_.work); doublings > 0;
       doublings -= std::min(doublings, 2U)) {
    auto reach = catch_unsupported([&] {
      large_.emplace(context, small_.before, small_.after, small_.options, nullptr, doublings);
      return Runner(context, *large_).probe(draw_, trips);
    });
    if (reach && reach->is_safe()) {
      reach_ = *std::move(reach);
      return;
    }
  }
  large_.reset();
}

std::uint32_t Workload::percent_run() const {
  Coverage coverage(small_.flows);
  coverage.add(reach_.blocks);
  return coverage.percent();
}

}  // namespace sinter::device
