#include "stats/timing.hpp"

#include <chrono>

#include "stats/creation.hpp"
#include "stats/machine.hpp"
#include "stats/workload.hpp"
#include "verify/interface.hpp"

namespace sinter::device {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Each side is as often first as second, and as often follows itself as the other.
constexpr std::array<std::size_t, 8> kTurns = {0, 1, 1, 0, 1, 0, 0, 1};
/// For caches to fill, and for a GPU to raise its clock.
constexpr auto kWarmUp = 100ms;
/// Sampling ends when the ratio's bounds are this close, or when time is up.
constexpr double kPrecise = 1.01;
constexpr auto kPatience = 2s;
constexpr std::size_t kEnoughPairs = 4 * kLeastPairs;
constexpr std::size_t kMostPairs = 1024;

using Samples = std::array<std::vector<double>, 2>;

/// Each batch takes the next of a side's pipelines, so that luck in where one lies is part of the
/// spread.
void run_batch(const Rig& rig, const Launch& launch, std::span<const Creation> sides,
               Samples& samples) {
  const std::size_t batch = 2 * samples[0].size() / kTurns.size();
  std::vector<Launch> launches;
  for (const std::size_t side : kTurns) {
    const std::vector<VkPipeline>& pipelines = sides[side].pipelines;
    launches.emplace_back(launch).pipeline = pipelines[batch % pipelines.size()];
  }
  const std::vector<double> seconds = rig.time(launches);
  for (std::size_t i = 0; i < kTurns.size(); ++i) samples[kTurns[i]].push_back(seconds[i]);
}

bool is_enough(const Samples& samples, bool is_late) {
  const std::size_t pairs = samples[0].size();
  if (pairs < (is_late ? kLeastPairs : kEnoughPairs)) return false;
  const Ratio ratio = ratio_of(samples[0], samples[1]);
  return is_late || pairs >= kMostPairs || ratio.high < kPrecise * ratio.low;
}

Samples take_samples(const Rig& rig, const Launch& launch, std::span<const Creation> sides) {
  Samples samples;
  for (const auto end = Clock::now() + kWarmUp; Clock::now() < end;) {
    run_batch(rig, launch, sides, samples);
  }
  samples = {};
  for (const auto end = Clock::now() + kPatience; !is_enough(samples, Clock::now() > end);) {
    run_batch(rig, launch, sides, samples);
  }
  return samples;
}

void describe_launch(const Plan& plan, const Program& program, Timing& timing) {
  if (const auto& workgroups = plan.launch.workgroups) {
    timing.size = (*workgroups)[0] * (*workgroups)[1] * (*workgroups)[2];
  } else if (program.back().model() == Model::Fragment) {
    timing.size = plan.target.texels();
    timing.unit = Timing::Unit::Pixels;
  } else {
    timing.size = plan.launch.vertices * plan.launch.instances;
    timing.unit = Timing::Unit::Vertices;
  }
}

Timing time_program(const Context& context, const Program& before, const Program& after,
                    const VerifyOptions& options, const OnStep& report) {
  if (const auto change = find_interface_change(before, after)) throw Unsupported(*change);
  const Workload workload(context, before, after, options);
  const Plan& plan = workload.plan();
  Rig rig(context, with_half_colours(plan.layout));
  std::vector<Launch> preparations = compile_preparations(rig, plan);
  if (plan.preamble_block) {
    const Shader preamble{VK_SHADER_STAGE_COMPUTE_BIT, options.preamble->spirv};
    preparations.push_back({rig.compile({&preamble, 1}), {{1, 1, 1}}});
  }
  rig.load(make_inputs(plan, workload.draw()), preparations);

  const std::array versions = {plan.complete(shaders_of(before)), plan.complete(shaders_of(after))};
  const std::vector<Creation> sides = time_creation(
      rig, versions, make_specialization(before, options.frozen, 0), plan.launch, report);
  const Samples samples = take_samples(rig, plan.launch, sides);
  Timing timing{.seconds = {median_of(samples[0]), median_of(samples[1])},
                .creation_seconds = {sides[0].seconds, sides[1].seconds},
                .ratio = ratio_of(samples[0], samples[1]),
                .pairs = count_of(samples[0]),
                .percent_run = workload.percent_run()};
  describe_launch(plan, before, timing);
  return timing;
}

}  // namespace

std::string_view name_of(Timing::Unit unit) {
  if (unit == Timing::Unit::Workgroups) return "workgroups";
  return unit == Timing::Unit::Pixels ? "pixels" : "vertices";
}

std::vector<Timing> time_pipeline(const Context& context, const Contest& contest,
                                  const Target& target, const OnStep& report) {
  const VerifyOptions options{
      .frozen = target.constants, .preamble = contest.preamble, .on_step = report};
  const auto sides = or_unsupported(
      prepare_sides(contest.before, contest.after, options.frozen, options.preamble));
  const auto programs = find_programs(sides);
  std::vector<Timing> timings;
  for (std::size_t i = 0; i < programs.front().size(); ++i) {
    timings.push_back(
        time_program(context, programs.front()[i], programs.back()[i], options, report));
  }
  return timings;
}

Result<PerPipeline<std::vector<Timing>>> time_pipelines(const Target& target,
                                                        std::span<const Contest> contests) {
  const auto job = [&](const Context& context, std::size_t i, const Reporter& report) {
    return to_record(time_pipeline(context, contests[i], target, report));
  };
  return run_jobs<std::vector<Timing>>(target, Purpose::Timing, contests.size(), job,
                                       from_record<Timing>);
}

}  // namespace sinter::device
