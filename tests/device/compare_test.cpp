// The parts of verification that need no device.
#include <unistd.h>

#include <bit>
#include <cmath>
#include <csignal>

#include "cli/verify/bisect.hpp"
#include "tests/device/harness.hpp"
#include "verify/isolate.hpp"

namespace sinter::device {
namespace {

using namespace std::chrono_literals;

TEST(Fields, DecodeAsVulkanDefinesThem) {
  const auto decode = [](std::uint64_t raw, std::uint8_t bits, Encoding encoding) {
    return load(std::as_bytes(std::span(&raw, 1)), {.bits = bits, .encoding = encoding});
  };
  EXPECT_EQ(decode(0xc100, 16, Encoding::Float), -2.5);
  EXPECT_EQ(decode(0x0001, 16, Encoding::Float), 0x1p-24);
  EXPECT_EQ(decode(0x7c00, 16, Encoding::Float), INFINITY);
  EXPECT_EQ(decode(0x7bf, 11, Encoding::Float), 65024);
  EXPECT_EQ(decode(0x3df, 10, Encoding::Float), 64512);
  EXPECT_EQ(decode(0x80, 8, Encoding::Snorm), -1);
  EXPECT_EQ(decode(0x3, 2, Encoding::Unorm), 1);
  EXPECT_EQ(decode(0xfe, 8, Encoding::Int), -2);
}

TEST(Fields, PackedChannelsLeaveEachOtherAlone) {
  const Contents texel = texel_contents(
      declared_format(static_cast<std::uint32_t>(spv::ImageFormat::R11fG11fB10f)), 1);
  Bytes bytes(texel.bytes());
  for (const Field& field : texel.fields) store(bytes, field, 1.5 + field.row);
  for (const Field& field : texel.fields) EXPECT_EQ(load(bytes, field), 1.5 + field.row);
}

TEST(Fields, WideIntegersCompareExactly) {
  const std::uint64_t values[] = {std::uint64_t{1} << 60, (std::uint64_t{1} << 60) + 1};
  const auto bytes = std::as_bytes(std::span(values));
  EXPECT_FALSE(
      agree({.bits = 64, .encoding = Encoding::Uint}, bytes, bytes.subspan(8), Precision::Single));
}

/// Compares runs of one number, which starts as zero.
Finding judge(Encoding encoding, const std::function<double(Side, std::uint32_t)>& result) {
  const Field field{.encoding = encoding};
  Plan plan;
  plan.add_buffer({.fields = {field}, .names = {"x"}, .stride = 4}, true);
  const auto execute = [&](Side side, Variation variation) {
    Outputs outputs = {Bytes(4)};
    store(outputs.front(), field,
          result(side, variation.arithmetic == Arithmetic::Plain ? variation.nudge : 100));
    return outputs;
  };
  return compare_run(plan, {.resources = {Bytes(4)}}, Precision::Single, execute).finding;
}

TEST(Comparison, ARaceThatShowsLateIsNoDifference) {
  int calls = 0;
  const auto result = [&](Side side, std::uint32_t nudge) {
    return side == Side::After || (nudge == 0 && ++calls == 5) ? 2 : 1;
  };
  EXPECT_EQ(judge(Encoding::Uint, result), Finding::Unstable);
}

TEST(Comparison, AnIntegerThatRoundingDecidesNeverPasses) {
  const auto result = [](Side side, std::uint32_t nudge) {
    return side == Side::After || nudge == 3 ? 100001 : 100000;
  };
  EXPECT_EQ(judge(Encoding::Uint, result), Finding::IllConditioned);
}

TEST(Comparison, AFloatMustDifferByMoreThanRoundingMovesIt) {
  const auto with_error = [](double error) {
    return judge(Encoding::Float, [=](Side side, std::uint32_t nudge) {
      return 1 + (nudge % 2) * 0.0005 + (side == Side::After ? error : 0);
    });
  };
  EXPECT_EQ(with_error(0.002), Finding::Same);
  EXPECT_EQ(with_error(0.003), Finding::Different);
}

Verdict fail_after(std::initializer_list<Side> steps, const std::function<void()>& failure,
                   std::chrono::milliseconds limit = 60s) {
  const auto work = [&](const Reporter& on_step) -> Verdict {
    for (const Side side : steps) on_step(side);
    failure();
    return {Outcome::Same, "finished"};
  };
  return run_isolated(work, limit);
}

TEST(Isolation, BlamesTheSideThatCrashed) {
  const auto crash = [] { std::raise(SIGKILL); };
  EXPECT_TRUE(is(fail_after({Side::Before}, [] {}), Outcome::Same, "finished"));
  EXPECT_TRUE(is(fail_after({}, crash), Outcome::Error, "while starting"));
  EXPECT_TRUE(is(fail_after({Side::Before}, crash), Outcome::Inconclusive, "(Killed) on BEFORE"));
  EXPECT_TRUE(is(fail_after({Side::Before, Side::After}, crash), Outcome::Different, "on AFTER"));
}

TEST(Isolation, EndsAHang) {
  EXPECT_TRUE(is(fail_after({Side::Before, Side::After}, pause, 1s), Outcome::Inconclusive,
                 "time limit of 1 s on AFTER"));
}

TEST(Bisect, NamesTheModuleAndThePass) {
  const std::string output = "layout(location = 0) out float c;";
  const std::vector<cli::Words> modules = {
      compile({"vert", output + "void main() { c = 1; }"}),
      compile({"frag", output + "float f() { return 1; } void main() { c = f(); }"})};
  const auto has_no_call = [](std::span<const cli::Words> current) {
    return test::disassemble(current[1]).find("OpFunctionCall") == std::string::npos;
  };
  const auto culprit = cli::bisect(modules, {}, has_no_call);
  ASSERT_TRUE(culprit);
  EXPECT_EQ(culprit->module, 1);
  EXPECT_EQ(culprit->pass, "inline");
  EXPECT_FALSE(cli::bisect(modules, {.disabled_passes = {"inline"}}, has_no_call));
}

}  // namespace
}  // namespace sinter::device
