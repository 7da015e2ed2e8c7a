#include "device/rig.hpp"

#include <algorithm>
#include <cstring>

#include "device/stopwatch.hpp"

namespace sinter::device {
namespace {

Usage usage_of(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: return {.buffer = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: return {.buffer = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
      return {.buffer = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return {.buffer = VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: return {.image = VK_IMAGE_USAGE_STORAGE_BIT};
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT: return {.image = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
    default: return {.image = VK_IMAGE_USAGE_SAMPLED_BIT};
  }
}

std::vector<Storage> create_storage(const Context& context, Scope& scope, const Layout& layout) {
  if (context.is_for_statistics()) return {};
  std::vector<Usage> usages(layout.resources.size());
  const auto use = [&](std::optional<ResourceId> id, Usage usage) {
    if (!id) return;
    usages[*id].buffer |= usage.buffer;
    usages[*id].image |= usage.image;
  };
  for (const Descriptor& descriptor : layout.descriptors) {
    if (descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLER) continue;
    for (const ResourceId id : descriptor.resources) use(id, usage_of(descriptor.type));
  }
  if (const auto& graphics = layout.graphics) {
    use(graphics->vertex_buffer, {.buffer = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
    use(graphics->depth, {.image = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    for (const auto& id : graphics->feedback) {
      use(id, {.buffer = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT});
    }
    for (const auto& id : graphics->colours) {
      use(id, {.image = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    }
  }
  std::vector<Storage> storage;
  storage.reserve(usages.size());
  for (std::size_t id = 0; id < usages.size(); ++id) {
    storage.emplace_back(context, scope, layout.resources[id], usages[id]);
  }
  return storage;
}

VkPipelineShaderStageCreateFlags stage_flags(const Features& features, const Shader& shader) {
  const bool needed = shader.needs_whole_subgroups && features.has("computeFullSubgroups");
  return needed ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0;
}

}  // namespace

Rig::Rig(const Context& context, Layout layout)
    : context_(context),
      layout_(std::move(layout)),
      storage_(create_storage(context, scope_, layout_)),
      descriptors_(context, scope_, layout_, storage_) {
  if (layout_.graphics) {
    render_pass_.emplace(context, scope_, *layout_.graphics, layout_.resources, storage_);
  }
}

VkPipeline Rig::compile(std::span<const Shader> shaders, const SpecializationData& specialization) {
  const VkSpecializationInfo constants{count_of(specialization.entries),
                                       specialization.entries.data(), specialization.data.size(),
                                       specialization.data.data()};
  Scope modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const Shader& shader : shaders) {
    stages.push_back(
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .flags = stage_flags(context_.features(), shader),
         .stage = shader.stage,
         .module = context_.create_module(modules, shader.spirv),
         .pName = shader.entry_point.c_str(),
         .pSpecializationInfo = specialization.entries.empty() ? nullptr : &constants});
  }
  VkPipelineLayout layout = descriptors_.pipeline_layout();
  if (stages.front().stage != VK_SHADER_STAGE_COMPUTE_BIT) {
    return render_pass_.value().create_pipeline(scope_, layout, stages);
  }
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = context_.pipeline_flags(),
                                         .stage = stages.front(),
                                         .layout = layout};
  return context_.compile(scope_, info);
}

void Rig::write(const Inputs& inputs) const {
  for (std::size_t id = 0; id < storage_.size(); ++id) {
    if (const auto offset = layout_.resources[id].arena_offset) {
      const std::span<std::byte> arena = context_.arena().bytes;
      std::memset(&arena[*offset - Arena::kMargin], 0, Arena::kMargin);
      std::memset(&arena[*offset + layout_.resources[id].bytes], 0, Arena::kMargin);
    }
    std::ranges::copy(inputs.resources[id], storage_[id].bytes().begin());
  }
}

void Rig::record_run(VkCommandBuffer commands, const Inputs& inputs,
                     std::span<const Launch> launches) const {
  for (const Storage& storage : storage_) storage.record_upload(commands);
  context_.record_barrier(commands);
  for (const Launch& launch : launches) {
    record_launch(commands, inputs, launch);
    context_.record_barrier(commands);
  }
}

Outputs Rig::run(const Inputs& inputs, std::span<const Launch> launches) const {
  write(inputs);
  context_.submit([&](VkCommandBuffer commands) {
    record_run(commands, inputs, launches);
    for (std::size_t id = 0; id < storage_.size(); ++id) {
      if (layout_.resources[id].read_back) storage_[id].record_download(commands);
    }
    context_.record_barrier(commands);
  });
  Outputs outputs(storage_.size());
  for (std::size_t id = 0; id < storage_.size(); ++id) {
    const auto bytes = storage_[id].bytes();
    if (layout_.resources[id].read_back) outputs[id].assign(bytes.begin(), bytes.end());
  }
  return outputs;
}

void Rig::load(Inputs inputs, std::span<const Launch> preparations) {
  write(inputs);
  context_.submit([&](VkCommandBuffer commands) { record_run(commands, inputs, preparations); });
  loaded_ = std::move(inputs);
  loaded_.resources.clear();
}

std::vector<double> Rig::time(std::span<const Launch> launches) const {
  const auto is_drawn_to = [&](ResourceId id) {
    const auto& graphics = layout_.graphics;
    return graphics &&
           (graphics->depth == id || std::ranges::count(graphics->colours, std::optional(id)) != 0);
  };
  Stopwatch stopwatch(context_, count_of(launches));
  context_.submit([&](VkCommandBuffer commands) {
    for (const Launch& launch : launches) {
      for (ResourceId id = 0; id < storage_.size(); ++id) {
        if (!layout_.resources[id].read_back || is_drawn_to(id)) continue;
        storage_[id].record_upload(commands);
      }
      stopwatch.record_lap(commands, [&] { record_launch(commands, loaded_, launch); });
    }
  });
  return stopwatch.seconds();
}

void Rig::record_launch(VkCommandBuffer commands, const Inputs& inputs,
                        const Launch& launch) const {
  const Functions& vk = context_.vk();
  const VkPipelineBindPoint point =
      launch.workgroups ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vk.CmdBindPipeline(commands, point, launch.pipeline);
  descriptors_.record_bind(commands, point, inputs.linear);
  if (!inputs.push_constants.empty()) {
    vk.CmdPushConstants(commands, descriptors_.pipeline_layout(), VK_SHADER_STAGE_ALL, 0,
                        count_of(inputs.push_constants), inputs.push_constants.data());
  }
  if (launch.workgroups) {
    const auto [x, y, z] = *launch.workgroups;
    vk.CmdDispatch(commands, x, y, z);
  } else {
    render_pass_.value().record_draw(commands, launch);
  }
}

}  // namespace sinter::device
