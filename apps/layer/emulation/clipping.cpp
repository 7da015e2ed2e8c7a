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

bool may_be_wireframe(const VkGraphicsPipelineCreateInfo& info) {
  return is_dynamic(info, VK_DYNAMIC_STATE_POLYGON_MODE_EXT) ||
         (info.pRasterizationState != nullptr &&
          info.pRasterizationState->polygonMode != VK_POLYGON_MODE_FILL);
}

}  // namespace

std::span<const std::uint32_t> empty_fragment_shader() { return kEmptyFragmentShader; }

bool has_lacking_distances(const Lowerings& lacks, std::span<const std::byte> code) {
  return (lacks.clip && declares_clip_distance(code)) ||
         (lacks.cull && declares_cull_distance(code));
}

void remove_distance_capabilities(const Lowerings& lacks, Words& code) {
  for (auto at = code.begin() + kHeaderWords; *at == op(spv::OpCapability, 2);) {
    const bool is_lacking = (lacks.clip && at[1] == spv::CapabilityClipDistance) ||
                            (lacks.cull && at[1] == spv::CapabilityCullDistance);
    at = is_lacking ? code.erase(at, at + 2) : at + 2;
  }
}

void plan_distances(const Emulation& emulation, const VkGraphicsPipelineCreateInfo& info,
                    Job& job) {
  const auto declares = [&](auto test) {
    return std::ranges::any_of(job.shaders, test, &Shader::code);
  };
  const bool clips = emulation.lowers.clip && declares(declares_clip_distance);
  const bool culls = emulation.lowers.cull && declares(declares_cull_distance);
  if (!clips && !culls) return;
  const bool is_early = std::ranges::any_of(job.shaders, tests_early);
  job.lowerings.clip = clips && (emulation.lacks.clip || !is_early);
  job.lowerings.cull = culls && (emulation.lacks.cull || !(is_early || may_be_wireframe(info)));
  if (!job.lowerings.clip && !job.lowerings.cull) return;
  job.state.rasterization.clipping.as_varyings = job.lowerings.clip;
  job.state.rasterization.culling.as_varyings = job.lowerings.cull;
  if (std::ranges::count(job.shaders, VK_SHADER_STAGE_FRAGMENT_BIT, &Shader::stage) == 0) {
    job.shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, std::as_bytes(empty_fragment_shader())});
  }
}

}  // namespace sinter::layer
