#include "verify/plan.hpp"

#include <algorithm>

#include "verify/bindless.hpp"

namespace sinter::device {
namespace {

/// What so many doublings multiply x and y by.
VkExtent2D growth_of(std::uint32_t doublings) {
  return {1U << (doublings - doublings / 2), 1U << doublings / 2};
}

/// There are several only along the axes where the shader probably expects them.
std::array<std::uint32_t, 3> choose_workgroups(const Stage& stage, std::uint32_t doublings) {
  if (!tells_workgroups_apart(stage)) return {1, 1, 1};
  const auto& size = stage.entry().workgroup_size;
  const std::uint32_t columns = std::max(2U, kScreen.width / size[0]);
  const std::uint32_t layers = size[2] > 1 ? 2 : 1;
  if (size[1] <= 1) return {columns << doublings, 1, layers};
  const auto [x, y] = growth_of(doublings);
  return {x * columns, y * std::max(2U, kScreen.height / size[1]), layers};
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

bool tells_workgroups_apart(const Stage& stage) {
  return stage.uses(spv::BuiltIn::GlobalInvocationId) || stage.uses(spv::BuiltIn::WorkgroupId);
}

Plan make_plan(const Context& context, const Program& before, const Program& after,
               const Binary* preamble, std::uint32_t doublings) {
  for (const Stage& stage : before) check_stage(context, stage);
  for (const Stage& stage : after) check_stage(context, stage);
  Plan plan;
  const bool is_compute = before.front().model() == spv::ExecutionModel::GLCompute;
  VkExtent3D& extent = plan.target.extent;
  if (is_compute || before.back().model() == spv::ExecutionModel::Fragment) {
    const auto [x, y] = growth_of(doublings);
    extent = {x * kScreen.width, y * kScreen.height, 1};
  } else if (context.is_for_timing()) {
    // Few pixels, so that the time is that of the vertices.
    extent = {kCells.width, kCells.height, 1};
    plan.launch.instances = 1U << doublings;
  }
  if (is_compute) {
    plan.launch.workgroups = choose_workgroups(before.front(), doublings);
  } else {
    plan.layout.graphics = {.extent = {extent.width, extent.height}};
  }
  plan_bindings(plan, context, before, after, preamble);
  if (plan.layout.graphics) plan_graphics(plan, context, before);
  return plan;
}

}  // namespace sinter::device
