#include "tests/raster/studio.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "device/rig.hpp"
#include "sinter/link.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

constexpr const char* kPrelude = R"(#version 460
vec4 corner(int i) {
  int k = i < 3 ? i : 6 - i;
  vec2 p = vec2(k & 1, k >> 1) * 1.86 - 0.91;
  return vec4(p, 0.5 + 0.2 * p.x + 0.1 * p.y, 1) * (1.5 + 0.4 * p.x - 0.3 * p.y);
}
)";

constexpr std::size_t kPixels = std::size_t{kSide} * kSide;
constexpr std::size_t kConstantBytes = 128;
constexpr std::size_t kBufferBytes = 1024;

struct Lab : testing::Environment {
  std::optional<device::Device> opened;
  std::string errors;

  const device::Context& context() {
    if (!opened) {
      opened.emplace(or_throw(device::Device::open(
          {.on_validation_error = [this](std::string_view text) { errors += text; }})));
    }
    return opened->context();
  }
  void TearDown() override { opened.reset(); }
};

Lab& lab = *static_cast<Lab*>(testing::AddGlobalTestEnvironment(new Lab));

std::vector<Module> read(const Stages& stages) {
  std::vector<Module> modules;
  for (const auto& stage : stages) modules.push_back(or_throw(Module::read(as_bytes(stage.spirv))));
  return modules;
}

Result<LoweredState> lower_modules(std::vector<Module>& modules, const State& state) {
  return lower(modules, {.rasterization = state}, {.verify_each = true});
}

template <class T>
device::Bytes to_bytes(const std::vector<T>& items, std::size_t size) {
  const auto bytes = std::as_bytes(std::span(items));
  device::Bytes result(bytes.begin(), bytes.end());
  result.resize(size);
  return result;
}

template <class T>
std::vector<T> from_bytes(const device::Bytes& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

enum : device::ResourceId { kColours, kDepths, kUniforms, kCounter, kCaptured };

device::Layout layout_of(const Stages& stages, const Scene& scene) {
  device::Graphics graphics = scene.graphics;
  graphics.extent = scene.extent;
  graphics.colours = {kColours};
  graphics.depth = kDepths;
  if (scene.captures) graphics.feedback = {kCaptured};
  for (const device::Shader& stage : stages) {
    if (stage.stage != VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) continue;
    graphics.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    graphics.patch_size = 3;
  }
  const device::ImageShape shape{.extent = {kSide, kSide, 1}};
  return {
      .resources = {{kPixels * sizeof(Colour), VK_FORMAT_R32G32B32A32_SFLOAT, shape, true},
                    {kPixels * sizeof(float), VK_FORMAT_D32_SFLOAT, shape, true},
                    {.bytes = kBufferBytes},
                    {.bytes = kBufferBytes, .read_back = true},
                    {.bytes = kBufferBytes, .read_back = true}},
      .descriptors = {{0, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_ALL, {kUniforms}},
                      {0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_ALL, {kCounter}}},
      .push_constant_bytes = kConstantBytes,
      .graphics = graphics};
}

int quarter_turns(VkSurfaceTransformFlagBitsKHR transform) {
  return std::countr_zero(static_cast<std::uint32_t>(transform)) % 4;
}

bool is_on_outline(const Picture& picture, int x, int y) {
  for (int v = std::max(y - 1, 0); v <= std::min(y + 1, kSide - 1); ++v) {
    for (int u = std::max(x - 1, 0); u <= std::min(x + 1, kSide - 1); ++u) {
      if (picture.covers(u, v) != picture.covers(x, y)) return true;
    }
  }
  return false;
}

}  // namespace

