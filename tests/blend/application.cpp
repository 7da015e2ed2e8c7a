#include "tests/blend/application.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "tests/blend/run_time.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::blend {
namespace {

/// Fills what the shader has no business reading.
constexpr float kJunk = 7;

device::Device open_device(std::vector<std::string>* complaints) {
  device::DeviceOptions options;
  if (complaints != nullptr) {
    options.on_validation_error = [=](std::string_view text) { complaints->emplace_back(text); };
  }
  return or_throw(device::Device::open(options));
}

// Of a value's specialisation constants, the odd ones keep their defaults and the even ones are
// given to the driver, so that both routes are tested.
void hide(state::Value& value) {
  using enum state::Value::From;
  if (value.from == PushConstant || value.from == UniformBuffer) value.values.clear();
  if (value.from != SpecializationConstant) return;
  for (std::size_t i = 0; i < value.values.size(); i += 2) value.values[i] = kJunk;
}

void append(device::Bytes& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

void supply(const state::Value& value, Draw& draw) {
  using enum state::Value::From;
  for (std::uint32_t i = 0; i < value.values.size(); ++i) {
    if (value.from == PushConstant) draw.push_constants.at(value.offset / 4 + i) = value.values[i];
    if (value.from == UniformBuffer) draw.uniforms.at(value.offset / 4 + i) = value.values[i];
    if (value.from != SpecializationConstant || i % 2 != 0) continue;
    auto& [entries, data] = draw.specialization;
    entries.push_back({value.constant_id + i, device::count_of(data), sizeof(float)});
    append(data, std::as_bytes(std::span(&value.values[i], 1)));
  }
}

void supply(const StateWords& words, Draw& draw) {
  using enum state::Value::From;
  for (const auto& [place, word] : words) {
    const auto [from, at] = place;
    if (from == PushConstant) std::memcpy(&draw.push_constants.at(at / 4), &word, sizeof word);
    if (from == UniformBuffer) std::memcpy(&draw.uniforms.at(at / 4), &word, sizeof word);
    if (from != SpecializationConstant || at % 2 != 0) continue;
    auto& [entries, data] = draw.specialization;
    entries.push_back({at, device::count_of(data), sizeof word});
    append(data, std::as_bytes(std::span(&word, 1)));
  }
}

/// `a` is an attachment of the state, or what `lower` reports of one.
VkPipelineColorBlendAttachmentState blend_state(VkBool32 is_on, const auto& a,
                                                VkColorComponentFlags mask) {
  return {is_on,
          static_cast<VkBlendFactor>(a.src_color_blend_factor),
          static_cast<VkBlendFactor>(a.dst_color_blend_factor),
          static_cast<VkBlendOp>(a.color_blend_op),
          static_cast<VkBlendFactor>(a.src_alpha_blend_factor),
          static_cast<VkBlendFactor>(a.dst_alpha_blend_factor),
          static_cast<VkBlendOp>(a.alpha_blend_op),
          mask};
}

VkPipelineColorBlendAttachmentState fixed_function(const state::ColorOutput& state,
                                                   std::uint32_t slot, const Format& format) {
  const state::Attachment& a = *state.attachments[slot];
  const bool is_enabled = state.color_write_enables.empty() || state.color_write_enables[slot];
  const VkColorComponentFlags mask = is_enabled ? a.color_write_mask : 0;
  if (operation_of(state, slot, format) < Operation::Basic) return {.colorWriteMask = mask};
  return blend_state(VK_TRUE, a, mask);
}

/// With every attachment left to the device.
Draw prepare_draw(const Trial& trial) {
  Draw draw{.shape = trial.shape, .triangles = trial.triangles};
  const std::array header = {trial.shape.width, trial.shape.height, trial.fragments_per_pixel, 0U};
  append(draw.storage, std::as_bytes(std::span(header)));
  append(draw.storage, std::as_bytes(std::span(trial.fragments)));
  draw.uniforms.fill(kJunk);
  draw.push_constants.fill(kJunk);
  const Formats formats = formats_of(trial.state);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (formats[slot] == nullptr) continue;
    draw.targets[slot] = {static_cast<VkFormat>(formats[slot]->id), formats[slot],
                          &trial.destination[slot],
                          fixed_function(trial.state, slot, *formats[slot])};
  }
  return draw;
}

VkDescriptorType descriptor_type(const Reflection& reflection, const state::Destination& where) {
  for (const reflection::Binding& binding : reflection.bindings) {
    if (binding.set != where.set || binding.binding != where.binding) continue;
    using enum reflection::BindingKind;
    using Read = state::Destination::Read;
    if (where.read == Read::InputAttachment && binding.kind == InputAttachment) {
      return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    }
    if (where.read == Read::StorageImage && binding.kind == StorageImage) {
      return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    }
    if (where.read == Read::SampledCopy && binding.kind == SampledImage) {
      return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    }
  }
  throw std::runtime_error("the destination's binding is missing, or of the wrong kind");
}

}  // namespace

