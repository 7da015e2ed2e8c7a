// Coordinates lie well inside a texel, and gradients are powers of two, so every way of sampling
// must give exactly the same texel.

#include "tests/bindings/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sinter::test {
namespace {

constexpr auto kBoth = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr auto kTexture = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
constexpr auto kSampler = VK_DESCRIPTOR_TYPE_SAMPLER;
constexpr auto kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr auto kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr auto kImage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr std::uint32_t kSets = 3;

constexpr const char* kStart = R"(#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(push_constant) uniform P { int one; };
ivec2 at;
vec2 uv;
vec4 inner(sampler2D t) { return textureLod(t, uv, 0); }
vec4 outer(sampler2D t) { return inner(t) + texelFetch(t, at / 2, 1); }
vec4 halves(texture2D t, sampler s) { return textureLod(sampler2D(t, s), uv, 0); }
)";

std::string declare(const Slot& slot, std::size_t index, bool is_model) {
  std::string shape = slot.length == 0 ? "" : fmt::format("[{}]", slot.length);
  if (slot.is_unsized && !is_model) shape = "[]";
  if (slot.columns != 0 && !is_model) shape = fmt::format("[2][{}]", slot.columns);
  const std::string type = slot.type == kBoth      ? ") uniform sampler2D"
                           : slot.type == kTexture ? ") uniform texture2D"
                           : slot.type == kSampler ? ") uniform sampler"
                           : slot.type == kImage   ? ", rgba32f) readonly uniform image2D"
                           : slot.type == kUniform
                               ? fmt::format(") uniform B{} {{ vec4 v[64]; }}", index)
                               : fmt::format(") ACCESS buffer B{} {{ vec4 v[]; }}", index);
  return fmt::format("layout(set = {}, binding = {}{} r{}{};\n", slot.set, slot.binding, type,
                     index, shape);
}

}  // namespace

BindingTrial::BindingTrial(device::Random& random) : random_(random) {
  slots.push_back({kStorage, random.below(kSets)});
  for (const auto type :
       {kSampler, kSampler, kTexture, kTexture, kBoth, kBoth, kUniform, kStorage, kImage}) {
    Slot slot = {type, random.below(kSets), static_cast<std::uint32_t>(slots.size())};
    if (!random.one_in(3)) slot.length = 1 + random.below(3);
    slot.is_unsized = slot.length != 0 && random.one_in(5);
    if (slot.length != 0 && !slot.is_unsized && type != kSampler && random.one_in(5))
      slot.columns = std::exchange(slot.length, 2 * slot.length);
    slots.push_back(slot);
  }
  stages = random.one_in(3) ? std::vector<std::string>{"comp"}
                            : std::vector<std::string>{"vert", "frag"};
  for (const std::string& stage : stages) {
    std::vector<Use>& uses = uses_.emplace_back(stage == "vert" ? 2 : 6);
    for (Use& use : uses) use = choose_use(stage);
  }
  choose_tables();
}

std::string BindingTrial::add_index(Use& use, Slot& slot, std::uint32_t length) {
  const std::uint32_t start = random_.below(length);
  if (random_.one_in(4)) return std::to_string(start);
  const bool varies = random_.one_in(2);
  use.varies |= varies;
  slot.varies |= varies;
  const char* form = varies ? "VARYING((at.x + 2 * at.y + {}) % {})" : "(one + {}) % {}";
  use.indices.push_back({fmt::format(fmt::runtime(form), start, length), length});
  return fmt::format("I{}", use.indices.size() - 1);
}

std::string BindingTrial::add_element(Use& use, std::size_t slot) {
  Slot& shape = slots[slot];
  if (shape.length == 0) return fmt::format("r{}", slot);
  if (shape.columns == 0) return fmt::format("r{}[{}]", slot, add_index(use, shape, shape.length));
  const std::string row = add_index(use, shape, 2);
  return fmt::format("r{} CELL({}, {}, {})", slot, row, add_index(use, shape, shape.columns),
                     shape.columns);
}

std::string BindingTrial::write_sampling(const std::string& handle, bool has_derivatives) {
  const std::uint32_t scale = 1 + random_.below(2);
  switch (random_.below(has_derivatives ? 9 : 3)) {
    case 0: return fmt::format("textureLod({}, uv, 1)", handle);
    case 1: return fmt::format("textureGather({}, uv + 1. / 16, 1)", handle);
    case 2: return fmt::format("texelFetch({}, at, 0)", handle);
    case 3: return fmt::format("texture({}, uv * {}, 1)", handle, scale);
    case 4: return fmt::format("textureProj({}, vec3(uv * {}, 1) * 4)", handle, scale);
    case 5: return fmt::format("textureOffset({}, uv * {}, ivec2(1, 0), 1)", handle, scale);
    case 6: return fmt::format("textureQueryLod({}, uv * {}).xyxy", handle, scale);
    default: return fmt::format("texture({}, uv * {})", handle, scale);
  }
}