// For Vulkan 1.1, whose SPIR-V the oldest validation layer knows in full.
device::Shader shader(const std::string& stage, const std::string& source) {
  const std::map<std::string, VkShaderStageFlagBits> bits = {
      {"vert", VK_SHADER_STAGE_VERTEX_BIT},
      {"tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
      {"tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
      {"geom", VK_SHADER_STAGE_GEOMETRY_BIT},
      {"frag", VK_SHADER_STAGE_FRAGMENT_BIT}};
  if (contains(source, "OpEntryPoint")) return {bits.at(stage), assemble(source, "vulkan1.1")};
  return {bits.at(stage), compile_glsl(kPrelude + source, stage, "vulkan1.1")};
}

device::Shader plain_vertex_shader() {
  return shader("vert", "void main() { gl_Position = corner(gl_VertexIndex); }");
}

device::Shader plain_fragment_shader() {
  return shader("frag", "layout(location = 0) out vec4 o; void main() { o = vec4(1); }");
}

device::Shader showing(const std::string& colour, const std::string& declarations) {
  return shader("frag", declarations + "layout(location = 0) out vec4 o; void main() { o = vec4(" +
                            colour + "); }");
}

Stages lowered(Stages stages, const State& state, Treatment treatment) {
  std::vector<Module> modules = read(stages);
  if (treatment == Treatment::OptimiseFirst) {
    for (Module& module : modules) or_throw(module.optimize());
  }
  or_throw(lower_modules(modules, state));
  if (treatment == Treatment::LinkAfter) {
    or_throw(link(modules, {.optimizer = {.verify_each = true}}));
  }
  for (std::size_t i = 0; i < stages.size(); ++i) {
    stages[i].spirv = or_throw(modules[i].write());
    const std::string error = validation_error(stages[i].spirv);
    if (!error.empty()) throw std::runtime_error(error + "\n" + disassemble(stages[i].spirv));
  }
  return stages;
}

std::string refusal(const Stages& stages, const State& state, ErrorKind kind) {
  std::vector<Module> modules = read(stages);
  const Result<LoweredState> result = lower_modules(modules, state);
  if (result) return "(no error)";
  return (result.error().kind == kind ? "" : "(another kind) ") + result.error().message;
}

std::uint32_t changed_stages(const Stages& stages, const State& state) {
  std::vector<Module> modules = read(stages);
  return or_throw(lower_modules(modules, state)).changed_stages;
}

std::string duties(const Stages& stages, const State& state) {
  std::string text;
  for (const device::Shader& stage : lowered(stages, state)) {
    std::istringstream code(disassemble(stage.spirv));
    for (std::string line; std::getline(code, line);) {
      if (contains(line, "OpSourceExtension")) text += line + "\n";
    }
  }
  return text;
}

int count(const device::Shader& shader, const std::string& text) {
  const std::string code = disassemble(shader.spirv);
  int found = 0;
  for (auto at = code.find(text); at != std::string::npos; at = code.find(text, at + 1)) ++found;
  return found;
}

testing::AssertionResult contains(const std::string& whole, const std::string& part) {
  return testing::AssertionResult(whole.find(part) != std::string::npos) << whole;
}

int Picture::area() const {
  return static_cast<int>(std::ssize(colours) - std::ranges::count(colours, kBackground));
}

bool is_mirror(VkSurfaceTransformFlagBitsKHR transform) {
  return transform >= VK_SURFACE_TRANSFORM_HORIZONTAL_MIRROR_BIT_KHR;
}

VkExtent2D transformed(VkSurfaceTransformFlagBitsKHR transform, VkExtent2D extent) {
  return quarter_turns(transform) % 2 == 0 ? extent : VkExtent2D{extent.height, extent.width};
}

Picture Picture::upside_down(VkExtent2D extent) const {
  return transformed(VK_SURFACE_TRANSFORM_HORIZONTAL_MIRROR_ROTATE_180_BIT_KHR, extent);
}

// As Vulkan words it: mirrored horizontally, and then rotated clockwise.
Picture Picture::transformed(VkSurfaceTransformFlagBitsKHR transform, VkExtent2D extent) const {
  Picture turned = {std::vector(kPixels, kBackground), std::vector<float>(kPixels)};
  for (std::uint32_t i = 0; i < extent.width * extent.height; ++i) {
    auto [width, height] = extent;
    std::uint32_t x = i % width;
    std::uint32_t y = i / width;
    const std::uint32_t from = y * kSide + x;
    if (is_mirror(transform)) x = width - 1 - x;
    for (int quarter = 0; quarter < quarter_turns(transform); ++quarter) {
      x = height - 1 - std::exchange(y, x);
      std::swap(width, height);
    }
    turned.colours[y * kSide + x] = colours[from];
    turned.depths[y * kSide + x] = depths[from];
  }
  return turned;
}

Picture draw(const Stages& stages, const Scene& scene) {
  device::SpecializationData constants{.data = to_bytes(scene.floats, kConstantBytes)};
  for (std::uint32_t i = 0; i < kConstantBytes / 4; ++i) {
    constants.entries.push_back({i, 4 * i, 4});
  }
  const device::Inputs inputs{
      .resources = {to_bytes(std::vector(kPixels, kBackground), kPixels * sizeof(Colour)),
                    device::Bytes(kPixels * sizeof(float)), to_bytes(scene.floats, kBufferBytes),
                    device::Bytes(kBufferBytes), device::Bytes(kBufferBytes)},
      .push_constants = constants.data};
  device::Rig rig(lab.context(), layout_of(stages, scene));
  const device::Launch launch{rig.compile(stages, constants), std::nullopt, scene.vertices};
  const device::Outputs outputs = rig.run(inputs, {&launch, 1});
  if (!lab.errors.empty()) throw std::runtime_error(std::exchange(lab.errors, {}));
  return {from_bytes<Colour>(outputs[kColours]), from_bytes<float>(outputs[kDepths]),
          from_bytes<float>(outputs[kCaptured]), from_bytes<std::uint32_t>(outputs[kCounter])[0]};
}

testing::AssertionResult alike(const Picture& actual, const Picture& expected, float tolerance) {
  constexpr int kMostStrays = 6;
  if (expected.area() == 0) return testing::AssertionFailure() << "nothing is expected";
  const auto is_close = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
  int strays = 0;
  for (int i = 0; i < kSide * kSide; ++i) {
    const int x = i % kSide;
    const int y = i / kSide;
    const bool is_stray = actual.covers(x, y) != expected.covers(x, y);
    if (is_stray ? is_on_outline(expected, x, y) && ++strays <= kMostStrays
                 : std::ranges::equal(actual.at(x, y), expected.at(x, y), is_close) &&
                       is_close(actual.depths[i], expected.depths[i])) {
      continue;
    }
    return testing::AssertionFailure()
           << "pixel " << x << ", " << y << " is " << testing::PrintToString(actual.at(x, y))
           << " at depth " << actual.depths[i] << ", not "
           << testing::PrintToString(expected.at(x, y)) << " at depth " << expected.depths[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace sinter::test
