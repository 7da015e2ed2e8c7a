#include "layer/compile.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "layer/declarations.hpp"
#include "sinter/reflection.hpp"

namespace sinter::layer {
namespace {

struct StageKind {
  VkShaderStageFlagBits stage;
  std::string_view name;
  std::uint32_t execution_model;
};
constexpr std::array<StageKind, 8> kStageKinds = {{
    {VK_SHADER_STAGE_VERTEX_BIT, "vert", spv::ExecutionModelVertex},
    {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "tesc", spv::ExecutionModelTessellationControl},
    {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, "tese",
     spv::ExecutionModelTessellationEvaluation},
    {VK_SHADER_STAGE_GEOMETRY_BIT, "geom", spv::ExecutionModelGeometry},
    {VK_SHADER_STAGE_FRAGMENT_BIT, "frag", spv::ExecutionModelFragment},
    {VK_SHADER_STAGE_COMPUTE_BIT, "comp", spv::ExecutionModelGLCompute},
    {VK_SHADER_STAGE_TASK_BIT_EXT, "task", spv::ExecutionModelTaskEXT},
    {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh", spv::ExecutionModelMeshEXT},
}};
constexpr StageKind kOtherStage = {VK_SHADER_STAGE_ALL, "other", spv::ExecutionModelMax};

const StageKind& kind_of(VkShaderStageFlagBits stage) {
  const auto* found = std::ranges::find(kStageKinds, stage, &StageKind::stage);
  return found != kStageKinds.end() ? *found : kOtherStage;
}

/// Vulkan ignores values for constants that the module lacks, which Sinter would refuse.
Result<std::vector<Specialization>> values_for(const Module& module,
                                               const VkSpecializationInfo* info) {
  std::vector<Specialization> values;
  if (info == nullptr || info->mapEntryCount == 0) return values;
  const Result<Reflection> reflection = reflect(module);
  if (!reflection) return reflection.error();
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    const auto& constants = reflection->spec_constants;
    if (std::ranges::count(constants, entry.constantID, &reflection::SpecConstant::id) == 0) {
      continue;
    }
    Specialization::Bits value = {0};
    if (entry.size > sizeof value.bits || entry.offset + entry.size > info->dataSize) {
      return Error{ErrorKind::InvalidOption, "specialisation constant " +
                                                 std::to_string(entry.constantID) +
                                                 " has a wrong size or offset"};
    }
    std::memcpy(&value.bits, static_cast<const std::byte*>(info->pData) + entry.offset, entry.size);
    values.push_back({entry.constantID, value});
  }
  return values;
}

Result<void> freeze(Module& module, const VkSpecializationInfo* info, const Settings& settings) {
  Result<std::vector<Specialization>> values = values_for(module, info);
  if (!values) return values.error();
  return module.optimize({.level = Level::None,
                          .specializations = *std::move(values),
                          .freeze_specialization = true,
                          .disabled_passes = settings.optimizer.disabled_passes});
}

Error in_stage(const Shader& shader, Error error) {
  error.message.insert(0, std::string(short_name(shader.stage)) + ": ");
  return error;
}

Result<Outcome> try_compile(const Job& job, const Settings& settings, bool linked) {
  Outcome outcome = {.linked = linked};
  std::vector<Module> modules;
  LinkOptions link_options = {.optimizer = settings.optimizer};
  for (const Shader& shader : job.shaders) {
    Result<Module> module = prepare(shader, settings);
    if (!module) return in_stage(shader, module.error());
    modules.push_back(*std::move(module));
    link_options.labels.emplace_back(short_name(shader.stage));
  }
  if (job.lowerings.any() || (linked && job.idle_outputs != 0)) {
    // Every stage is about to be optimised anyway.
    const Options options = {.level = Level::None, .exact = settings.optimizer.exact};
    const Result<LoweredState> lowered = lower(modules, state_to_lower(job, linked), options);
    if (!lowered) return lowered.error();
    outcome.state = *lowered;
  }
  if (linked) {
    link_options.layout = job.layout;
    link_options.optimizer.prune_unused = true;
    if (const auto done = link(modules, link_options); !done) return done.error();
  }
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const Result<void> done = linked ? Result<void>() : modules[i].optimize(settings.optimizer);
    Result<Words> words = done ? modules[i].write() : done.error();
    if (!words) return in_stage(job.shaders[i], words.error());
    outcome.code.push_back(*std::move(words));
  }
  return outcome;
}

/// Drivers tolerate stages that do not quite fit together, so those are compiled apart.
Outcome compile_somehow(const Job& job, const Settings& settings) {
  if (!job.obstacle.empty()) return {.reason = job.obstacle};
  std::string link_failure;
  if (settings.link && job.shaders.size() > 1) {
    Result<Outcome> linked = try_compile(job, settings, true);
    if (linked) return *std::move(linked);
    link_failure = linked.error().message;
  }
  Result<Outcome> apart = try_compile(job, settings, false);
  if (!apart) return {.reason = apart.error().message};
  apart->reason = link_failure;
  return *std::move(apart);
}

}  // namespace

Outcome compile(const Job& job, const Settings& settings) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = compile_somehow(job, settings);
  outcome.time = std::chrono::steady_clock::now() - start;
  return outcome;
}

Result<Module> prepare(const Shader& shader, const Settings& settings) {
  if (shader.code.empty()) return Error{ErrorKind::Unsupported, "it is not given as SPIR-V"};
  Result<Module> module = Module::read(shader.code);
  if (!module) return module;
  const Result<void> selected =
      select_entry_point(*module, shader.entry_point, kind_of(shader.stage).execution_model);
  if (!selected) return selected.error();
  if (declares_specialization(shader.code)) {
    const Result<void> frozen = freeze(*module, shader.specialization, settings);
    if (!frozen) return frozen.error();
  }
  if (settings.vectorize_uniforms) {
    const Result<void> done = run_passes(*module, {{kVectorizeUniforms}});
    if (!done) return done.error();
  }
  if (shader.drops_second_source) {
    const Result<void> done = run_passes(*module, {{"drop-second-source"}});
    if (!done) return done.error();
  }
  return module;
}

PipelineState state_to_lower(const Job& job, bool linked) {
  PipelineState state = job.state;
  for (std::uint32_t i = 0; linked && i < state::kMaxAttachments; ++i) {
    if ((job.idle_outputs >> i & 1) == 0) continue;
    // As nothing is written, any format will do.
    state.color_output.attachments[i] = {.format = VK_FORMAT_R8G8B8A8_UNORM, .color_write_mask = 0};
  }
  return state;
}

std::string_view short_name(VkShaderStageFlagBits stage) { return kind_of(stage).name; }

}  // namespace sinter::layer
