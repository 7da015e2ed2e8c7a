#include "layer/emulation/clipping.hpp"

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "layer/declarations.hpp"

namespace sinter::layer {
namespace {

constexpr std::uint32_t op(spv::Op opcode, std::uint32_t words) {
  return words << spv::WordCountShift | opcode;
}

enum Id : std::uint32_t { kMain = 1, kVoid, kSignature, kBlock, kBound };

// clang-format off
constexpr auto kEmptyFragmentShader = std::to_array<std::uint32_t>({
    spv::MagicNumber, 0x10000, 0, kBound, 0,
    op(spv::OpCapability, 2), spv::CapabilityShader,
    op(spv::OpMemoryModel, 3), spv::AddressingModelLogical, spv::MemoryModelGLSL450,
    op(spv::OpEntryPoint, 5), spv::ExecutionModelFragment, kMain,
        'm' | 'a' << 8 | 'i' << 16 | 'n' << 24, 0,
    op(spv::OpExecutionMode, 3), kMain, spv::ExecutionModeOriginUpperLeft,
    op(spv::OpTypeVoid, 2), kVoid,
    op(spv::OpTypeFunction, 3), kSignature, kVoid,
    op(spv::OpFunction, 5), kVoid, kMain, spv::FunctionControlMaskNone, kSignature,
    op(spv::OpLabel, 2), kBlock,
    op(spv::OpReturn, 1),
    op(spv::OpFunctionEnd, 1)});
// clang-format on

bool tests_early(const Shader& shader) {
  return shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT && declares_early_tests(shader.code);
}

}  // namespace

std::span<const std::uint32_t> empty_fragment_shader() { return kEmptyFragmentShader; }

void remove_clip_capability(Words& code) {
  for (auto at = code.begin() + kHeaderWords; *at == op(spv::OpCapability, 2);) {
    at = at[1] == spv::CapabilityClipDistance ? code.erase(at, at + 2) : at + 2;
  }
}

void plan_clipping(Job& job, bool device_can_clip) {
  if (std::ranges::none_of(job.shaders, declares_clip_distance, &Shader::code)) return;
  if (device_can_clip && std::ranges::any_of(job.shaders, tests_early)) return;
  job.lowerings.clip = true;
  job.state.rasterization.clipping.as_varyings = true;
  if (std::ranges::count(job.shaders, VK_SHADER_STAGE_FRAGMENT_BIT, &Shader::stage) == 0) {
    job.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, std::as_bytes(empty_fragment_shader())});
  }
}

}  // namespace sinter::layer