Application::Application(bool uses_validation_layer)
    : device_(open_device(uses_validation_layer ? &complaints_ : nullptr)),
      renderer_(device_.context()) {}

bool Application::has(const Format& format, VkFormatFeatureFlags features) const {
  // The device is opened with no extension that adds formats.
  if (!format.is_vulkan || format.id > VK_FORMAT_A4B4G4R4_UNORM_PACK16) return false;
  const auto offered = device_.context().format_properties(static_cast<VkFormat>(format.id));
  return (offered.optimalTilingFeatures & features) == features;
}

bool Application::can_draw_to(const Format& format, std::uint32_t samples) const {
  // Lavapipe offers these, but spoils even the pixels that no triangle covers.
  if (format.numeric == Numeric::Snorm && format.bits[0] == 10) return false;
  return has(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) &&
         (samples == 1 || Image::can_multisample(format.bytes));
}

bool Application::has_interlock() const {
  return device_.context().features().has("VK_EXT_fragment_shader_interlock");
}

bool Application::has_advanced_blending() const {
  return device_.context().features().has("VK_EXT_blend_operation_advanced");
}

std::vector<const Format*> Application::views_for(const Format& format,
                                                  std::uint32_t samples) const {
  std::vector<const Format*> views;
  for (const Format& view : all_formats()) {
    if (view.numeric == Numeric::Uint && view.name.starts_with('R') && view.bytes == format.bytes &&
        can_draw_to(view, samples)) {
      views.insert(views.begin(), &view);
    }
  }
  return views;
}

