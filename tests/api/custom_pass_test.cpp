#include <gmock/gmock.h>

#include <spirv/unified1/spirv.hpp>

#include "device/device.hpp"
#include "sinter/sinter.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Value = Editor::Value;
using Scalar = Editor::Scalar;
using Place = CustomPass::Place;

constexpr std::uint32_t kRgba8Unorm = 37;
constexpr std::uint32_t kRgb9e5 = 123;

Words shader(const std::string& body) {
  return compile_glsl(
      "#version 450\nlayout(binding = 0) buffer Data { uint w[]; };\nvoid main() {" + body + "}");
}

Words run(const Words& spirv, const Words& buffer) {
  EXPECT_EQ(validation_error(spirv), "") << disassemble(spirv);
  return *(*device::Device::open()).run_compute(spirv, buffer);
}

/// Lets `lower` make something of the operand of each OpBitReverse.
Result<Words> with_pass(const Words& input, const std::function<Value(Editor&, Value)>& lower,
                        Place place = Place::Middle, Level level = Level::Speed) {
  const auto visit = [&](Editor& e, Value value) {
    const SinterInstruction inst = e.inspect(value);
    if (inst.opcode == spv::OpBitReverse) e.replace(lower(e, inst.operands[0]));
  };
  return optimize(as_bytes(input),
                  {.level = level, .custom_passes = {{"mine", visit, place}}, .verify_each = true});
}

Value uint_op(Editor& e, spv::Op op, Value a, double b) {
  const Value uint = e.type(Scalar::Uint);
  return e.build(op, op == spv::OpIEqual ? e.type(Scalar::Bool) : uint, {a, e.constant(uint, b)});
}

/// How many Collatz steps take `start` to 1.
Value collatz(Editor& e, Value start) {
  const std::array initial = {start, e.constant(e.type(Scalar::Uint), 0)};
  return e.build_loop(initial, [&](const std::array<Value, 2>& now) {
    e.break_if(uint_op(e, spv::OpIEqual, now[0], 1));
    const Value next = e.build_if(
        uint_op(e, spv::OpIEqual, uint_op(e, spv::OpBitwiseAnd, now[0], 1), 0),
        [&] { return uint_op(e, spv::OpShiftRightLogical, now[0], 1); },
        [&] { return uint_op(e, spv::OpIAdd, uint_op(e, spv::OpIMul, now[0], 3), 1); });
    return std::array{next, uint_op(e, spv::OpIAdd, now[1], 1)};
  })[1];
}

TEST(CustomPass, BuildsLoopsAndBranchesAtEveryPlace) {
  const Words input = shader(
      "for (uint i = 1; i < w[0]; i = i + 1 + 0 * bitfieldReverse(i)) w[i] = "
      "bitfieldReverse(w[i]);");
  for (const Place place : {Place::First, Place::Middle, Place::Last}) {
    for (const Level level : {Level::None, Level::Speed, Level::Size}) {
      const Result<Words> output = with_pass(input, collatz, place, level);
      ASSERT_TRUE(output) << output.error().message;
      EXPECT_THAT(run(*output, {4, 1, 6, 27}), ElementsAre(4, 0, 8, 111));
    }
  }
}

TEST(CustomPass, ConvertsFormats) {
  const auto repack = [](Editor& e, Value bits) {
    return e.encode(kRgb9e5, e.decode(kRgba8Unorm, bits));
  };
  const Result<Words> output =
      with_pass(shader("w[0] = bitfieldReverse(w[0]); w[1] = bitfieldReverse(w[1]);"), repack);
  ASSERT_TRUE(output) << output.error().message;
  EXPECT_THAT(run(*output, {0x00FFFFFF, 0xFF000000}), ElementsAre(0x84020100, 0));
}

TEST(CustomPass, FoldsAsItBuilds) {
  const auto pointless = [](Editor& e, Value x) {
    return uint_op(e, spv::OpIMul, uint_op(e, spv::OpIAdd, x, 0), 1);
  };
  const Result<Words> output =
      with_pass(shader("w[0] = bitfieldReverse(w[0]);"), pointless, Place::Middle, Level::None);
  ASSERT_TRUE(output);
  EXPECT_THAT(disassemble(*output), Not(testing::ContainsRegex("OpIAdd|OpIMul|OpBitReverse")));
}

TEST(CustomPass, SeesDecorationsRemovesAndDiscards) {
  const auto visit = [](Editor& e, Value value) {
    const SinterInstruction store = e.inspect(value);
    if (store.opcode != spv::OpStore ||
        e.find_decoration(store.operands[0], spv::DecorationLocation) != 1U)
      return;
    const Value real = e.type(Scalar::Float);
    const Value size = e.build_glsl(/*Length*/ 66, real, {store.operands[1]});
    e.require(spv::CapabilityDerivativeControl);
    e.build_if(e.build(spv::OpFOrdLessThan, e.type(Scalar::Bool), {size, e.constant(real, 0.25)}),
               [&] { e.build(spv::OpKill, 0, {}); });
    e.replace(0);
  };
  const Words input = compile_glsl(R"(#version 450
layout(location = 0) in vec4 v; layout(location = 0) out vec4 kept; layout(location = 1) out vec4 mask;
void main() { kept = v; mask = v * v; })",
                                   "frag");
  const Result<Words> output = optimize(as_bytes(input), {.custom_passes = {{"mask", visit}}});
  ASSERT_TRUE(output) << output.error().message;
  EXPECT_EQ(validation_error(*output), "");
  const std::string text = disassemble(*output);
  for (const char* part : {"OpKill", "Length", "OpStore %kept", "DerivativeControl"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(text, Not(HasSubstr("OpStore %mask")));
  EXPECT_EQ(
      *optimize(as_bytes(input), {.custom_passes = {{"mask", visit}}, .disabled_passes = {"mask"}}),
      *optimize(as_bytes(input)));
}

TEST(CustomPass, RunsByNameAndKeepsNonUniform) {
  const auto visit = [](Editor& e, Value value) {
    SinterInstruction sample = e.inspect(value);
    if (sample.opcode != spv::OpImageSampleImplicitLod) return;
    const std::array operands = {e.build(e.inspect(sample.operands[0])), sample.operands[1]};
    sample.operands = operands.data();
    e.replace(e.build(sample));
  };
  Module module = *Module::read(as_bytes(compile_glsl(R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[];
layout(location = 0) flat in int which; layout(location = 0) out vec4 c;
void main() { c = texture(maps[nonuniformEXT(which)], vec2(0)); })",
                                                      "frag")));
  const std::string before = module.print();
  ASSERT_TRUE(run_passes(module, std::array{std::string_view("again")},
                         {.custom_passes = {{"again", visit}}}));
  const std::string after = module.print();
  EXPECT_NE(after, before);
  const std::size_t load = after.rfind(" Load ");
  const std::size_t start = after.rfind('\n', load);
  EXPECT_THAT(after.substr(start, after.find('\n', load) - start), HasSubstr("NonUniform"));
  EXPECT_EQ(validation_error(*module.write()), "");
}

