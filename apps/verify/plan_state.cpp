// The two sides have the same bytes in the same resources, but may see them through other formats.
//
// A destination that a shader only reads is a copy of what the attachment starts with, and each
// pixel takes only its first fragment. That needs no feedback loop, and is right for a sampled copy
// too. A storage image is the attachment itself, and the interlock orders its fragments.
#include <algorithm>
#include <cmath>

#include "device/registry.hpp"
#include "verify/formats.hpp"
#include "verify/state.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using state::Attachment;
using state::ColorOutput;
using From = state::Value::From;

/// For blend constants that are in memory. One is past the range of UNORM.
constexpr std::array kBlendConstants = {0.3F, 0.65F, 1.25F, 0.45F};
/// How many last places lowered blending and a device's own may be apart.
constexpr float kBlendPlaces = 3.5F;

/// Devices blend narrower normalised channels at 8 bits, and floats err by the larger operand.
Tolerance blend_tolerance(const Field& field) {
  if (field.encoding != Encoding::Float) {
    const float step = 1 / (std::ldexp(1.0F, field.bits) - 1);
    return {.absolute = std::max(1.001F * step, kBlendPlaces * std::min(step, 1.0F / 255))};
  }
  const int mantissa = field.bits == 32 ? 15 : field.bits == 16 ? 10 : field.bits - 5;
  const float error = std::ldexp(kBlendPlaces, -mantissa);
  return {.relative = error, .absolute = error};
}

struct Target {
  std::uint32_t index;
  const Attachment* state;
  ResourceId image;
  /// What `image` starts with.
  ResourceId copy;
};

class StatePlanner {
 public:
  StatePlanner(Plan& plan, const DividedState& state)
      : plan_(plan),
        graphics_(plan.layout.graphics.value()),
        state_(state),
        colours_(state.whole->color_output) {}

  void run() {
    for (const state::VertexAttribute& attribute : state_.whole->vertex_attributes) {
      describe_attribute(attribute);
    }
    for (std::uint32_t i = 0; i < state::kMaxAttachments; ++i) {
      const std::optional<Attachment>& attachment = colours_.attachments[i];
      if (attachment && state_.channels[i] != 0) add_target(i, *attachment);
    }
    if (reads_copy_ && has_storage_) {
      throw Unsupported("cannot run a storage image together with other destinations");
    }
    if (reads_copy_) {
      graphics_.first_fragment_only = true;
      plan_.layout.resources[graphics_.depth.value()].format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    }
    choose_blend_constants();

    Layout& after = plan_.after_layout.emplace(plan_.layout);
    for (const Target& target : targets_) {
      leave_to_shader(after, target);
      state_.blends ? leave_to_device(target) : leave_to_shader(plan_.layout, target);
    }
    set_vertex_formats(after, {});
    set_vertex_formats(plan_.layout, state_.fetches);
    if (state_.moves_position) {
      graphics_.negative_one_to_one = state_.whole->rasterization.negative_one_to_one;
      graphics_.flip_viewport = state_.whole->rasterization.flip_y.has_value();
    }
  }

 private:
  // Vertex attributes.

  static VkVertexInputAttributeDescription* find_attribute(Layout& layout, std::uint32_t location) {
    auto& attributes = layout.graphics.value().attributes;
    const auto found =
        std::ranges::find(attributes, location, &VkVertexInputAttributeDescription::location);
    return found != attributes.end() ? &*found : nullptr;
  }

