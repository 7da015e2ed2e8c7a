#include "device/verify/plan.hpp"

#include <algorithm>

#include "device/verify/text.hpp"

namespace sinter::device {
namespace {

std::uint32_t newest_spirv(std::uint32_t api_version) {
  if (api_version >= VK_API_VERSION_1_3) return 0x10600;
  return api_version >= VK_API_VERSION_1_2 ? 0x10500 : 0x10300;
}

void check_stage(const Context& context, const Stage& stage) {
  stage.flag();
  const std::uint32_t version = stage.binary().spirv[1];
  if (version > newest_spirv(context.api_version())) {
    throw Unsupported(concat("the device cannot run SPIR-V 1.", version >> 8 & 0xff));
  }
  for (const auto& [capability, name] : stage.module().capabilities) {
    context.features().require_capability(capability, name);
  }
  if (stage.find_mode(spv::ExecutionMode::OriginLowerLeft) != nullptr ||
      stage.uses(spv::BuiltIn::VertexId) || stage.uses(spv::BuiltIn::InstanceId)) {
    throw Unsupported("cannot run a shader for OpenGL");
  }
}

/// Workgroups that cannot tell themselves apart would race, so there are several only along the
/// axes where the shader probably expects them.
std::array<std::uint32_t, 3> choose_workgroups(const Context& context, const Stage& stage) {
  const auto& size = stage.entry().workgroup_size;
  const VkPhysicalDeviceLimits& limits = context.properties().limits;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    invocations *= size[axis];
    if (size[axis] == 0 || size[axis] > limits.maxComputeWorkGroupSize[axis] ||
        invocations > limits.maxComputeWorkGroupInvocations) {
      throw Unsupported("the device cannot run a workgroup of this size");
    }
  }
  if (!stage.uses(spv::BuiltIn::GlobalInvocationId) && !stage.uses(spv::BuiltIn::WorkgroupId)) {
    return {1, 1, 1};
  }
  return {std::max(2U, kScreen.width / size[0]),
          size[1] > 1 ? std::max(2U, kScreen.height / size[1]) : 1, size[2] > 1 ? 2U : 1U};
}

}  // namespace

ResourceId Plan::add_buffer(Contents buffer, bool read_back) {
  layout.resources.push_back({.bytes = buffer.bytes(), .read_back = read_back});
  contents.push_back(std::move(buffer));
  return count_of(contents) - 1;
}

ResourceId Plan::add_image(const Format& format, const ImageShape& shape, Role role,
                           std::string label, bool read_back) {
  const bool copyable = shape.samples == VK_SAMPLE_COUNT_1_BIT;
  Contents texels = texel_contents(format, copyable ? shape.texels() : 0);
  texels.role = role;
  texels.label = std::move(label);
  const ResourceId id = add_buffer(std::move(texels), read_back);
  layout.resources[id].format = format.format;
  layout.resources[id].image = shape;
  return id;
}

std::uint32_t Plan::free_binding() const {
  std::uint32_t binding = 0;
  for (const Descriptor& descriptor : layout.descriptors) {
    if (descriptor.set == 0) binding = std::max(binding, descriptor.binding + 1);
  }
  return binding;
}

void Plan::bind(ResourceId resource, VkDescriptorType type, VkShaderStageFlags stages) {
  layout.descriptors.push_back({0, free_binding(), type, stages, {resource}});
}

Plan make_plan(const Context& context, const Program& before, const Program& after,
               const Binary* preamble) {
  for (const Stage& stage : before) check_stage(context, stage);
  for (const Stage& stage : after) check_stage(context, stage);
  Plan plan;
  if (before.front().model() == spv::ExecutionModel::GLCompute) {
    plan.launch.workgroups = choose_workgroups(context, before.front());
  } else {
    plan.layout.graphics = {.extent = kScreen};
  }
  plan_bindings(plan, context, before, after, preamble);
  if (plan.layout.graphics) plan_graphics(plan, context, before);
  return plan;
}

}  // namespace sinter::device
