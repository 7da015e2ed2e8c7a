// Reflection gives the sizes that the specialisation constants' defaults come to.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sinter/reflection.hpp"
#include "tests/spirv/binary.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

Reflection reflection_of(const Words& module) {
  return or_throw(reflect(or_throw(Module::read(as_bytes(module)))));
}

TEST(Defaults, GiveDescriptorCountsAndArrayLengths) {
  const std::pair<std::string, uint32_t> lengths[] = {{"N % 4u + 1u", 3},
                                                      {"K < 0 ? 2 : 5", 2},
                                                      {"N >= 4u ? 3 : 7", 3},
                                                      {"-12 / K", 4},
                                                      {"(K >> 1) + 7", 5},
                                                      {"~K + -K", 5},
                                                      {"N ^ 3u", 9},
                                                      {"B && !B ? 1 : 6", 6},
                                                      {"int(B) + 1", 2},
                                                      {"ivec2(K, 8).yx.x", 8},
                                                      {"gl_WorkGroupSize.yx.y * 2u", 8},
                                                      {"int(W >> 32) + 1", 4}};
  for (const auto& [expression, length] : lengths) {
    const Reflection module =
        reflection_of(compile_glsl("#version 450\n#define LENGTH " + expression + R"(
      #extension GL_ARB_gpu_shader_int64 : require
      layout(local_size_x = 4, local_size_x_id = 4) in;
      layout(constant_id = 0) const uint N = 10;
      layout(constant_id = 1) const int K = -3;
      layout(constant_id = 2) const bool B = true;
      layout(constant_id = 3) const int64_t W = 0x300000000l;
      layout(binding = 0) uniform sampler2D images[LENGTH];
      layout(binding = 1) buffer Data { vec4 o[LENGTH]; };
      void main() { o[0] = textureLod(images[0], vec2(0), 0); })"));
    for (const reflection::Binding& binding : module.bindings) {
      const uint32_t found =
          binding.binding == 0 ? binding.count
                               : module.types[module.types[binding.type].members.at(0).type].length;
      EXPECT_EQ(found, length) << expression;
    }
    EXPECT_EQ(module.bindings.size(), 2);
  }
}

TEST(Defaults, GiveTheWorkgroupSize) {
  const auto size_with = [](const std::string& declaration) {
    return reflection_of(assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      )" + declaration + R"(
      OpDecorate %n SpecId 0
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %uvec3 = OpTypeVector %uint 3
      %one = OpConstant %uint 1
      %four = OpConstant %uint 4
      %n = OpSpecConstant %uint 10
      %rest = OpSpecConstantOp %uint UMod %n %four
      %size = OpSpecConstantComposite %uvec3 %rest %n %one
      %main = OpFunction %void None %action
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)"))
        .entry_points.at(0)
        .workgroup_size;
  };
  for (const char* declaration : {"OpExecutionModeId %main LocalSizeId %rest %n %one",
                                  "OpDecorate %size BuiltIn WorkgroupSize"}) {
    EXPECT_THAT(size_with(declaration), testing::ElementsAre(2, 10, 1)) << declaration;
  }
}

}  // namespace
}  // namespace sinter::test
