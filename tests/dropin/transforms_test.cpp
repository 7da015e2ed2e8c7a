// The flags that need more than a case of tests/passes: an input that no driver here takes, a model
// to compare with, or a second stage.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

#include "device/device.hpp"
#include "device/rig.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Transforms : public testing::Test {
 protected:
  /// Through the stand-in. Empty on failure.
  Words after(Words module, spvtools::Optimizer::PassToken pass) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                        const char* text) { said_ = text; });
    optimizer.SetValidateAfterAll(true).RegisterPass(std::move(pass));
    spvtools::ValidatorOptions rules;
    rules.SetScalarBlockLayout(true);
    if (!optimizer.Run(module.data(), module.size(), &module, rules, false)) return {};
    EXPECT_EQ(validation_error(module), "") << disassemble(module);
    return module;
  }

  static Words on_device(const Words& module, const Words& buffer) {
    return or_throw(or_throw(device::Device::open()).run_compute(module, buffer));
  }

  /// The colour of one point, on a picture of one pixel.
  static std::array<float, 2> drawn(const Words& vertex, const Words& fragment) {
    std::array<float, 2> colour{};
    const device::Device device = or_throw(device::Device::open());
    device::Rig rig(device.context(),
                    {.resources = {{sizeof colour, VK_FORMAT_R32G32_SFLOAT,
                                    device::ImageShape{.extent = {1, 1, 1}}, true}},
                     .graphics = device::Graphics{.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                                  .colours = {0}}});
    const std::vector<device::Shader> stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex},
                                                {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}};
    const device::Launch launch = {.pipeline = rig.compile(stages), .vertices = 1};
    std::memcpy(colour.data(), rig.run({{device::Bytes(sizeof colour)}}, {&launch, 1})[0].data(),
                sizeof colour);
    return colour;
  }

  static Reflection reflection_of(const Words& module) {
    return or_throw(reflect(or_throw(Module::read(as_bytes(module)))));
  }

  std::string said_;
};

constexpr const char* kAmdShader = R"(#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int given[64][3]; int found[64][21]; int size, time; };
void main() {
  uint i = gl_LocalInvocationIndex;
  ivec3 s = ivec3(given[i][0], given[i][1], given[i][2]);
  uvec3 u = uvec3(s);
  vec3 f = vec3(s);
  vec2 place = cubeFaceCoordAMD(f);
  int sum = addInvocationsAMD(s.y);
  size = int(gl_SubGroupSizeARB);
  time = int(timeAMD());
  if (s.x == 1) return;
  found[i] = int[](
      min3(s.x, s.y, s.z), mid3(s.x, s.y, s.z), max3(s.xx, s.yy, s.zz).y,
      int(min3(u.x, u.y, u.z)), int(mid3(u.x, u.y, u.z)), int(max3(u.x, u.y, u.z)),
      int(min3(f.x, f.y, f.z)), int(mid3(f.xy, f.yz, f.zx).y), int(max3(f.x, f.y, f.z)),
      int(cubeFaceIndexAMD(f)), int(round(place.x * 24)), int(round(place.y * 24)),
      swizzleInvocationsAMD(s, uvec4(2, 3, 3, 0)).y,
      swizzleInvocationsMaskedAMD(s.z, uvec3(30, 2, 4)),
      swizzleInvocationsMaskedAMD(s.z, uvec3(31, 0, 16)),
      writeInvocationAMD(s.y, 99, 2), int(mbcntAMD(0x5555555555555555ul)), sum,
      addInvocationsExclusiveScanNonUniformAMD(s.y), minInvocationsNonUniformAMD(s.z),
      int(maxInvocationsInclusiveScanNonUniformAMD(u.z)));
})";

using Triple = std::array<int, 3>;

/// The face, and where on it in 24ths, from the table in the Vulkan specification.
Triple cube_model(const Triple& direction) {
  const auto [x, y, z] = direction;
  const int major = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const int axis = std::abs(z) == major ? 2 : std::abs(y) == major ? 1 : 0;
  const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const std::array s = {-z, z, x, x, x, -x};
  const std::array t = {-y, -y, z, -z, -y, -y};
  return {face, 12 * s[face] / major + 12, 12 * t[face] / major + 12};
}

