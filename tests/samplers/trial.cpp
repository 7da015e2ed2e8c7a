#include "tests/samplers/trial.hpp"

#include <bit>
#include <regex>

namespace sinter::test {
namespace {

using device::Random;
using std::to_string;

std::string first_lanes(const std::string& vector, std::uint32_t count) {
  return vector + "." + std::string("xyzw", count);
}

std::string constant_offset(Random& random, std::uint32_t axes) {
  std::string text = "ivec3(";
  for (const char* end : {", ", ", ", ")"})
    text += to_string(static_cast<int>(random.below(7)) - 3) + end;
  return first_lanes(text, axes);
}

/// A sparse read leaves its texel in the variable for which @ stands.
std::string call(const std::string& name, const std::string& before, const std::string& after,
                 bool is_sparse) {
  if (!is_sparse) return "t" + name + "(" + before + after + ")";
  return "(resident = sparseTexelsResidentARB(sparseT" + name +
         (name.ends_with("ARB") ? "" : "ARB") + "(" + before + ", @" + after +
         ")), resident ? @ : @ + kAbsent)";
}

}  // namespace

Trial::Trial(Random& random, const device::Features& features)
    : stage(random.pick(std::array{"frag", "frag", "frag", "comp", "vert"})),
      is_shadow(random.one_in(2)),
      is_separate(random.one_in(3)),
      is_array(random.one_in(3)) {
  choose_image(random);
  // Lavapipe crashes on a sparse read of any other image.
  shape.is_sparse = features.has("shaderResourceResidency") && axes > 1 && random.one_in(6);
  choose_sampler(random);
  choose_state(random);
  write_shader(random, features);
}

void Trial::choose_image(Random& random) {
  // By VkImageViewType.
  constexpr std::array kViews = {"1D", "2D", "3D", "Cube", "1DArray", "2DArray", "CubeArray"};
  const std::uint32_t view = random.one_in(4) ? 1 : random.below(kViews.size());
  dimensions = kViews[view];
  axes = is_cube() ? 3 : dimensions[0] - '0';
  is_shadow &= dimensions != "3D";
  shape.view = static_cast<VkImageViewType>(view);
  // Each level of depths must start at a whole word.
  shape.extent.width = is_shadow ? 8 + 8 * random.below(2) : 8 + random.below(9);
  if (axes > 1) shape.extent.height = is_cube() ? shape.extent.width : 3 + random.below(14);
  if (dimensions == "3D") shape.extent.depth = 2 + random.below(6);
  shape.layers = (is_cube() ? 6 : 1) * (dimensions.ends_with("Array") ? 2 : 1);
  shape.levels = 1 + random.below(4);

  using Format = std::tuple<VkFormat, std::uint32_t, const char*>;
  constexpr std::array kDepths = {Format{VK_FORMAT_D32_SFLOAT, 4, ""},
                                  Format{VK_FORMAT_D16_UNORM, 2, ""}};
  constexpr std::array kColours = {
      Format{VK_FORMAT_R32G32B32A32_SFLOAT, 16, ""}, Format{VK_FORMAT_R32G32_SFLOAT, 8, ""},
      Format{VK_FORMAT_R16G16B16A16_UNORM, 8, ""},   Format{VK_FORMAT_B8G8R8A8_UNORM, 4, ""},
      Format{VK_FORMAT_R32G32B32A32_UINT, 16, "u"},  Format{VK_FORMAT_R32G32_SINT, 8, "i"}};
  std::tie(format, texel_bytes, prefix) = is_shadow ? random.pick(kDepths) : random.pick(kColours);
}

void Trial::choose_sampler(Random& random) {
  const auto linear = [&] { return !is_integer() && !random.one_in(3); };
  sampler.magFilter = linear() ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  sampler.minFilter = linear() ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  sampler.mipmapMode = linear() ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST;
  for (auto* mode : {&sampler.addressModeU, &sampler.addressModeV, &sampler.addressModeW}) {
    *mode = static_cast<VkSamplerAddressMode>(std::min(random.below(6), 3U));
  }
  sampler.maxLod = random.pick(std::array{VK_LOD_CLAMP_NONE, VK_LOD_CLAMP_NONE, 0.0F, 0.25F, 1.7F});
  sampler.minLod = sampler.maxLod > 1 && random.one_in(3) ? 0.7F : 0;
  sampler.compareEnable = is_shadow ? VK_TRUE : VK_FALSE;
  sampler.compareOp = static_cast<VkCompareOp>(random.one_in(2) ? 1 : random.below(8));
  sampler.borderColor =
      is_integer() ? VK_BORDER_COLOR_INT_OPAQUE_WHITE : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
}

void Trial::choose_state(Random& random) {
  const auto source = [&] {
    using enum state::Value::From;
    return random.pick(std::array{Literal, Literal, SpecializationConstant, PushConstant});
  };
  const auto value_of = [&](const std::vector<float>& floats, std::uint32_t word) {
    for (std::size_t i = 0; i < floats.size(); ++i)
      push_constants[word + i] = std::bit_cast<std::uint32_t>(floats[i]);
    return state::Value{
        .from = source(), .values = floats, .constant_id = word, .offset = 4 * word};
  };
  state::Sampler own = {.binding = kImageBinding + (is_separate ? 1 : 0),
                        .mag_filter = sampler.magFilter,
                        .min_filter = sampler.minFilter,
                        .mipmap_mode = sampler.mipmapMode};
  if (sampler.minLod != 0) own.min_lod = value_of({sampler.minLod}, 1);
  if (sampler.maxLod != VK_LOD_CLAMP_NONE) own.max_lod = value_of({sampler.maxLod}, 2);
  if (random.one_in(2)) {
    sampler.mipLodBias = static_cast<float>(random.between(-2, 2));
    own.mip_lod_bias = value_of({sampler.mipLodBias}, 0);
  }
  own.clamp_reference = format == VK_FORMAT_D16_UNORM;
  own.compare_enable = is_shadow && !(own.clamp_reference && random.one_in(3));
  push_constants[3] = sampler.compareOp;
  own.compare_op = {.from = source(), .value = sampler.compareOp, .constant_id = 3, .offset = 12};
  if (random.one_in(2) && is_shadow == own.compare_enable) {
    sampler.borderColor =
        is_integer() ? VK_BORDER_COLOR_INT_CUSTOM_EXT : VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
    own.custom_border_color = {.binding = kWhiteBinding};
    const bool has_bits = is_integer() && random.one_in(2);
    std::vector<float> floats;
    for (std::uint32_t& bits : border.uint32) {
      floats.push_back(
          static_cast<float>(is_integer() ? random.below(9999) : random.between(0, 1)));
      bits = has_bits       ? static_cast<std::uint32_t>(random.next())
             : is_integer() ? static_cast<std::uint32_t>(floats.back())
                            : std::bit_cast<std::uint32_t>(floats.back());
      if (has_bits) own.custom_border_color->uint32.push_back(bits);
    }
    if (!has_bits) own.custom_border_color->float32 = value_of(floats, 4);
  }
  state.samplers = {own};
  if (!random.one_in(is_shadow ? 8 : 2)) return;
  if (is_separate) state.samplers.push_back({.binding = kImageBinding});
  state::Swizzle& swizzle = state.samplers.back().components;
  for (std::uint32_t& channel : swizzle) channel = random.below(7);
  shape.components = std::bit_cast<VkComponentMapping>(swizzle);
}

std::string Trial::write_gather(Random& random, bool is_sparse) const {
  std::string name = "extureGather";
  std::string operands = "$, " + first_lanes("p", axes + (dimensions.ends_with("Array") ? 1 : 0));
  if (is_shadow) operands += ", probe.reference";
  const std::uint32_t offsets = is_cube() ? 0 : random.below(4);
  if (offsets != 0) name += offsets == 3 ? "Offsets" : "Offset";
  if (offsets == 1) operands.append(", ").append(constant_offset(random, 2));
  if (offsets == 2) operands += ", ivec2(index % 5, index % 3) - 2";
  if (offsets == 3) operands += ", ivec2[](ivec2(-2, 1), ivec2(0), ivec2(3), ivec2(1, -3))";
  const std::string channel = is_shadow ? "" : std::string(", ").append(to_string(random.below(4)));
  return std::regex_replace(call(name, operands, channel, is_sparse), std::regex("@"), "four");
}

std::string Trial::write_read(Random& random, const device::Features& features) const {
  const bool has_layers = dimensions.ends_with("Array");
  const std::uint32_t lanes = axes + (has_layers ? 1 : 0);
  bool is_sparse = shape.is_sparse && !random.one_in(3);
  // Lavapipe's own query passes over limits that are equal.
  if (stage == "frag" && sampler.maxLod != 0 && random.one_in(8))
    return "vec4(textureQueryLod($, " + first_lanes("p", axes) + "), 0, 0) / 4";
  if ((axes == 2 || is_cube()) && random.one_in(4)) return write_gather(random, is_sparse);
  if (!is_shadow && !is_cube() && random.one_in(8))
    return "texelFetch($, " + first_lanes("ivec3(index % 8, index / 8 % 2, 1)", lanes) + ", 0)";

  const bool is_projective = !has_layers && !is_cube() && !is_sparse && random.one_in(3);
  const bool has_own_reference = is_shadow && lanes == 4;
  std::string mode = random.pick(std::array{"Lod", "Grad", "", ""});
  if ((mode.empty() && stage != "frag") || (mode == "Grad" && has_own_reference)) mode = "Lod";
  is_sparse &= !is_shadow || mode != "Lod" || dimensions == "2D";
  std::string place = first_lanes("p", lanes);
  if (is_projective) {
    place = "vec4(" + first_lanes("p", is_shadow ? 2 : 3) + (is_shadow ? ", probe.reference" : "") +
            ", 1) * probe.divisor";
  } else if (is_shadow) {
    place = has_own_reference
                ? place + ", probe.reference"
                : std::string(lanes == 3 ? "vec4(p.xyz" : "vec3(p.xy") + ", probe.reference)";
  }
  std::string name = (is_projective ? "extureProj" : "exture") + mode;
  std::string operands = "$, " + place;
  if (mode == "Lod") operands += ", probe.lod";
  if (mode == "Grad") operands += first_lanes(", probe.dx", axes) + first_lanes(", probe.dy", axes);
  if (!is_cube() && random.one_in(3)) {
    name += "Offset";
    operands.append(", ").append(constant_offset(random, axes));
  }
  const bool is_clamped = features.has("shaderResourceMinLod") && mode != "Lod" && !is_projective &&
                          sampler.maxLod > 1 && random.one_in(4);
  if (is_clamped) {
    name += "ClampARB";
    operands += ", probe.min_lod";
  }
  const bool takes_bias = !is_shadow || axes == 1 || !has_layers || (!is_sparse && !is_clamped);
  const bool has_bias = mode.empty() && takes_bias && random.one_in(2);
  return std::regex_replace(call(name, operands, has_bias ? ", probe.lod - 1" : "", is_sparse),
                            std::regex("@"), is_shadow ? "one" : "four");
}

void Trial::write_shader(Random& random, const device::Features& features) {
  const std::string type = prefix + "sampler" + dimensions + (is_shadow ? "Shadow" : "");
  const std::string image_type = prefix + "texture" + dimensions;
  const std::string sampler_type = is_shadow ? "samplerShadow" : "sampler";
  glsl = R"(#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_texture_shadow_lod : require
struct Probe { vec4 place, dx, dy; float reference, lod, divisor, min_lod; };
layout(binding = 0) readonly buffer Probes { Probe probes[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };
int index; Probe probe; vec4 p; bool resident; float one;
uvec4 bits(float v) { return floatBitsToUint(vec4(v)); }
uvec4 bits(vec4 v) { return floatBitsToUint(v); }
uvec4 bits(ivec4 v) { return uvec4(v); }
uvec4 bits(uvec4 v) { return v; }
)" + prefix +
         "vec4 four;\n";
  for (const std::uint32_t binding : {kImageBinding, kOtherBinding}) {
    const auto declare = [&](std::uint32_t at, const std::string& what) {
      glsl += "layout(binding = " + to_string(at) + ") uniform " + what + " t" + to_string(at) +
              (is_array ? "[2];\n" : ";\n");
    };
    declare(binding, is_separate ? image_type : type);
    if (is_separate) declare(binding + 1, sampler_type);
  }
  const bool calls = random.one_in(3);
  const bool diverges = !calls && features.has("shaderSampledImageArrayNonUniformIndexing");
  const auto handle = [&](std::uint32_t binding) {
    const char* element = diverges ? "[nonuniformEXT(index & 1)]" : "[probes.length() / 64]";
    return std::string("t").append(to_string(binding)).append(is_array ? element : "");
  };
  const auto handles = [&](std::uint32_t image, std::uint32_t other) {
    return is_separate ? handle(image) + ", " + handle(other + 1) : handle(image);
  };
  const std::string params = is_separate ? image_type + " i, " + sampler_type + " s" : type + " i";
  const std::string passed = is_separate ? "i, s" : "i";
  std::string own = calls ? passed : handles(kImageBinding, kImageBinding);
  if (is_separate) own = type + "(" + own + ")";
  if (is_separate && is_array && diverges) own = "nonuniformEXT(" + own + ")";

  std::string body;
  const auto keep = [&](const std::string& result, const std::string& read) {
    body += "  r = " + result + "; if (writes) results[" + to_string(reads.size() * kProbes) +
            " + index] = r;\n";
    reads.push_back(read);
  };
  // Lavapipe's residency codes vary from run to run, so they are kept alive but do not count.
  glsl += "layout(constant_id = 99) const int kAbsent = 0;\n";
  for (int i = 0; i < (calls ? 3 : 6); ++i) {
    const std::string read =
        std::regex_replace(write_read(random, features), std::regex("[$]"), own);
    if (!calls) {
      keep("bits(" + read + ")", read);
      continue;
    }
    const std::string name = "read" + to_string(i);
    glsl += "uvec4 " + name + "_in(" + params + ") { return bits(" + read + "); }\nuvec4 " + name +
            "(" + params + ") { return " + name + "_in(" + passed + "); }\n";
    keep(name + "(" + handles(kImageBinding, kImageBinding) + ")", read);
    keep(
        name + "(" + handles(kOtherBinding, random.one_in(2) ? kImageBinding : kOtherBinding) + ")",
        read);
  }
  glsl += "void main() {\n  uvec4 r; ivec2 pixel = ";
  glsl += stage == "frag"   ? "ivec2(gl_FragCoord.xy)"
          : stage == "vert" ? "ivec2(2 * gl_VertexIndex, 0); gl_PointSize = 1"
                            : "ivec2(2 * gl_WorkGroupID.x, 0)";
  glsl += R"(;
  index = pixel.x / 2; probe = probes[index]; pixel &= 1;
  p = probe.place + probe.dx * pixel.x + probe.dy * pixel.y;
  bool writes = pixel == ivec2(0);
)" + body +
          "}";
}

}  // namespace sinter::test
