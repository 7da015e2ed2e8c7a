// Each trial runs once as written, with the device's own feature, and once lowered, with the
// samplers that its duties ask for. SINTER_TRIALS and SINTER_SEED choose the trials.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "device/rig.hpp"
#include "json/files.hpp"
#include "sinter/reflection.hpp"
#include "tests/samplers/trial.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using device::Random;
using Topic = reflection::Duty::Topic;
using Results = std::vector<double>;

// A result may be this far from the device's, plus as far as the device's own moves when a probe is
// nudged by these: a device rounds coordinates and levels, and nearest filters jump.
constexpr double kTolerance = 1.0 / 1024;
constexpr double kToleranceOfBytes = 3.0 / 255;
constexpr float kNudgeOfPlace = 1.0F / 4096;
constexpr float kNudgeOfLod = 1.0F / 8;

template <class T>
device::Bytes bytes_of(const T& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return {bytes.begin(), bytes.end()};
}

std::vector<Probe> make_probes(Random& random, const Trial& trial) {
  std::vector<Probe> probes(kProbes);
  const auto between = [&](double low, double high) {
    return static_cast<float>(random.between(low, high));
  };
  for (Probe& probe : probes) {
    const float step = std::exp2(between(-5.5, -1));
    for (std::uint32_t i = 0; i < trial.axes; ++i) {
      probe.place[i] = trial.is_cube() ? between(-1, 1) : between(-0.3, 1.3);
      probe.dx[i] = step * between(-1, 1);
      probe.dy[i] = step * between(-1, 1);
    }
    probe.place[trial.axes] = static_cast<float>(random.below(2));
    probe.reference = between(-0.2, 1.2);
    probe.lod = between(-1, 3.5);
    probe.divisor = between(0.5, 2);
    probe.min_lod = between(0, 1);
  }
  return probes;
}

std::vector<Probe> nudged(std::vector<Probe> probes, const Trial& trial, std::uint32_t way,
                          float share) {
  const float lod = share * ((way & 1) != 0 ? kNudgeOfLod : -kNudgeOfLod);
  for (Probe& probe : probes) {
    for (std::uint32_t i = 0; i < trial.axes; ++i) {
      probe.place[i] += (way >> (i + 1) & 1) != 0 ? kNudgeOfPlace : -kNudgeOfPlace;
      probe.dx[i] *= std::exp2(lod);
      probe.dy[i] *= std::exp2(lod);
    }
    probe.lod += lod / 16;
  }
  return probes;
}

/// Depths are often just 0 or 1, which a clamped reference may equal. With `widens`, it is the D32
/// image that stands for a D16 one.
device::Bytes make_texels(Random random, const Trial& trial, bool widens) {
  const std::size_t bytes = std::size_t{trial.shape.texels()} * trial.texel_bytes;
  std::vector<std::uint16_t> codes(bytes / 2);
  for (std::uint16_t& code : codes) {
    code = static_cast<std::uint16_t>(trial.is_shadow && random.one_in(3) ? 0xFFFF * random.below(2)
                                                                          : random.next());
  }
  const bool holds_floats = widens || trial.format == VK_FORMAT_D32_SFLOAT ||
                            trial.format == VK_FORMAT_R32G32_SFLOAT ||
                            trial.format == VK_FORMAT_R32G32B32A32_SFLOAT;
  if (!holds_floats) return bytes_of(codes);
  std::vector<float> floats(widens ? codes.size() : bytes / 4);
  for (std::size_t i = 0; i < floats.size(); ++i) floats[i] = static_cast<float>(codes[i]) / 0xFFFF;
  return bytes_of(floats);
}

/// What the application sets up for the binding that has state.
struct Setup {
  VkSamplerCreateInfo sampler;
  device::ImageShape shape;
  bool has_white_sampler = false;
  bool widens_depths = false;
};

Setup follow_duties(const Trial& trial, const Words& spirv) {
  Setup setup = {trial.sampler, trial.shape, false, trial.format == VK_FORMAT_D16_UNORM};
  VkSamplerCreateInfo& sampler = setup.sampler;
  for (const auto& duty : or_throw(reflect(or_throw(Module::read(as_bytes(spirv))))).duties) {
    if (duty.topic == Topic::NoLodBias) sampler.mipLodBias = 0;
    if (duty.topic == Topic::IdentitySwizzle) setup.shape.components = {};
    if (duty.topic == Topic::WhiteBorderSampler) setup.has_white_sampler = true;
    if (duty.topic == Topic::BlackBorder) {
      sampler.borderColor = trial.is_integer() ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                               : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
    }
    if (duty.topic != Topic::PlainSampler) continue;
    sampler.compareEnable = VK_FALSE;
    sampler.magFilter = sampler.minFilter = VK_FILTER_NEAREST;
    sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST;
    sampler.minLod = 0;
    sampler.maxLod = VK_LOD_CLAMP_NONE;
  }
  return setup;
}

