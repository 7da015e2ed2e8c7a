// Graphics and compute pipelines. The driver gets a copy of each create-info, whose stages name new
// modules that last for the call.

#include "layer/context.hpp"
#include "layer/declarations.hpp"
#include "layer/emulation/blending.hpp"
#include "layer/emulation/clipping.hpp"
#include "layer/emulation/vertex_formats.hpp"

namespace sinter::layer {
namespace {

using StageInfo = VkPipelineShaderStageCreateInfo;

template <class T>
bool has(const T& info, VkStructureType type) {
  return find_in_chain<VkBaseInStructure>(info.pNext, type) != nullptr;
}

/// If not, `pStages` is to be ignored.
bool has_own_shaders(const VkGraphicsPipelineCreateInfo& info) {
  if (info.stageCount == 0) return false;
  if (const auto* part = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(info.pNext)) {
    return (part->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)) != 0;
  }
  const auto* parts = find_in_chain<VkPipelineLibraryCreateInfoKHR>(info.pNext);
  return !is_library(info) && (parts == nullptr || parts->libraryCount == 0);
}

/// The fragment outputs beyond the last colour attachment, where the create-info itself says which
/// that is. Two always stay: coverage may come from the first, and some drivers take the second as
/// the second source of blending.
std::uint32_t idle_outputs(const VkGraphicsPipelineCreateInfo& info, const Job& job) {
  const auto* rendering = find_in_chain<VkPipelineRenderingCreateInfo>(info.pNext);
  const auto shader = std::ranges::find(job.shaders, VK_SHADER_STAGE_FRAGMENT_BIT, &Shader::stage);
  if (rendering == nullptr || info.renderPass || shader == job.shaders.end() ||
      has(info, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT) ||
      has(info, VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR)) {
    return 0;
  }
  const std::uint32_t first =
      std::clamp(rendering->colorAttachmentCount, 2U, state::kMaxAttachments);
  // An array takes the Locations after its own too.
  return output_locations(shader->code) >> first != 0 ? ~0U << first : 0;
}

/// Rewrites the create-infos of one call, and keeps alive what they then point to.
class Rewriter {
 public:
  explicit Rewriter(Device& device) : device_(device) {}

  Copies copies;

  void rewrite(VkComputePipelineCreateInfo& info) {
    Job job = {.kind = "compute"};
    add_stage(job, info.stage);
    Outcome outcome = device_.process(job);
    if (!outcome.is_compiled()) return refuse_if_impossible(job, outcome);
    remove_distance_capabilities(device_.emulation.lacks, outcome.code.front());
    use_code(info.stage, outcome.code.front());
  }

  /// Returns what a draw with the pipeline will need.
  DrawNeeds rewrite(VkGraphicsPipelineCreateInfo& info) {
    DrawNeeds needs = {device_.objects.pipeline_layouts.find(info.layout)};
    if (!has_own_shaders(info)) return needs;
    Job job = {.kind = is_library(info) ? "library" : "graphics"};
    if (needs.layout) job.layout = needs.layout->visibility;
    for (const StageInfo& stage : std::span(info.pStages, info.stageCount)) add_stage(job, stage);
    job.idle_outputs = idle_outputs(info, job);
    if (has(info, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV)) {
      job.obstacle = "it has shader groups";
    }

    const Emulation& emulation = device_.emulation;
    if (emulation.lowers.reads_destination() && needs.layout) {
      plan_blending(device_, *needs.layout, copies, info, job);
    }
    plan_distances(emulation, info, job);
    const VertexPlan vertices =
        emulation.lowers.vertex_formats ? plan_vertex_formats(device_, info, job) : VertexPlan();
    if (emulation.lacks.blend && !uses_second_source(job.state)) {
      for (Shader& shader : job.shaders) {
        shader.drops_second_source =
            shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT && declares_second_source(shader.code);
      }
    }
    const Outcome outcome = device_.process(job);
    if (!outcome.is_compiled()) {
      refuse_if_impossible(job, outcome, vertices.is_needed);
      return needs;
    }
    use_vertex_plan(vertices, copies, info);

    // The shader that clipping may have added is of no use if nothing is rasterised.
    if (job.shaders.size() > info.stageCount && may_rasterize(info)) add_fragment_stage(info);
    const std::span<StageInfo> stages = copies.edit(info.pStages, info.stageCount);
    for (std::size_t i = 0; i < stages.size(); ++i) use_code(stages[i], outcome.code[i]);
    if (job.lowerings.reads_destination()) switch_off_blending(job, outcome, copies, info, needs);
    return needs;
  }