TEST(CustomPass, AMistakeIsAnErrorThatNamesThePass) {
  const auto truth = [](Editor& e, Value x) { return uint_op(e, spv::OpIEqual, x, 0); };
  const std::vector<std::pair<std::function<Value(Editor&, Value)>, std::string>> cases = {
      {[](Editor& e, Value x) { return e.fail("no thanks"), x; }, "the pass mine: no thanks"},
      {[](Editor& e, Value x) { return e.build(spv::OpIAdd, e.type(Scalar::Uint), {x}); },
       "IAdd needs more operands"},
      {[](Editor& e, Value x) {
         return e.build(spv::OpNot, e.type(Scalar::Uint), {x, x});
       },
       "too many operands"},
      {[](Editor& e, Value x) {
         return e.build(spv::OpFAdd, e.type(Scalar::Float), {x, x});
       },
       "bad OpFAdd"},
      {[](Editor& e, Value x) { return e.build(spv::OpNot, x, {x}); }, "not a type"},
      {[](Editor& e, Value x) { return e.build(spv::OpBranch, 0, {x}); }, "Branch cannot be built"},
      {[](Editor& e, Value) {
         return e.build(spv::OpDPdx, e.type(Scalar::Float), {e.type(Scalar::Float)});
       },
       "is a type"},
      {[](Editor& e, Value) { return e.build(spv::OpTypeFloat, 0, {}, {64}); },
       "a number of 64 bits"},
      {[](Editor& e, Value x) { return e.build(0xFFF0, 0, {x}); }, "no such opcode"},
      {[](Editor& e, Value) { return e.build(spv::OpKill, 0, {}); }, "can only end an arm"},
      {[](Editor& e, Value) { return e.constant(e.type(Scalar::Uint), 0.5); }, "does not fit"},
      {[](Editor& e, Value) { return e.constant(e.type(Scalar::Float), 1); }, "has another type"},
      {[](Editor&, Value) { return Value{1} << 30; }, "is not a value"},
      {[](Editor&, Value) { return Value{0}; }, "has another type"},
      {[](Editor& e, Value x) { return e.encode(kRgba8Unorm, x); }, "not four 32-bit numbers"},
      {[](Editor& e, Value x) { return e.build_if(x, [] {}), x; }, "not one boolean"},
      {[&](Editor& e, Value x) { return e.break_if(truth(e, x)), x; }, "in no loop"},
      {[&](Editor& e, Value x) { return sinter_begin_if(e.handle(), truth(e, x)), x; },
       "never ended"},
      {[](Editor& e, Value) { return sinter_end_if(e.handle(), 0); }, "no if to end"},
      {[&](Editor& e, Value x) {
         return e.build_if(
             truth(e, x), [&] { return x; }, [] { return Value{0}; });
       },
       "different types"},
      {[&](Editor& e, Value x) {
         Value inner = 0;
         e.build_if(truth(e, x), [&] { inner = uint_op(e, spv::OpIAdd, x, 1); });
         return inner;
       },
       "not in scope"},
  };
  const Words input = shader("w[0] = bitfieldReverse(w[0]);");
  for (const auto& [lower, message] : cases) {
    const Result<Words> output = with_pass(input, lower);
    ASSERT_FALSE(output) << message;
    EXPECT_EQ(output.error().kind, ErrorKind::InvalidOption) << message;
    EXPECT_THAT(output.error().message, HasSubstr(message));
  }
}

TEST(Examples, TheCustomPassGuardsDivision) {
  const TempDir dir;
  write_words(dir / "in.spv", shader("uvec2 q = uvec2(w[0]) / uvec2(w[1], w[2]); w[3] = w[0] % "
                                     "w[1]; w[0] = q.x; w[1] = q.y; w[2] = w[2] / 3;"));
  const Finished done = run_program(
      {"bash", "-c", R"("$0" < "$1/in.spv" > "$1/out.spv")", EXAMPLE_CUSTOM_PASS, dir.path()});
  ASSERT_EQ(done.status, 0) << done.err;
  const Words output = read_words(dir / "out.spv");
  EXPECT_THAT(run(output, {42, 0, 6, 0}), ElementsAre(UINT32_MAX, 7, 2, UINT32_MAX));
  EXPECT_THAT(disassemble(output), HasSubstr("OpSelect"));
}

}  // namespace
}  // namespace sinter::test