  void describe_attribute(const state::VertexAttribute& attribute) {
    const auto* fetched = find_attribute(plan_.layout, attribute.location);
    if (fetched == nullptr) return;
    plan_.converted_inputs.insert(attribute.location);
    Contents& vertices = plan_.contents[graphics_.vertex_buffer.value()];
    const std::uint64_t first_bit = std::uint64_t{8} * fetched->offset;
    const auto is_here = [&](const Field& field) {
      return field.first_bit - first_bit < std::uint64_t{8} * kAttributeBytes;
    };
    const bool is_position =
        attribute.location ==
        std::ranges::min(graphics_.attributes, {}, &VkVertexInputAttributeDescription::location)
            .location;
    std::erase_if(vertices.fields, is_here);
    const Format format = describe_format(attribute.format);
    for (Field field : format.texel.fields) {
      field.first_bit += first_bit;
      field.name = 0;
      field.meaning = is_position && !field.is_integer() ? Meaning::Position : Meaning::Parameter;
      if (!is_position && !format.is_integer && field.encoding != Encoding::Float) {
        field.meaning = Meaning::Bits;
      }
      vertices.fields.push_back(field);
    }
  }

  void set_vertex_formats(Layout& layout, const std::set<std::uint32_t>& converted) const {
    for (const state::VertexAttribute& attribute : state_.whole->vertex_attributes) {
      auto* fetched = find_attribute(layout, attribute.location);
      if (fetched == nullptr) continue;
      const std::size_t bytes = describe_format(attribute.format).texel.stride;
      const std::uint32_t view =
          attribute.view_format != 0
              ? attribute.view_format
              : static_cast<std::uint32_t>(registry::plain_format(bytes).format);
      fetched->format =
          static_cast<VkFormat>(converted.contains(attribute.location) ? attribute.format : view);
    }
  }

  // Attachments.

  /// Null if neither side uses it.
  static Descriptor* find_destination(Layout& layout, const Attachment& attachment) {
    if (!attachment.destination) return nullptr;
    Descriptor* found = layout.find(attachment.destination->set, attachment.destination->binding);
    // A partner may then have taken its binding.
    const bool is_used = found != nullptr && (found->stages & VK_SHADER_STAGE_FRAGMENT_BIT) != 0;
    return is_used ? found : nullptr;
  }

  void discard(ResourceId id) {
    plan_.layout.resources[id] = {};
    plan_.contents[id] = {};
  }

  Contents compared_part(std::uint32_t index, const Attachment& attachment, Contents texels) const {
    const Format format = describe_format(attachment.format);
    const std::uint32_t channels = state_.channels[index] & (attachment.padding_alpha ? 7 : 15);
    std::erase_if(texels.fields,
                  [&](const Field& field) { return (channels >> field.row & 1) == 0; });
    for (Field& field : texels.fields) {
      if (state_.blends && is_blended(colours_, attachment)) {
        field.tolerance = blend_tolerance(field);
      } else if (colours_.logic_op_enable && field.encoding != Encoding::Float && !format.is_srgb) {
        field.tolerance = Tolerance();
      }
    }
    texels.label = concat("colour ", index);
    return texels;
  }

  void add_target(std::uint32_t index, const Attachment& attachment) {
    Contents texels = texel_contents(describe_format(attachment.format), kTargetShape.texels());
    for (Field& field : texels.fields) {
      if (field.is_integer()) field.meaning = Meaning::Bits;
    }
    const Target target = {index, &attachment,
                           plan_.add_buffer(compared_part(index, attachment, texels), true),
                           plan_.add_buffer(texels, false)};
    plan_.layout.resources[target.image].image = kTargetShape;
    plan_.copies.push_back({target.copy, target.image});
    plan_.converted_outputs.insert(index);
    targets_.push_back(target);

    graphics_.colours.resize(std::max<std::size_t>(graphics_.colours.size(), index + 1));
    if (const auto old = std::exchange(graphics_.colours[index], target.image)) discard(*old);
    if (index == 0) graphics_.dual_source = false;

    Descriptor* destination = find_destination(plan_.layout, attachment);
    if (destination == nullptr) return;
    const bool is_storage = destination->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    (is_storage ? has_storage_ : reads_copy_) = true;
    const ResourceId old = destination->resources.front();
    const std::optional<ImageShape>& shape = plan_.layout.resources[old].image;
    if (destination->resources.size() != 1 || !shape || shape->view != kTargetShape.view ||
        shape->samples != kTargetShape.samples) {
      throw Unsupported(concat("the destination of colour ", index, " is not one plain image"));
    }
    destination->resources = {is_storage ? target.image : target.copy};
    std::ranges::replace(graphics_.inputs, std::optional(old), std::optional(target.copy));
    discard(old);
  }

