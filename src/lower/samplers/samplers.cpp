// A device takes these steps for each read, and each lowering wraps those before it:
//
//     choose levels with the bias  ->  texel or border  ->  compare  ->  filter  ->  swizzle
//
// The swizzle belongs to the image's binding, and the rest to the sampler's.

#include "lower/samplers/samplers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "lower/samplers/sources.hpp"

namespace sinter::lowering {
namespace {

std::string sampler_key(size_t index) {
  return std::string("samplers[").append(std::to_string(index)).append("]");
}

/// The first key that lowers anything into that half, or null.
const char* key_for(const state::Sampler& state, Half half) {
  if (half == Half::Image) return is_identity(state.components) ? nullptr : "components";
  if (state.mip_lod_bias) return "mipLodBias";
  if (state.custom_border_color) return "customBorderColor";
  if (state.compare_enable) return "compareEnable";
  return state.clamp_reference ? "clampReference" : nullptr;
}

void check_sampler(const state::Sampler& state, const std::string& key) {
  const auto expect = [&](const char* member, uint32_t value, uint32_t last) {
    if (value > last) bad_state(key + "." + member, value, " is not a value that Sinter knows");
  };
  expect("magFilter", state.mag_filter, kLinearFilter);
  expect("minFilter", state.min_filter, kLinearFilter);
  expect("mipmapMode", state.mipmap_mode.value_or(0), kLinearFilter);
  if (is_fixed(state.compare_op)) expect("compareOp", state.compare_op.value, /*ALWAYS*/ 7);
  check_integer(state.compare_op, key + ".compareOp");
  expect("components", std::ranges::max(state.components), /*VK_COMPONENT_SWIZZLE_A*/ 6);
  if (state.compare_enable && state.anisotropy_enable)
    bad_state(key + ".anisotropyEnable", "a comparison in the shader cannot be anisotropic");
  const auto& border = state.custom_border_color;
  if (border && !border->uint32.empty()) {
    const state::Value& floats = border->float32;
    if (border->uint32.size() != 4)
      bad_state(key + ".customBorderColor.uint32", "must have four numbers");
    if (floats.from != state::Value::From::Literal || !floats.values.empty())
      bad_state(key + ".customBorderColor", "has both float32 and uint32");
  }
}

void check_samplers(Shaders shaders, std::span<const state::Sampler> samplers) {
  std::set<Binding> named;
  for (size_t i = 0; i < samplers.size(); ++i) {
    const Binding binding = {samplers[i].set, samplers[i].binding};
    if (!named.insert(binding).second) bad_state(sampler_key(i), binding.text(), " is named twice");
    check_sampler(samplers[i], sampler_key(i));
  }
  for (size_t i = 0; i < samplers.size(); ++i) {
    const auto& border = samplers[i].custom_border_color;
    if (!border) continue;
    const std::string key = sampler_key(i) + ".customBorderColor";
    const Binding binding = {border->set, border->binding};
    if (!named.insert(binding).second) bad_state(key, binding.text(), " is named twice");
    for (const Shader& shader : shaders) shader.check_free(key, binding);
  }
}

/// The bindings that a stage declares, and whether each has `half`. It may declare the halves of a
/// combined descriptor as two variables.
std::map<Binding, bool> bindings_with(const ir::Module& module, Half half) {
  std::map<Binding, bool> found;
  for (const ir::Value value : module.insts(ir::Section::Globals)) {
    if (const auto binding = binding_of(module, value))
      found[*binding] |= has_half(module, value, half);
  }
  return found;
}

void add_sampler_duties(const Sampler& sampler, Half half) {
  const state::Sampler& state = sampler.state;
  const auto add = [&](ir::Topic topic) {
    sampler.shader.add_duty({.topic = topic, .set = state.set, .binding = state.binding});
  };
  if (half == Half::Image) return add(ir::Topic::IdentitySwizzle);
  if (state.mip_lod_bias || state.compare_enable) add(ir::Topic::NoLodBias);
  if (state.custom_border_color) add(ir::Topic::BlackBorder);
  if (state.compare_enable) add(ir::Topic::PlainSampler);
}

Texel read_through_sampler(Sampler& sampler, ImageRead read) {
  if (read.kind == ImageRead::Kind::QueryLod) return query_lod(sampler, read);
  if (sampler.state.mip_lod_bias) add_lod_bias(sampler, read);
  if (read.reference && sampler.state.clamp_reference) clamp_reference(sampler, read);
  const bool compares = read.reference && sampler.state.compare_enable;
  return compares ? compare_depths(sampler, read) : read_with_border(sampler, read);
}

void lower_half(Shaders shaders, std::span<const state::Sampler> states, Half half) {
  // Of the states whose binding some stage declares: whether any has this half.
  std::map<size_t, bool> is_placed;
  for (Shader& shader : shaders) {
    const std::map<Binding, bool> bindings = bindings_with(shader.module(), half);
    std::vector<Sampler> samplers;
    ConstantKeys constant_keys;
    for (size_t i = 0; i < states.size(); ++i) {
      const auto found = bindings.find({states[i].set, states[i].binding});
      if (found == bindings.end() || key_for(states[i], half) == nullptr) continue;
      is_placed[i] |= found->second;
      if (found->second) samplers.push_back({shader, states[i], sampler_key(i), constant_keys});
    }
    for (const Sampler& sampler : samplers) add_sampler_duties(sampler, half);
    replace_image_reads(samplers, half, half == Half::Image ? read_swizzled : read_through_sampler);
  }
  for (const auto& [i, has_it] : is_placed) {
    if (has_it) continue;
    bad_state(sampler_key(i) + "." + key_for(states[i], half),
              Binding{states[i].set, states[i].binding}.text(), " holds no ",
              half == Half::Image ? "sampled image" : "sampler");
  }
}

}  // namespace

void lower_samplers(Shaders shaders, std::span<const state::Sampler> samplers) {
  if (samplers.empty()) return;
  check_samplers(shaders, samplers);
  lower_half(shaders, samplers, Half::Image);
  lower_half(shaders, samplers, Half::Sampler);
}

void expect_stage(ir::Module& module, std::span<const state::Sampler> samplers) {
  if (samplers.empty() || Stage::of(module)) return;
  for (size_t i = 0; i < samplers.size(); ++i) {
    if (!find_binding(module, {samplers[i].set, samplers[i].binding})) continue;
    bad_state(sampler_key(i),
              "needs a module with one entry point, of a graphics or compute stage");
  }
}

}  // namespace sinter::lowering