BindingTrial::Use BindingTrial::choose_use(const std::string& stage) {
  const std::size_t slot = 3 + random_.below(slots.size() - 3);
  const VkDescriptorType type = slots[slot].type;
  Use use;
  const std::string element = add_element(use, slot);
  if (type == kBoth) {
    use.value = random_.one_in(4) ? fmt::format("outer({})", element)
                                  : write_sampling(element, stage == "frag");
  } else if (type == kTexture && random_.one_in(5)) {
    use.value = fmt::format("texelFetch({}, at, 0)", element);
  } else if (type == kTexture) {
    const std::string both = fmt::format("{}, {}", element, add_element(use, 1 + random_.below(2)));
    const std::string handle = fmt::format("{}(sampler2D({}))", use.varies ? "VARYING" : "", both);
    use.value = random_.one_in(4) ? fmt::format("halves({})", both)
                                  : write_sampling(handle, stage == "frag");
  } else if (type == kImage) {
    use.value = fmt::format("imageLoad({}, at)", element);
  } else {
    const bool writes = type == kStorage && stage == "comp";
    use.value = fmt::format("{}.v[at.x + 8 * at.y]{}", element, writes ? " += STEP" : "");
  }
  return use;
}

std::string BindingTrial::write_statement(const Use& use, bool is_model) {
  std::string text = "sum *= 2;\n#undef USE\n#define USE(I0, I1, I2, STEP) (" + use.value + ")\n";
  std::uint32_t cases = 1;
  for (const Index& index : use.indices) cases *= is_model ? index.length : 1;
  for (std::uint32_t each = 0; each < cases; ++each) {
    std::array<std::string, 3> given = {"0", "0", "0"};
    std::string is_meant = "true";
    for (std::uint32_t i = 0, rest = each; i < use.indices.size();
         rest /= use.indices[i++].length) {
      given[i] = is_model ? std::to_string(rest % use.indices[i].length) : use.indices[i].text;
      if (is_model) is_meant += fmt::format(" && {} == {}", use.indices[i].text, given[i]);
    }
    text += fmt::format("sum += float({3}) * USE({0}, {1}, {2}, float({3}));\n", given[0], given[1],
                        given[2], is_meant);
  }
  return text;
}

std::string BindingTrial::glsl(std::size_t stage, bool is_model) const {
  std::string text = kStart;
  text += is_model ? "#define CELL(i, j, n) [i * n + j]\n#define VARYING\n"
                   : "#define CELL(i, j, n) [i][j]\n#define VARYING nonuniformEXT\n";
  text += stages[stage] == "comp" ? "#define ACCESS\n" : "#define ACCESS readonly\n";
  for (std::size_t i = 0; i < slots.size(); ++i) text += declare(slots[i], i, is_model);
  text +=
      "vec4 total(vec2 centre) {\nat = ivec2(centre); uv = centre / 8 - 1; vec4 sum = vec4(0);\n";
  for (const Use& use : uses_[stage]) text += write_statement(use, is_model);
  text += "return sum; }\n";
  if (stages[stage] == "comp") {
    return text + R"(layout(local_size_x = 8, local_size_y = 8) in;
        void main() { r0.v[gl_LocalInvocationIndex] = total(gl_LocalInvocationID.xy + .5); })";
  }
  if (stages[stage] == "vert") {
    return text + R"(layout(location = 0) flat out vec4 passed;
        void main() {
          passed = total(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) + .5);
          gl_Position = vec4(at * 4 - 1, 0, 1);
        })";
  }
  return text + R"(layout(location = 0) flat in vec4 passed; layout(location = 0) out vec4 colour;
      void main() { colour = total(gl_FragCoord.xy) + passed; })";
}

// No two slots ever have the same number, even in different sets.
void BindingTrial::choose_tables() {
  std::vector<Slot> now = slots;
  auto fresh = static_cast<std::uint32_t>(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].type != kTexture || slots[i].columns != 0) continue;
    for (const Slot& sampler : {slots[1], slots[2]}) {
      if (random_.one_in(2)) continue;
      Slot both = slots[i];
      both.type = kBoth;
      both.varies |= sampler.varies;
      if (now[i].type == kBoth || random_.one_in(2)) both.binding = fresh++;
      if (sampler.length > 1) both.length = std::max(both.length, 1U) * sampler.length;
      tables.combine_samplers.push_back(
          {both.set, slots[i].binding, sampler.set, sampler.binding, both.binding, sampler.length});
      (now[i].type == kBoth ? now.emplace_back() : now[i]) = both;
    }
  }
  for (Slot slot : std::vector(now)) {
    if (slot.type != kBoth || random_.one_in(2)) continue;
    tables.split_samplers.push_back({slot.set, slot.binding, random_.below(kSets), fresh});
    slot.set = tables.split_samplers.back().sampler_set.value_or(0);
    slot.binding = fresh++;
    now.push_back(slot);
  }
  std::vector<Slot> flat;
  for (const Slot& slot : now) {
    // Lavapipe crashes on some NonUniform indices, so none is left to it.
    if (slot.length == 0 || (slot.columns == 0 && !slot.varies && random_.one_in(3))) {
      flat.push_back(slot);
      continue;
    }
    tables.flatten_arrays.push_back({slot.set, slot.binding, fresh, slot.length});
    for (std::uint32_t i = 0; i < slot.length; ++i) flat.push_back({slot.type, slot.set, fresh++});
  }
  std::erase_if(flat, [&](const Slot& /*slot*/) { return random_.one_in(2); });
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const auto set = random_.one_in(2) ? std::optional(random_.below(kSets)) : std::nullopt;
    tables.remap_bindings.push_back(
        {flat[i].set, flat[i].binding, set, flat[(i + 1) % flat.size()].binding});
  }
  if (random_.one_in(2)) tables.remap_bindings.push_back({random_.below(kSets), {}, kSets, {}});
}

}  // namespace sinter::test