 private:
  void add_stage(Job& job, const StageInfo& stage) {
    Shader shader = {stage.stage, {}, stage.pName, stage.pSpecializationInfo};
    if (const auto code = device_.objects.modules.find(stage.module)) {
      // Another thread may replace the record, by creating an equal module.
      sources_.push_back(code);
      shader.code = std::as_bytes(std::span(*code));
    } else if (const auto* given = find_in_chain<VkShaderModuleCreateInfo>(stage.pNext)) {
      shader.code = std::as_bytes(std::span(given->pCode, given->codeSize / 4));
      if (!Copies::can_edit(stage.pNext, given->sType)) {
        job.obstacle = "a stage has an extension structure that the layer does not know";
      }
    }
    job.shaders.push_back(shader);
  }

  void add_fragment_stage(VkGraphicsPipelineCreateInfo& info) {
    copies.edit(info.pStages, info.stageCount++, 1).back() = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
        .pName = "main"};
    // The program's array has no place for it.
    if (auto* feedback = copies.edit_in_chain<VkPipelineCreationFeedbackCreateInfo>(info.pNext)) {
      std::fill_n(feedback->pPipelineStageCreationFeedbacks,
                  std::exchange(feedback->pipelineStageCreationFeedbackCount, 0),
                  VkPipelineCreationFeedback{});
    }
  }

  void use_code(StageInfo& stage, const Words& code) {
    modules_.push_back(make_module(device_.handle, device_.next, code));
    stage.module = modules_.back().get();
    copies.remove_from_chain(stage.pNext, kTypeOf<VkShaderModuleCreateInfo>);
  }

  /// The driver cannot be given a pipeline that needs a feature that only the layer has.
  void refuse_if_impossible(const Job& job, const Outcome& outcome,
                            bool lacks_format = false) const {
    const Lowerings& lacks = device_.emulation.lacks;
    const auto has_distances = [&](const Shader& shader) {
      return has_lacking_distances(lacks, shader.code);
    };
    if (lacks_format || (lacks.blend && uses_second_source(job.state)) ||
        std::ranges::any_of(job.shaders, &Shader::drops_second_source) ||
        (lacks.logic_op && job.lowerings.logic_op) ||
        std::ranges::any_of(job.shaders, has_distances)) {
      warn("cannot emulate what a pipeline needs: " + outcome.reason);
      throw CallFailed{VK_ERROR_UNKNOWN};
    }
  }

  Device& device_;
  std::vector<std::shared_ptr<const Words>> sources_;
  std::vector<Owned<VkShaderModule>> modules_;
};

VkResult create_compute_pipelines(Device& device, VkDevice handle, VkPipelineCache cache,
                                  std::uint32_t count, const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VkPipeline{});
  Rewriter rewriter(device);
  for (auto& info : rewriter.copies.edit(infos, count)) rewriter.rewrite(info);
  return device.next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
}

VkResult create_graphics_pipelines(Device& device, VkDevice handle, VkPipelineCache cache,
                                   std::uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                                   const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  std::fill_n(pipelines, count, VkPipeline{});
  Rewriter rewriter(device);
  std::vector<DrawNeeds> needs;
  for (auto& info : rewriter.copies.edit(infos, count)) needs.push_back(rewriter.rewrite(info));
  const VkResult result =
      device.next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
  if (!device.emulation.lowers.reads_destination()) return result;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!pipelines[i]) continue;
    device.emulation.pipelines.add(pipelines[i], std::make_shared<DrawNeeds>(needs[i]));
  }
  return result;
}

}  // namespace

Hooks pipeline_hooks() {
  return {SINTER_HOOK(CreateComputePipelines, create_compute_pipelines),
          SINTER_HOOK(CreateGraphicsPipelines, create_graphics_pipelines),
          SINTER_FORGET(Pipeline, emulation, pipelines)};
}

}  // namespace sinter::layer
