// `sinter stats --time`. No test depends on how long anything takes.
#include "stats/timing.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "device/rig.hpp"
#include "device/stopwatch.hpp"
#include "stats/effect.hpp"
#include "stats/workload.hpp"
#include "tests/cli/fixture.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

using device::Speed;

constexpr std::string_view kGuarded = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float v[]; };
layout(push_constant) uniform Push { uint n; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  v[i] = sin(v[i]) * cos(v[i]) + sqrt(v[i]);
})";

constexpr std::string_view kAddressed = R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Data { float v[]; };
layout(push_constant) uniform Push { Data from; Data to; };
void main() { to.v[gl_GlobalInvocationID.x] = sin(from.v[gl_GlobalInvocationID.x]); })";

constexpr std::string_view kTimedVertex = R"(#version 450
layout(location = 0) in vec4 place;
layout(location = 0) out vec2 uv;
void main() { gl_Position = place; uv = place.xy; })";

constexpr std::string_view kTimedFragment = R"(#version 450
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform Light { vec4 tint; float gamma; };
layout(binding = 2, input_attachment_index = 0) uniform subpassInput under;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(map, uv) * normalize(pow(tint, vec4(gamma))) + subpassLoad(under); })";

device::Ratio ratio_against_ones(const std::vector<double>& after) {
  return device::ratio_of(std::vector<double>(after.size(), 1), after);
}

// The ranks are those of any table of the sign test at 99%.
TEST(Ratio, HasTheBoundsOfTheSignTest) {
  for (const auto& [count, low] : {std::pair(8, 1), {12, 2}, {20, 4}, {100, 37}, {1000, 459}}) {
    std::vector<double> after(count);
    std::iota(after.rbegin(), after.rend(), 1);
    const device::Ratio ratio = ratio_against_ones(after);
    EXPECT_EQ(ratio.median, (count + 1) / 2.0);
    EXPECT_EQ(ratio.low, low);
    EXPECT_EQ(ratio.high, count + 1 - low);
  }
}

TEST(Ratio, ClaimsOnlyWhatTheWholeSpreadShows) {
  const auto speed = [](double least, double usual, double most) {
    return ratio_against_ones({least, usual, usual, usual, usual, usual, usual, most}).speed();
  };
  EXPECT_EQ(speed(0.9, 2, 3), Speed::WithinNoise);
  EXPECT_EQ(speed(0.1, 0.5, 1), Speed::WithinNoise);
  EXPECT_EQ(speed(1.01, 1.01, 1.01), Speed::WithinNoise);
  EXPECT_EQ(speed(0.5, 0.6, 0.9), Speed::Faster);
  EXPECT_EQ(speed(1.03, 1.5, 2), Speed::Slower);
  EXPECT_EQ(speed(1.06, 1.07, 2), Speed::MuchSlower);
}

TEST(Ratio, IgnoresDriftAndInterruptions) {
  std::vector<double> before(20);
  std::iota(before.begin(), before.end(), 1);
  std::vector<double> after = before;
  for (double& time : after) time *= 2;
  before[3] = after[11] = after[12] = 1e6;
  const device::Ratio ratio = device::ratio_of(before, after);
  EXPECT_EQ(ratio.low, 2);
  EXPECT_EQ(ratio.high, 2);
}

TEST(Effect, OneSlowerProgramHurtsAPipeline) {
  using enum device::Effect::Kind;
  const device::Timing faster{.ratio = {0.5, 0.4, 0.6}};
  const device::Timing noisy{.ratio = {3, 0.9, 4}};
  const device::Timing slower{.ratio = {1.2, 1.1, 1.3}};
  EXPECT_EQ(device::effect_of(std::vector{noisy}).kind, Unchanged);
  EXPECT_EQ(device::effect_of(std::vector{noisy, faster}).kind, Helped);
  EXPECT_EQ(device::effect_of(std::vector{faster, slower, faster}).kind, Hurt);
}

TEST(Stopwatch, CountsAcrossAWrap) {
  EXPECT_EQ(device::ticks_between(0xffffffffe, 3, 36), 5);
  EXPECT_EQ(device::ticks_between(1, 1ULL << 63, 64), (1ULL << 63) - 1);
}

class Timed : public Cli {
 protected:
  using Check = std::function<void(const device::Context&)>;

  /// In a child, as this process must keep free of threads.
  static void on_device(const Check& check) {
    const auto work = [&](const device::Reporter& /*report*/) -> device::Verdict {
      const auto device = or_throw(device::Device::open(
          {.on_validation_error = [](std::string_view text) { ADD_FAILURE() << text; },
           .purpose = device::Purpose::Timing}));
      check(device.context());
      return {HasFailure() ? device::Outcome::Error : device::Outcome::Same, ""};
    };
    const device::Verdict verdict = device::run_isolated(work, std::chrono::minutes(5));
    EXPECT_EQ(verdict.outcome, device::Outcome::Same) << verdict.message;
  }

  static device::Binary binary(std::string_view source, const std::string& stage = "comp") {
    return or_throw(device::binary_of(compile_glsl(source, stage, "vulkan1.1")));
  }

  static void with_workload(
      std::string_view source,
      const std::function<void(const device::Context&, const device::Workload&)>& check) {
    const device::Binary shader = binary(source);
    const device::Program program = device::stages_of({&shader, 1});
    const device::VerifyOptions options;
    on_device([&](const device::Context& context) {
      check(context, device::Workload(context, program, program, options));
    });
  }
};