class Run {
 public:
  Run(const device::Context& context, const Trial& trial, const Words& spirv, const Setup& setup)
      : trial_(trial), rig_(context, lay_out(setup)) {
    launch_.vertices = trial.stage == "vert" ? kProbes : 3;
    if (trial.stage == "comp") launch_.workgroups = {kProbes, 1, 1};
    std::vector<device::Shader> shaders = {
        {trial.stage == "comp" ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_VERTEX_BIT, spirv}};
    if (trial.stage == "frag") {
      static const Words kCover = compile_glsl(
          "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, "
          "gl_VertexIndex == 2 ? 3 : -1, 0, 1); }",
          "vert", "vulkan1.1");
      shaders = {{VK_SHADER_STAGE_VERTEX_BIT, kCover}, {VK_SHADER_STAGE_FRAGMENT_BIT, spirv}};
    }
    launch_.pipeline = rig_.compile(shaders);
  }

  Results operator()(const std::vector<Probe>& probes) {
    inputs_.resources[0] = bytes_of(probes);
    const device::Bytes bytes = rig_.run(inputs_, {&launch_, 1})[1];
    Results results;
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &bytes[at], sizeof bits);
      const bool is_lod = trial_.reads[at / 16 / kProbes].starts_with("vec4(textureQueryLod");
      results.push_back(trial_.is_integer() && !is_lod ? bits : double{std::bit_cast<float>(bits)});
    }
    return results;
  }

 private:
  /// The other binding has another image, with no swizzle, and a sampler of the device's own.
  device::Layout lay_out(const Setup& setup) {
    device::Layout layout = {
        .resources = {{sizeof(Probe) * kProbes},
                      {.bytes = 16 * trial_.reads.size() * kProbes, .read_back = true}},
        .push_constant_bytes = sizeof trial_.push_constants};
    inputs_ = {{{}, device::Bytes(layout.resources[1].bytes, std::byte{0xFF})},
               bytes_of(trial_.push_constants)};
    const auto bind = [&](std::uint32_t binding, VkDescriptorType type,
                          const std::vector<device::ResourceId>& resources,
                          const VkSamplerCreateInfo& sampler = {}) {
      layout.descriptors.push_back(
          {0, binding, type, VK_SHADER_STAGE_ALL, resources, false, sampler});
      if (sampler.borderColor > VK_BORDER_COLOR_INT_OPAQUE_WHITE)
        layout.descriptors.back().sampler->pNext = &border_;
    };
    bind(0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {0});
    bind(1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {1});
    for (const std::uint32_t binding : {kImageBinding, kOtherBinding}) {
      const bool has_state = binding == kImageBinding;
      const bool widens = has_state && setup.widens_depths;
      device::ImageShape shape = setup.shape;
      if (!has_state) shape.components = {};
      std::vector<device::ResourceId> images;
      for (std::uint32_t i = 0; i < (trial_.is_array ? 2 : 1); ++i) {
        images.push_back(device::count_of(layout.resources));
        inputs_.resources.push_back(make_texels(Random(binding + i), trial_, widens));
        layout.resources.push_back({inputs_.resources.back().size(),
                                    widens ? VK_FORMAT_D32_SFLOAT : trial_.format, shape});
      }
      const VkSamplerCreateInfo& sampler = has_state ? setup.sampler : trial_.sampler;
      bind(binding,
           trial_.is_separate ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                              : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
           images, sampler);
      if (trial_.is_separate) bind(binding + 1, VK_DESCRIPTOR_TYPE_SAMPLER, images, sampler);
    }
    VkSamplerCreateInfo white = setup.sampler;
    white.borderColor =
        trial_.is_integer() ? VK_BORDER_COLOR_INT_OPAQUE_WHITE : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    if (setup.has_white_sampler) bind(kWhiteBinding, VK_DESCRIPTOR_TYPE_SAMPLER, {0}, white);
    if (trial_.stage == "frag") layout.graphics = {.extent = {2 * kProbes, 2}};
    if (trial_.stage == "vert")
      layout.graphics = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST, .rasterize = false};
    return layout;
  }

  const Trial& trial_;
  VkSamplerCustomBorderColorCreateInfoEXT border_ = {
      VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT, nullptr, trial_.border};
  device::Inputs inputs_;
  device::Rig rig_;
  device::Launch launch_;
};

