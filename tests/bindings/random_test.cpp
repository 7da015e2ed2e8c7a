// Runs a model of each random shader, and then the shader after random tables. The second layout is
// made as an application would make it: from reflection and duties alone.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "device/device.hpp"
#include "device/rig.hpp"
#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"
#include "tests/bindings/generator.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using device::Descriptor;
using Topic = reflection::Duty::Topic;

constexpr std::uint32_t kTrialsPerRound = 12;
constexpr std::size_t kTexelBytes = 16;

struct World {
  device::Layout layout = {.push_constant_bytes = 4};
  device::Inputs inputs = {.push_constants = {std::byte{1}, {}, {}, {}}};

  /// Full of small whole floats, whose sums are exact.
  device::ResourceId add(device::Random& random, std::optional<std::uint32_t> levels) {
    device::Resource resource = {.bytes = kTexelBytes * kPictureSide * kPictureSide,
                                 .read_back = true};
    if (levels) {
      resource.format = VK_FORMAT_R32G32B32A32_SFLOAT;
      resource.image = {.extent = {kPictureSide, kPictureSide, 1}, .levels = *levels};
      resource.bytes = kTexelBytes * resource.image->texels();
    }
    std::vector<float> floats(resource.bytes / 4);
    for (float& each : floats) each = static_cast<float>(random.below(100));
    std::memcpy(inputs.resources.emplace_back(resource.bytes).data(), floats.data(),
                resource.bytes);
    layout.resources.push_back(resource);
    return static_cast<device::ResourceId>(layout.resources.size() - 1);
  }

  World(device::Random& random, const BindingTrial& trial) {
    for (const Slot& slot : trial.slots) {
      Descriptor descriptor = {slot.set, slot.binding, slot.type, VK_SHADER_STAGE_ALL, {}};
      std::optional<std::uint32_t> levels;
      if (slot.type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
          slot.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
        levels = 4;
      }
      if (slot.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) levels = 1;
      const std::uint32_t first_mode = random.below(4);
      for (std::uint32_t i = 0; i < std::max(slot.length, 1U); ++i) {
        descriptor.resources.push_back(add(random, levels));
        descriptor.address_modes.push_back(static_cast<VkSamplerAddressMode>((first_mode + i) % 4));
      }
      layout.descriptors.push_back(descriptor);
    }
    if (trial.stages.size() == 1) return;
    layout.graphics = {.extent = {kPictureSide, kPictureSide}};
    layout.graphics->colours = {add(random, 1)};
  }
};

/// Fills in what a duty says of the descriptor.
void follow(const reflection::Duty& duty, const device::Layout& old, Descriptor& descriptor) {
  const Descriptor& source = *old.find(duty.source_set.value(), duty.source_binding.value());
  std::size_t length = source.resources.size();
  if (duty.count && duty.topic == Topic::ImagePart) length *= *duty.count;
  if (duty.first) length = 1;
  if (descriptor.resources.empty()) descriptor.resources.resize(length);
  descriptor.address_modes.resize(descriptor.resources.size());
  for (std::uint32_t i = 0; i < descriptor.resources.size(); ++i) {
    std::uint32_t from = duty.first.value_or(i);
    if (duty.count) from = duty.topic == Topic::ImagePart ? i / *duty.count : i % *duty.count;
    if (duty.topic != Topic::SamplerPart) descriptor.resources[i] = source.resources.at(from);
    if (duty.topic != Topic::ImagePart) descriptor.address_modes[i] = source.address_modes.at(from);
  }
}

device::Layout new_layout(const device::Layout& old, std::span<const Module> modules) {
  constexpr std::size_t kMostUnsized = 9;
  constexpr std::uint32_t kOutOfReach = 500;
  device::Layout layout = old;
  // The rig wants a use for every image, so the old descriptors stay, out of reach.
  for (Descriptor& descriptor : layout.descriptors) descriptor.binding += kOutOfReach;
  for (const Module& module : modules) {
    const Reflection found = or_throw(reflect(module));
    for (const reflection::Binding& binding : found.bindings) {
      if (layout.find(binding.set, binding.binding) != nullptr) continue;
      Descriptor descriptor = {binding.set,
                               binding.binding,
                               static_cast<VkDescriptorType>(binding.kind),
                               VK_SHADER_STAGE_ALL,
                               {}};
      std::vector<reflection::Duty> duties = found.duties;
      std::erase_if(duties, [&](const reflection::Duty& duty) {
        return duty.set != binding.set || duty.binding != binding.binding;
      });
      // The image says how long an array is.
      std::ranges::sort(duties, {}, &reflection::Duty::topic);
      if (duties.size() == 1 && duties[0].topic == Topic::SamplerPart && duties[0].count)
        descriptor.resources.resize(binding.count != 0 ? binding.count : kMostUnsized);
      for (const reflection::Duty& duty : duties) follow(duty, old, descriptor);
      layout.descriptors.push_back(duties.empty() ? *old.find(binding.set, binding.binding)
                                                  : descriptor);
    }
  }
  return layout;
}

device::Outputs run(const device::Device& device, const device::Layout& layout,
                    const device::Inputs& inputs, const std::vector<Words>& stages) {
  std::vector<device::Shader> shaders = {
      {layout.graphics ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_COMPUTE_BIT, stages[0]}};
  if (layout.graphics) shaders.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, stages[1]});
  device::Rig rig(device.context(), layout);
  device::Launch launch = {.pipeline = rig.compile(shaders), .vertices = 3};
  if (!layout.graphics) launch.workgroups = {1, 1, 1};
  return rig.run(inputs, {&launch, 1});
}

void check(const device::Device& device, device::Random random) {
  const BindingTrial trial(random);
  const World world(random, trial);
  const std::string env = random.one_in(2) ? "vulkan1.1" : "vulkan1.2";
  std::vector<Words> before;
  std::vector<Module> modules;
  for (std::size_t i = 0; i < trial.stages.size(); ++i) {
    before.push_back(compile_glsl(trial.glsl(i, /*is_model=*/true), trial.stages[i], env));
    const Words input = compile_glsl(trial.glsl(i, /*is_model=*/false), trial.stages[i], env);
    modules.push_back(or_throw(Module::read(as_bytes(input))));
  }
  SCOPED_TRACE(trial.glsl(modules.size() - 1, /*is_model=*/false));

  PipelineOptions options;
  options.optimizer = {.level = static_cast<Level>(random.below(3)), .verify_each = true};
  options.state = {.bindings = trial.tables};
  options.link = modules.size() == 2 && random.one_in(2);
  or_throw(compile(modules, options));
  std::vector<Words> after;
  for (Module& module : modules) {
    ASSERT_EQ(validation_error(after.emplace_back(or_throw(module.write())), env), "");
  }

  const device::Outputs expected = run(device, world.layout, world.inputs, before);
  ASSERT_TRUE(expected != world.inputs.resources);
  EXPECT_TRUE(run(device, new_layout(world.layout, modules), world.inputs, after) == expected);
}

TEST(Random, TablesKeepWhatShadersCompute) {
  const device::Device device = or_throw(device::Device::open(
      {.on_validation_error = [](std::string_view text) { ADD_FAILURE() << text; }}));
  if (!device.context().features().has("runtimeDescriptorArray"))
    GTEST_SKIP() << "the device cannot index arrays of descriptors";
  const auto round = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  for (std::uint32_t i = 0; i < kTrialsPerRound; ++i) {
    SCOPED_TRACE(testing::Message() << "round " << round << ", trial " << i);
    check(device, device::Random(round, i));
  }
}

}  // namespace
}  // namespace sinter::test
