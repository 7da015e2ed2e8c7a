#include "layer/emulation/clipping.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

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

/// Whether the module declares an instruction of this first word that ends in these words.
bool declares(std::span<const std::byte> code, std::uint32_t first,
              std::initializer_list<std::uint32_t> last) {
  constexpr std::size_t kWord = sizeof first;
  constexpr std::size_t kHeaderBytes = 5 * kWord;
  for (std::size_t at = kHeaderBytes; at + kWord <= code.size();) {
    std::uint32_t word = 0;
    std::memcpy(&word, &code[at], kWord);
    at += (word >> spv::WordCountShift) * kWord;
    if (word <= spv::OpCodeMask || word == op(spv::OpFunction, 5) || at > code.size()) break;
    const std::size_t bytes = last.size() * kWord;
    if (word == first && std::memcmp(&code[at - bytes], last.begin(), bytes) == 0) return true;
  }
  return false;
}

bool tests_early(const Shader& shader) {
  return shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT &&
         declares(shader.code, op(spv::OpExecutionMode, 3), {spv::ExecutionModeEarlyFragmentTests});
}

}  // namespace

bool declares_clip_distance(std::span<const std::byte> code) {
  return declares(code, op(spv::OpCapability, 2), {spv::CapabilityClipDistance}) ||
         declares(code, op(spv::OpDecorate, 4), {spv::DecorationBuiltIn, spv::BuiltInClipDistance});
}

std::span<const std::uint32_t> empty_fragment_shader() { return kEmptyFragmentShader; }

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