Words lower_somehow(const Words& input, const Trial& trial, Random& random, const char* env) {
  Module module = or_throw(Module::read(as_bytes(input)));
  const Options options = {.level = random.pick(std::array{Level::None, Level::Speed}),
                           .verify_each = true};
  or_throw(module.optimize(options));
  or_throw(lower({&module, 1}, or_throw(json::parse_state(json::print(trial.state))), options));
  if (random.one_in(3)) or_throw(module.optimize());
  Words output = or_throw(module.write());
  EXPECT_EQ(validation_error(output, env), "");
  return output;
}

struct Tally {
  std::size_t results = 0;
  /// Those that the nudges moved by more than a tenth, which prove little.
  std::size_t loose = 0;
};

void judge(const device::Context& context, std::uint32_t seed, Tally& tally) {
  Random random(seed);
  const Trial trial(random, context.features());
  const char* const env = random.pick(std::array{"vulkan1.0", "vulkan1.2"});
  const Words input = compile_glsl(trial.glsl, trial.stage, env);
  const Words output = lower_somehow(input, trial, random, env);
  const std::vector<Probe> probes = make_probes(random, trial);
  const Results actual = Run(context, trial, output, follow_duties(trial, output))(probes);

  Run native(context, trial, input, {trial.sampler, trial.shape});
  const Results expected = native(probes);
  Results slack(expected.size());
  const auto nudge = [&](std::uint32_t way, float share) {
    const Results near = native(nudged(probes, trial, way, share));
    for (std::size_t i = 0; i < slack.size(); ++i)
      slack[i] = std::max(slack[i], std::abs(near[i] - expected[i]));
  };
  for (const std::uint32_t way : {0, 15, 3, 12, 5, 10, 9, 6}) nudge(way, 1);
  const double tolerance =
      trial.format == VK_FORMAT_B8G8R8A8_UNORM ? kToleranceOfBytes : kTolerance;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    // Beyond the corner of a cube, lavapipe gathers the mean of three comparisons. The
    // specification compares the mean of three depths.
    const bool gathers = trial.reads[i / 4 / kProbes].find("Gather") != std::string::npos;
    if (gathers && trial.is_shadow && expected[i] != std::round(expected[i])) continue;
    ++tally.results;
    tally.loose += slack[i] > 0.1 ? 1 : 0;
    const auto agrees = [&] { return std::abs(actual[i] - expected[i]) <= tolerance + slack[i]; };
    // Where the filter changes, at level 0, the result moves furthest for a smaller nudge.
    constexpr std::uint32_t kSteps = 512;
    for (std::uint32_t step = 0; step < kSteps && !agrees(); ++step)
      nudge(step, static_cast<float>(step) / kSteps);
    if (agrees()) continue;
    const Probe& probe = probes[i / 4 % kProbes];
    FAIL() << actual[i] << " is not " << expected[i] << " within " << tolerance + slack[i]
           << " in lane " << i % 4 << " of " << trial.reads[i / 4 / kProbes] << "\n"
           << trial.stage << ", " << trial.dimensions << ", VkFormat " << trial.format << ", "
           << trial.shape.levels << " levels, probe "
           << testing::PrintToString(std::bit_cast<std::array<float, 16>>(probe)) << "\n"
           << json::print(trial.state);
  }
}

std::uint32_t setting(const char* name, std::uint32_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : otherwise;
}

TEST(Samplers, MatchTheDevicesOwn) {
  if (spirv_tools_year() < 2024) GTEST_SKIP() << "needs GL_EXT_texture_shadow_lod";
  const device::Device opened = or_throw(device::Device::open(
      {.on_validation_error = [](std::string_view text) { ADD_FAILURE() << text; }}));
  const std::uint32_t first = setting("SINTER_SEED", 0);
  const std::uint32_t count = setting("SINTER_TRIALS", 40);
  Tally tally;
  for (std::uint32_t seed = first; seed - first < count; ++seed) {
    SCOPED_TRACE("SINTER_TRIALS=1 SINTER_SEED=" + std::to_string(seed));
    EXPECT_NO_THROW(judge(opened.context(), seed, tally));
  }
  std::cout << count << " trials, " << tally.results << " results, " << tally.loose << " loose\n";
  EXPECT_LE(tally.loose, tally.results / 10);
}

}  // namespace
}  // namespace sinter::test