TEST_F(Timed, EveryInvocationOfAGuardedKernelWorks) {
  for (const std::string_view source : {kGuarded, kAddressed}) {
    with_workload(source, [&](const device::Context& context, const device::Workload& workload) {
      const device::Plan& plan = workload.plan();
      const std::size_t invocations = std::size_t{64} * plan.launch.workgroups.value()[0];
      EXPECT_GE(invocations, 1 << 16);
      EXPECT_GT(workload.percent_run(), 90);

      device::Rig rig(context, plan.layout);
      const device::Shader shader{VK_SHADER_STAGE_COMPUTE_BIT, binary(source).spirv};
      const device::Launch launch{rig.compile({&shader, 1}), plan.launch.workgroups};
      const device::Inputs inputs = make_inputs(plan, workload.draw());
      const device::Outputs outputs = rig.run(inputs, {&launch, 1});
      const std::size_t written = source == kGuarded ? 0 : 1;
      const auto tail = [&](const device::Bytes& bytes) {
        return std::span(bytes).first(4 * invocations).last(256);
      };
      EXPECT_FALSE(std::ranges::equal(tail(outputs[written]), tail(inputs.resources[written])));
    });
  }
}

TEST_F(Timed, ALaunchGrowsOnlyAsFarAsIsSafe) {
  with_workload(R"(#version 450
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Data { float v[]; };
    shared float table[300];
    void main() { table[gl_GlobalInvocationID.x] = 1; v[gl_GlobalInvocationID.x] = table[0]; })",
                [](const device::Context& /*context*/, const device::Workload& workload) {
                  EXPECT_EQ(workload.plan().launch.workgroups.value()[0], 8);
                });
}

TEST_F(Timed, KeepsToVulkansRules) {
  const std::vector<std::vector<device::Binary>> pipelines = {
      {binary(kAddressed)}, {binary(kTimedVertex, "vert"), binary(kTimedFragment, "frag")}};
  on_device([&](const device::Context& context) {
    for (const auto& stages : pipelines) {
      const auto timings =
          device::time_pipeline(context, {stages, stages}, {}, [](device::Side) {});
      EXPECT_GE(timings.at(0).pairs, device::kLeastPairs);
    }
  });
}

TEST_F(Timed, FoldersOfEveryKindOfPipeline) {
  succeeds("mkdir old");
  write("old/kernel.comp", kGuarded);
  write("old/lone.vert", kTimedVertex);
  write("old/pair.vert", kTimedVertex);
  write("old/pair.frag", kTimedFragment);
  write("old/spins.comp", R"(#version 450
    layout(binding = 0) buffer Data { uint x; };
    void main() { for (x = 0u; x != 1u;) x += 2u; })");
  succeeds(
      "sinter opt old/*.comp old/lone.vert -o new/; "
      "sinter link old/pair.* --preamble 0:9 -o new/ > /dev/null 2>&1");
  ASSERT_TRUE(exists("new/pair.preamble.spv"));
  const Finished run = shell("sinter stats old new --time --json");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.err, HasSubstr("spins: left out: BEFORE loops for too long"));
  const auto report = nlohmann::json::parse(run.out);
  ASSERT_EQ(report["pipelines"].size(), 3) << run.err;
  const std::array units = {"workgroups", "vertices", "pixels"};
  double product = 1;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto& time = report["pipelines"][i]["times"].at(0);
    EXPECT_GT(time.at(units[i]), 512);
    EXPECT_LE(time["low"], time["ratio"]);
    EXPECT_LE(time["ratio"], time["high"]);
    EXPECT_GT(time["after"]["seconds"], 0);
    EXPECT_GT(time["before"]["creationSeconds"], 0);
    product *= time["ratio"].get<double>();
  }
  EXPECT_NEAR(report["time"]["geomean"], std::cbrt(product), 1e-9);

  succeeds("rm new/pair.preamble.spv old/{kernel,lone,spins}.* new/{kernel,lone,spins}.*");
  fails("sinter stats old new --time", "AFTER needs its preamble");
}

TEST_F(Timed, TwoFilesOnSwiftShader) {
  write("k.comp", kGuarded);
  const std::string table =
      succeeds("sinter opt k.comp -o k.spv; VK_ICD_FILENAMES=" SINTER_SWIFTSHADER_ICD
               " VK_DRIVER_FILES=" SINTER_SWIFTSHADER_ICD
               " sinter stats k.comp k.spv --time --device swift");
  EXPECT_THAT(table, HasSubstr("1 pipeline on SwiftShader"));
  EXPECT_THAT(table, testing::ContainsRegex("\nCreation, CPU ms .*\nk +[0-9.]+ +[0-9.]+ "));
  EXPECT_THAT(table,
              testing::ContainsRegex("\nk( +[0-9.]+){4}-[0-9.]+ .* 1024 workgroups +9[0-9]%\n"));
}

TEST_F(Timed, MistakesAreNamed) {
  fails("sinter stats a.spv --time", "--time needs BEFORE and AFTER");
  fails("sinter stats a.spv a.spv --time --gpu navi21", "needs a real device");
  fails("sinter stats a.spv a.spv --time --device voodoo", "no device is named 'voodoo'");
}

}  // namespace
}  // namespace sinter::test