std::vector<int> amd_model(const std::vector<Triple>& given, unsigned size, unsigned i) {
  const unsigned lane = i % size;
  const auto read = [&](unsigned other, int part) {
    return other < size && given[i - lane + other][0] != 1 ? given[i - lane + other][part] : 0;
  };
  std::vector<int> all;
  for (const bool is_signed : {true, false, true}) {
    Triple sorted = given[i];
    std::ranges::sort(sorted, {}, [&](int n) { return is_signed || n >= 0 ? n : 100 + n; });
    all.insert(all.end(), sorted.begin(), sorted.end());
  }
  for (const int number : cube_model(given[i])) all.push_back(number);
  int sum = 0;
  int sum_before = 0;
  int least = 100;
  unsigned most_so_far = 0;
  for (unsigned other = 0; other < size; ++other) {
    sum += given[i - lane + other][1];
    if (read(other, 2) != 0) least = std::min(least, read(other, 2));
    if (other < lane) sum_before += read(other, 1);
    if (other <= lane) most_so_far = std::max(most_so_far, static_cast<unsigned>(read(other, 2)));
  }
  all.insert(all.end(), {read(lane / 4 * 4 + std::array{2, 3, 3, 0}[lane % 4], 1),
                         read(((lane & ~1U) | 2) ^ 4, 2), read(lane ^ 16, 2),
                         lane == 2 ? 99 : given[i][1], static_cast<int>(lane + 1) / 2, sum,
                         sum_before, least, static_cast<int>(most_so_far)});
  return all;
}

TEST_F(Transforms, AmdInstructionsFollowTheirSpecifications) {
  const Words module =
      after(compile_glsl(kAmdShader, "comp", "vulkan1.0"), spvtools::CreateAmdExtToKhrPass());
  ASSERT_FALSE(module.empty()) << said_;
  EXPECT_THAT(disassemble(module), Not(testing::ContainsRegex("SPV_AMD|Capability Groups")));
  EXPECT_THAT(disassemble(module), HasSubstr("OpReadClockKHR"));

  std::mt19937 random(18);
  std::vector<Triple> given(64);
  Words buffer;
  for (Triple& triple : given) {
    for (int& number : triple) {
      number = std::array{-4, -3, -2, -1, 1, 2, 3, 4}[random() % 8];
      buffer.push_back(static_cast<std::uint32_t>(number));
    }
  }
  buffer.resize(64 * 24 + 2);
  buffer = on_device(module, buffer);
  const unsigned size = std::min(buffer[64 * 24], 64U);
  for (unsigned i = 0; i < 64; ++i) {
    if (given[i][0] == 1) continue;
    const std::uint32_t* found = &buffer[64 * 3 + 21 * i];
    EXPECT_EQ(std::vector<int>(found, found + 21), amd_model(given, size, i)) << i;
  }
}

#if SINTER_HAS_STRUCT_PACKING
TEST_F(Transforms, PackingGivesTheOffsetsThatGlslangWould) {
  const auto compiled = [](const std::string& rule, bool is_spread) {
    std::string members;
    int offset = 0;
    for (const char* member :
         {"float a", "vec3 b", "float c", "vec2 d", "float e[2]", "float f", "mat3 g", "float h",
          "S i", "float j", "layout(row_major) mat2x3 k", "float l", "dvec3 m", "uint last"}) {
      if (is_spread) members += "layout(offset = " + std::to_string(offset += 64) + ") ";
      members.append(member).append(";");
    }
    return compile_glsl(
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
        "struct S { vec3 x; vec2 y; }; layout(binding = 0, " +
            rule + ") buffer Data {" + members + "}; void main() { last = 7; }",
        "comp", "vulkan1.1");
  };
  const auto offsets = [](const Words& module) {
    const Reflection found = reflection_of(module);
    Words all;
    for (const reflection::Member& member : found.types[found.bindings[0].type].members)
      all.push_back(member.offset);
    return all;
  };
  for (const char* rule : {"std140", "std430", "scalar"}) {
    const Words packed =
        after(compiled(rule, true), spvtools::CreateStructPackingPass("Data", rule));
    const Words expected = offsets(compiled(rule, false));
    EXPECT_EQ(offsets(packed), expected) << rule;
    EXPECT_EQ(on_device(packed, Words(256))[expected.back() / 4], 7U) << rule;
  }
  const Words spread = compiled("std140", true);
  EXPECT_EQ(after(spread, spvtools::CreateStructPackingPass("Date", "std140")), Words());
  EXPECT_THAT(said_, HasSubstr("no struct is named Date"));
  EXPECT_EQ(after(spread, spvtools::CreateStructPackingPass("Data", "tight")), Words());
  EXPECT_THAT(said_, HasSubstr("'tight' is not one of std140"));
  const Words nested = compiled("scalar", false);
  EXPECT_EQ(after(nested, spvtools::CreateStructPackingPass("S", "std140")), Words());
  EXPECT_THAT(said_, HasSubstr("would outgrow its place"));
}
#endif

