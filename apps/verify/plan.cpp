#include "verify/plan.hpp"

#include <algorithm>

#include "verify/bindless.hpp"

namespace sinter::device {
namespace {

/// Workgroups that cannot tell themselves apart would race, so there are several only along the
/// axes where the shader probably expects them.
std::array<std::uint32_t, 3> choose_workgroups(const Stage& stage) {
  const auto& size = stage.entry().workgroup_size;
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

std::vector<Shader> Plan::complete(std::vector<Shader> stages) const {
  stages.insert(stages.end(), partners.begin(), partners.end());
  std::ranges::sort(stages, {}, &Shader::stage);
  return stages;
}

void Plan::bind(ResourceId resource, VkDescriptorType type, VkShaderStageFlags stages) {
  layout.descriptors.push_back({0, free_binding(), type, stages, {resource}});
}

Result<Sides> prepare_sides(std::span<const Binary> before, std::span<const Binary> after,
                            const Frozen& frozen, const Binary* preamble) {
  Sides sides = {{before.begin(), before.end()}, {after.begin(), after.end()}};
  if (const auto done = set_defaults(sides, frozen); !done) return done.error();
  separate_bindings(sides, preamble);
  for (auto& side : sides) std::ranges::for_each(side, wrap_descriptor_indices);
  return sides;
}

Plan make_plan(const Context& context, const Program& before, const Program& after,
               const Binary* preamble) {
  for (const Stage& stage : before) check_stage(context, stage);
  for (const Stage& stage : after) check_stage(context, stage);
  Plan plan;
  if (before.front().model() == spv::ExecutionModel::GLCompute) {
    plan.launch.workgroups = choose_workgroups(before.front());
  } else {
    plan.layout.graphics = {.extent = kScreen};
  }
  plan_bindings(plan, context, before, after, preamble);
  if (plan.layout.graphics) plan_graphics(plan, context, before);
  return plan;
}

}  // namespace sinter::device
