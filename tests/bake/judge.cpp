#include "tests/bake/judge.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <stdexcept>

#include "device/device.hpp"
#include "device/rig.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::baking {
namespace {

constexpr std::size_t kResultBytes = sizeof(Memory::results);
constexpr std::size_t kBufferBytes = 1024;
constexpr std::size_t kPushBytes = 128;

}  // namespace

Memory::Memory() {
  float number = 100;
  for (std::vector<std::byte>& part : parts) {
    part.resize(&part == &parts.back() ? kPushBytes : kBufferBytes);
    for (std::size_t at = 0; at < part.size(); at += sizeof number, number += 1)
      std::memcpy(&part[at], &number, sizeof number);
  }
}

Memory Memory::with(const Values& located) const {
  Memory changed = *this;
  for (const UniformValue& value : located) {
    const UniformPlace& place = value.place;
    auto& part = changed.parts.at(place.push_constants ? 3 : place.binding - 1 + place.element);
    for (std::size_t i = 0; i < value.bytes.size(); ++i)
      part.at(place.offset + i) = std::byte{value.bytes[i]};
  }
  return changed;
}

Words shader(const std::string& declarations, const std::string& code) {
  return compile_glsl("#version 460\n" + declarations + R"(
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { uint results[]; };
uint written = 0;
void put(uint x) { results[gl_LocalInvocationIndex * 64 + written++] = x; }
void put(int x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
void put(vec2 x) { put(x.x); put(x.y); }
void put(vec3 x) { put(x.xy); put(x.z); }
void put(vec4 x) { put(x.xy); put(x.zw); }
void main() {
  int i = int(gl_LocalInvocationIndex);
)" + code + "\n}\n");
}

Words run(const Words& spirv, const Memory& memory) {
  using namespace device;
  static const Device kDevice = or_throw(Device::open());
  constexpr VkShaderStageFlagBits kStage = VK_SHADER_STAGE_COMPUTE_BIT;
  constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const Resource buffer = {.bytes = kBufferBytes};
  Rig rig(kDevice.context(),
          {.resources = {{.bytes = kResultBytes, .read_back = true}, buffer, buffer, buffer},
           .descriptors = {{.stages = kStage, .resources = {0}},
                           {.binding = 1, .type = kUniform, .stages = kStage, .resources = {1}},
                           {.binding = 2, .type = kUniform, .stages = kStage, .resources = {2, 3}}},
           .push_constant_bytes = kPushBytes});
  const Shader stage = {kStage, spirv};
  const Launch launch = {rig.compile({&stage, 1}), {{1, 1, 1}}};
  const auto& [first, second, third, push] = memory.parts;
  const Outputs outputs = rig.run(
      {.resources = {Bytes(memory.results.begin(), memory.results.end()), first, second, third},
       .push_constants = push},
      {&launch, 1});
  Words results(kResultBytes / 4);
  std::memcpy(results.data(), outputs.front().data(), kResultBytes);
  return results;
}

Words bake(const Words& spirv, const Options& options) {
  Options checked = options;
  checked.verify_each = true;
  Words baked = or_throw(optimize(as_bytes(spirv), checked));
  if (const std::string error = validation_error(baked); !error.empty())
    throw std::runtime_error(error);
  return baked;
}

Values locate(const Words& spirv, const Values& values) {
  const Module module = or_throw(Module::read(as_bytes(spirv)));
  return or_throw(locate_uniforms({&module, 1}, values));
}

std::string text_of(const Words& spirv) { return or_throw(Module::read(as_bytes(spirv))).print(); }

UniformValue named(std::string name, const std::vector<double>& numbers) {
  return {.name = std::move(name), .numbers = {numbers.begin(), numbers.end()}};
}

UniformValue range(UniformPlace place, std::uint32_t offset, std::uint32_t count) {
  place.offset = offset;
  UniformValue value = {.place = place};
  for (std::uint32_t at = offset; at < offset + count; ++at) {
    const std::uint32_t high = at % 4 == 1 ? 0xC1 : 0x3D;
    value.bytes.push_back(static_cast<std::uint8_t>(at % 2 == 0 ? 129 + at / 2 * 7 : high));
  }
  return value;
}

Words expect_right(const Words& spirv, const Values& values) {
  const Memory other;
  const Memory given = other.with(locate(spirv, values));
  const Words expected = run(spirv, given);
  const Words otherwise = run(spirv, other);
  EXPECT_NE(expected, otherwise) << "the shader does not show the values";

  const Words guarded = bake(spirv, {.uniforms = values, .guard_uniforms = true});
  EXPECT_EQ(run(guarded, given), expected) << text_of(guarded);
  EXPECT_EQ(run(guarded, other), otherwise) << text_of(guarded);
  Words baked;
  for (const Level level : {Level::None, Level::Speed}) {
    baked = bake(spirv, {.level = level, .uniforms = values});
    EXPECT_EQ(run(baked, other), expected) << text_of(baked);
  }
  return baked;
}

}  // namespace sinter::test::baking