TEST_F(Transforms, ADerivativeOutsideAFragmentShaderBecomesZero) {
  std::string text = disassemble(compile_glsl(R"(#version 450
      layout(binding = 0) buffer Data { float x, y; };
      float slope() { return -x; }
      void main() { y = slope() + 2; })",
                                              "comp", "vulkan1.1"));
  text.replace(text.find("OpFNegate"), 9, "OpDPdx");
  const Words module =
      after(assemble(text, "vulkan1.1"), spvtools::CreateReplaceInvalidOpcodePass());
  ASSERT_FALSE(module.empty()) << said_;
  EXPECT_THAT(on_device(module, {0x3F800000, 0}), ElementsAre(0x3F800000, 0x40000000));
}

TEST_F(Transforms, AddsAndRemovesMaximalReconvergence) {
  if (spirv_tools_year() < 2024) GTEST_SKIP() << "it needs newer tools";
  const auto with = [&](const Words& module, const char* flag) {
    Module read = or_throw(Module::read(as_bytes(module)));
    or_throw(run_passes(read, std::array<std::string_view, 1>{flag}));
    return or_throw(read.write());
  };
  const Words plain = with(compile_glsl("#version 450\nlayout(binding = 0) buffer Data { uint x; };"
                                        "void main() { if (x > 1) x *= 3; }"),
                           "maximal-reconvergence=remove");
  const Words marked = with(plain, "maximal-reconvergence=add");
  EXPECT_EQ(validation_error(marked), "");
  EXPECT_THAT(disassemble(marked), HasSubstr("OpExecutionMode %main MaximallyReconvergesKHR"));
  EXPECT_THAT(on_device(marked, {2}), ElementsAre(6));
  EXPECT_EQ(with(marked, "maximal-reconvergence=add"), marked);
  EXPECT_EQ(with(marked, "maximal-reconvergence=remove"), plain);
  EXPECT_THROW(with(plain, "maximal-reconvergence=on"), std::runtime_error);
  EXPECT_THROW(with(plain, "maximal-reconvergence"), std::runtime_error);
}

TEST_F(Transforms, TheVulkanMemoryModelRaisesAnOldVersion) {
  const Words module = after(compile_glsl(R"(#version 450
      layout(local_size_x = 2) in;
      layout(binding = 0) coherent buffer Data { uint words[]; };
      shared uint mail[2];
      void main() {
        mail[gl_LocalInvocationIndex] = words[gl_LocalInvocationIndex];
        barrier();
        words[gl_LocalInvocationIndex] = mail[1 - gl_LocalInvocationIndex];
        atomicAdd(words[2], 1);
      })",
                                          "comp", "vulkan1.0"),
                             spvtools::CreateUpgradeMemoryModelPass());
  ASSERT_FALSE(module.empty()) << said_;
  EXPECT_EQ(module[1], 0x10300U);
  EXPECT_THAT(on_device(module, {4, 5, 6}), ElementsAre(5, 4, 8));
}

TEST_F(Transforms, ACoherentCopyHasAMaskForEachSide) {
  const Words module = assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %from %to
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %from Volatile
      %void = OpTypeVoid
      %type = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %pointer = OpTypePointer Workgroup %uint
      %from = OpVariable %pointer Workgroup
      %to = OpVariable %pointer Workgroup
      %main = OpFunction %void None %type
      %entry = OpLabel
      OpCopyMemory %to %from Aligned 4
      OpReturn
      OpFunctionEnd)");
  Module read = or_throw(Module::read(as_bytes(module)));
  or_throw(run_passes(read, std::array<std::string_view, 1>{"upgrade-memory-model"}));
  EXPECT_THAT(read.print(),
              HasSubstr(" Aligned|MakePointerAvailable|NonPrivatePointer 4 2u "
                        "Volatile|Aligned|MakePointerVisible|NonPrivatePointer 4 2u"));
  EXPECT_EQ(validation_error(or_throw(read.write())), "");
}