const SrgbCurve& Application::srgb_curve() {
  if (srgb_curve_) return *srgb_curve_;
  Trial trial{.shader = {R"(
    layout(set = 1, binding = 0) uniform sampler2D codes;
    layout(location = 0) out vec4 linear;
    void main() { linear = texelFetch(codes, ivec2(gl_FragCoord.xy), 0); })"},
              .shape = {16, 16}};
  trial.triangles = {covering(trial.shape)};
  trial.state.attachments[0] = {.format = VK_FORMAT_R32_SFLOAT};
  trial.state.attachments[1] = {.format = VK_FORMAT_R8G8B8A8_SRGB, .color_write_mask = 0};
  trial.destination[0].resize(trial.shape.size());
  for (std::uint32_t code = 0; code < 256; ++code) trial.destination[1].push_back({code});
  Draw draw = prepare_draw(trial);
  draw.fragment_shader = compile_glsl(trial.glsl(), "frag", trial.shader.env);
  draw.targets[1]->reading = {1, 0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
  std::ranges::transform(renderer_.draw(draw).frames[0][0], srgb_curve_.emplace().begin(),
                         [](const Texel& texel) { return std::bit_cast<float>(texel[0]); });
  return *srgb_curve_;
}

Module Application::prepare(const std::string& glsl, const std::string& stage,
                            const FragmentShader& how) {
  const auto read = [&] {
    return or_throw(Module::read(as_bytes(compile_glsl(glsl, stage, how.env))));
  };
  if (!how.is_optimised) return read();
  const std::string key = how.env + glsl;
  if (!optimised_.contains(key)) or_throw(optimised_.emplace(key, read()).first->second.optimize());
  return or_throw(optimised_.at(key).copy());
}

Variant Application::lower(const std::string& glsl, const std::string& stage,
                           const FragmentShader& how, const PipelineState& state) {
  Module module = prepare(glsl, stage, how);
  const Options options{.level = how.is_optimised ? Level::Speed : Level::None,
                        .verify_each = true};
  Variant variant{.state = or_throw(sinter::lower({&module, 1}, state, options))};
  variant.spirv = or_throw(module.write());
  const std::string error = validation_error(variant.spirv, how.env);
  if (!error.empty()) throw std::runtime_error("invalid output: " + error);
  variant.reflection = or_throw(reflect(or_throw(Module::read(as_bytes(variant.spirv)))));
  return variant;
}

Variant Application::lower(const Trial& trial) {
  state::ColorOutput state = trial.lowered_state.value_or(trial.state);
  hide_integers(state);
  hide(state.blend_constants);
  if (state.alpha_test) hide(state.alpha_test->reference);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if ((trial.left_to_device >> slot & 1) != 0) state.attachments[slot].reset();
  }
  return lower(trial.glsl(), "frag", trial.shader, {.color_output = state});
}

Drawn Application::draw_lowered(const Trial& trial) {
  const Variant variant = lower(trial);
  const state::ColorOutput& state = trial.lowered_state ? *trial.lowered_state : trial.state;
  Draw draw = prepare_draw(trial);
  draw.fragment_shader = variant.spirv;
  supply(state.blend_constants, draw);
  if (state.alpha_test) supply(state.alpha_test->reference, draw);
  supply(words_for(variant.reflection, state), draw);
  for (int c = 0; c < 4 && trial.blended_on_device() != 0; ++c) {
    draw.blend_constants[c] =
        state.blend_constants.values.at(lane_of(variant.state.blend_constant_swizzle, c));
  }
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (!draw.targets[slot] || (trial.left_to_device >> slot & 1) != 0) continue;
    const state::Attachment& attachment = state.attachments[slot].value();
    const LoweredState::Attachment& lowered = variant.state.attachments[slot].value();
    Target& target = *draw.targets[slot];
    if (attachment.blend_on_device) {
      target.blend = blend_state(target.blend.blendEnable, lowered, lowered.color_write_mask);
      if (state.logic_op_enable) draw.logic_op = static_cast<VkLogicOp>(state.logic_op);
      continue;
    }
    target.blend = {.colorWriteMask = lowered.color_write_mask};
    if (attachment.view_format != 0) target.format = static_cast<VkFormat>(attachment.view_format);
    if (!lowered.uses_destination) continue;
    const state::Destination& where = attachment.destination.value();
    target.reading = {where.set, where.binding, descriptor_type(variant.reflection, where),
                      lowered.input_attachment_index.value_or(0)};
  }
  return renderer_.draw(draw);
}

Drawn Application::draw_fixed_function(const Trial& trial) {
  Draw draw = prepare_draw(trial);
  draw.fragment_shader = compile_glsl(trial.glsl(), "frag", trial.shader.env);
  if (trial.state.logic_op_enable) draw.logic_op = static_cast<VkLogicOp>(trial.state.logic_op);
  draw.alpha_to_one = trial.state.alpha_to_one_enable;
  std::ranges::copy(trial.state.blend_constants.values, draw.blend_constants.begin());
  return renderer_.draw(draw);
}

std::vector<std::string> Application::take_complaints() { return std::exchange(complaints_, {}); }

}  // namespace sinter::test::blend