  void leave_to_shader(Layout& layout, const Target& target) const {
    const Attachment& attachment = *target.state;
    Graphics& graphics = layout.graphics.value();
    Resource& image = layout.resources[target.image];
    image.format = static_cast<VkFormat>(attachment.view_format != 0 ? attachment.view_format
                                                                     : attachment.format);
    graphics.blends[target.index] = {
        .colorWriteMask = state_.lowered.attachments[target.index].value().color_write_mask};
    const Descriptor* destination = find_destination(layout, attachment);
    if (destination == nullptr) return;
    if (destination->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
      graphics.colours[target.index].reset();
    } else {
      layout.resources[target.copy] = {image.bytes, image.format, image.image};
    }
  }

  void leave_to_device(const Target& target) {
    const Attachment& attachment = *target.state;
    plan_.layout.resources[target.image].format = static_cast<VkFormat>(attachment.format);
    if (const Descriptor* destination = find_destination(plan_.layout, attachment)) {
      std::vector<Descriptor>& descriptors = plan_.layout.descriptors;
      descriptors.erase(descriptors.begin() + (destination - descriptors.data()));
      std::ranges::replace(graphics_.inputs, std::optional(target.copy), std::nullopt);
    }
    VkPipelineColorBlendAttachmentState& blend = graphics_.blends[target.index];
    if (is_blended(colours_, attachment)) {
      blend = {VK_TRUE,
               static_cast<VkBlendFactor>(attachment.src_color_blend_factor),
               static_cast<VkBlendFactor>(attachment.dst_color_blend_factor),
               static_cast<VkBlendOp>(attachment.color_blend_op),
               static_cast<VkBlendFactor>(attachment.src_alpha_blend_factor),
               static_cast<VkBlendFactor>(attachment.dst_alpha_blend_factor),
               static_cast<VkBlendOp>(attachment.alpha_blend_op)};
    }
    const std::vector<bool>& enables = colours_.color_write_enables;
    blend.colorWriteMask =
        enables.empty() || enables[target.index] ? attachment.color_write_mask : 0;
    if (colours_.logic_op_enable) graphics_.logic_op = static_cast<VkLogicOp>(colours_.logic_op);
  }

  /// The device's are part of its pipeline, so those in memory cannot vary from run to run.
  void choose_blend_constants() {
    const state::Value& value = colours_.blend_constants;
    if (value.from == From::Literal || value.from == From::SpecializationConstant) {
      std::copy_n(value.values.begin(), std::min(value.values.size(), kBlendConstants.size()),
                  graphics_.blend_constants.begin());
      return;
    }
    graphics_.blend_constants = kBlendConstants;
    const auto bytes = std::as_bytes(std::span(kBlendConstants));
    Pin pin{.offset = value.offset, .bytes = {bytes.begin(), bytes.end()}};
    if (value.from == From::UniformBuffer) {
      const Descriptor* buffer = plan_.layout.find(value.set, value.binding);
      if (buffer == nullptr || buffer->type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) return;
      pin.resource = buffer->resources.front();
    }
    plan_.pins.push_back(std::move(pin));
  }

  Plan& plan_;
  /// BEFORE's.
  Graphics& graphics_;
  const DividedState& state_;
  const ColorOutput& colours_;
  std::vector<Target> targets_;
  bool reads_copy_ = false;
  bool has_storage_ = false;
};

}  // namespace

void plan_state(Plan& plan, const DividedState& state) {
  if (plan.layout.graphics) StatePlanner(plan, state).run();
}

}  // namespace sinter::device