TEST_F(Transforms, AnUnreadBlockStillClearsTheMemoryThatItShares) {
  Module module = or_throw(Module::read(as_bytes(assemble(R"(OpCapability Shader
      OpCapability WorkgroupMemoryExplicitLayoutKHR
      OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %cleared
      OpExecutionMode %main LocalSize 1 1 1
      OpMemberName %Block 0 "unread"
      OpDecorate %Block Block
      OpMemberDecorate %Block 0 Offset 0
      %void = OpTypeVoid
      %type = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %Block = OpTypeStruct %uint
      %pointer = OpTypePointer Workgroup %Block
      %zeros = OpConstantNull %Block
      %cleared = OpVariable %pointer Workgroup %zeros
      %main = OpFunction %void None %type
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)"))));
  or_throw(run_passes(module, std::array<std::string_view, 1>{"dead-members"}));
  EXPECT_THAT(module.print(), HasSubstr("unread"));
}

TEST_F(Transforms, RobustAccessRefusesARawChain) {
  if (spirv_tools_year() < 2025) GTEST_SKIP() << "it needs newer tools";
  const std::string text = R"(OpCapability Shader
      OpCapability RawAccessChainsNV
      OpExtension "SPV_NV_raw_access_chains"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %type = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %four = OpConstant %uint 4
      %pointer = OpTypePointer StorageBuffer %uint
      %data = OpVariable %pointer StorageBuffer
      %main = OpFunction %void None %type
      %entry = OpLabel
      %beyond = OpRawAccessChainNV %pointer %data %four %four %four
      OpReturn
      OpFunctionEnd)";
  Module module = or_throw(Module::read(as_bytes(assemble(text))));
  const Result<void> done = run_passes(module, std::array<std::string_view, 1>{"clamp-indices"});
  ASSERT_FALSE(done);
  EXPECT_THAT(done.error().message, HasSubstr("cannot know the bounds of pointer arithmetic"));
}

TEST_F(Transforms, TwoStagesDropTheSameEndOfABlock) {
  const std::string block = " Block { flat dvec3 a; mat2 b; vec4 c; } block;";
  Words fragment = compile_glsl("#version 450\nlayout(location = 1) in" + block + R"(
      layout(location = 0) in vec4 unread;
      layout(location = 0) out vec2 colour;
      void main() { colour = block.b[1]; })",
                                "frag", "vulkan1.1");
  Words vertex = compile_glsl("#version 450\nlayout(location = 1) out" + block + R"(
      layout(location = 0) out vec4 unread;
      void main() {
        gl_Position = vec4(0, 0, 0, 1);
        gl_PointSize = 2; block.b = mat2(3); block.c = vec4(4); unread = vec4(5);
      })",
                              "vert", "vulkan1.1");
  std::unordered_set<std::uint32_t> locations;
  std::unordered_set<std::uint32_t> built_ins;
  auto drop_stores = spvtools::CreateEliminateDeadOutputStoresPass(&locations, &built_ins);
  fragment = after(fragment, spvtools::CreateAnalyzeLiveInputPass(&locations, &built_ins));
  EXPECT_THAT(locations, testing::UnorderedElementsAre(1, 2, 3, 4));

  fragment = after(fragment, spvtools::CreateEliminateDeadInputComponentsPass());
  vertex = after(vertex, std::move(drop_stores));
  vertex = after(vertex, spvtools::CreateAggressiveDCEPass());
  vertex = after(vertex, spvtools::CreateEliminateDeadOutputComponentsPass());
  const std::string text = disassemble(vertex);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("%float_2"), HasSubstr("%float_3"),
                                   Not(HasSubstr("%float_4")), Not(HasSubstr("%float_5"))));
  EXPECT_THAT(drawn(vertex, fragment), ElementsAre(0, 3));
  for (const Words& module : {vertex, fragment}) {
    const Reflection found = reflection_of(module);
    const auto& entry = found.entry_points[0];
    const auto& ports = module == vertex ? entry.outputs : entry.inputs;
    const auto port = std::ranges::find(ports, "block", &reflection::Variable::name);
    ASSERT_NE(port, ports.end());
    EXPECT_EQ(found.types[port->type].members.size(), 2U);
  }
}

}  // namespace
}  // namespace sinter::test
