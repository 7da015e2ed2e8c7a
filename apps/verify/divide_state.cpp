#include <algorithm>
#include <map>

#include "verify/flatten.hpp"
#include "verify/formats.hpp"
#include "verify/state.hpp"

namespace sinter::device {
namespace {

using state::Attachment;
using state::ColorOutput;

bool offers(const Context& context, std::uint32_t format,
            VkFormatFeatureFlags VkFormatProperties::*place, VkFormatFeatureFlags features) {
  // Later formats need extensions that are not enabled.
  return format <= VK_FORMAT_E5B9G9R9_UFLOAT_PACK32 &&
         (context.format_properties(static_cast<VkFormat>(format)).*place & features) == features;
}

bool is_swizzled(const Attachment& attachment) { return attachment.swizzle != state::Swizzle{}; }

bool is_dynamic(const Attachment& a) {
  return a.dynamic_blend_enable || a.dynamic_src_color_blend_factor ||
         a.dynamic_dst_color_blend_factor || a.dynamic_color_blend_op ||
         a.dynamic_src_alpha_blend_factor || a.dynamic_dst_alpha_blend_factor ||
         a.dynamic_alpha_blend_op || a.dynamic_color_write_mask;
}

/// The channels of each colour that a fragment stage writes, by Location and Index.
using Colours = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

Colours colours_of(const Stage& fragment) {
  Colours colours;
  for (const Lane& lane :
       located_lanes(fragment.module(), fragment.entry().outputs, Listed::Used)) {
    colours[{lane.location, lane.index}] |= 1U << (lane.component % 4);
  }
  return colours;
}

/// Decides whether the device's own blending gives a defined result that the state describes.
class BlendJudge {
 public:
  BlendJudge(const Context& context, const ColorOutput& state, Colours colours)
      : context_(context), state_(state), colours_(std::move(colours)) {}

  std::uint32_t channels(std::uint32_t index, std::uint32_t source = 0) const {
    const auto found = colours_.find({state_.broadcast_color ? 0 : index, source});
    return found != colours_.end() ? found->second : 0;
  }

  bool can_do_all() const {
    // Broadcasting would remove the second source.
    if (state_.broadcast_color && channels(0, 1) != 0) return false;
    if (state_.logic_op_enable && !can_do_logic()) return false;
    if (state_.dynamic_logic_op_enable || state_.dynamic_logic_op) return false;
    for (std::uint32_t i = 0; i < state::kMaxAttachments; ++i) {
      const std::optional<Attachment>& attachment = state_.attachments[i];
      if (attachment && channels(i) != 0 && !can_do(i, *attachment)) return false;
    }
    return true;
  }

 private:
  /// The device's would also reach the attachments that are not named.
  bool can_do_logic() const {
    const auto is_named = [&](const auto& colour) {
      const std::uint32_t location = colour.first.first;
      return location < state::kMaxAttachments && state_.attachments[location];
    };
    return context_.features().core().logicOp != VK_FALSE &&
           std::ranges::all_of(colours_, is_named);
  }

  bool has_one_attachment() const {
    return !state_.broadcast_color && colours_.rbegin()->first.first == 0;
  }

  bool can_do(std::uint32_t index, const Attachment& attachment) const {
    const bool blends = is_blended(state_, attachment);
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                        (blends ? VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT : 0);
    if (attachment.padding_alpha || is_swizzled(attachment) || is_dynamic(attachment) ||
        !offers(context_, attachment.format, &VkFormatProperties::optimalTilingFeatures, needed)) {
      return false;
    }
    // Lavapipe gets wrong the logic ops and the SNORM of channels that are not whole bytes.
    const Format format = describe_format(attachment.format);
    const bool is_snorm = format.encoding() == Encoding::Snorm;
    if (format.texel.fields.front().bits % 8 != 0 && (is_snorm || state_.logic_op_enable)) {
      return false;
    }
    if (!blends) return true;
    // Devices differ on whether they clamp SNORM's factors, and on the advanced equations for
    // colours that are not properly premultiplied, as most of the data is not.
    if (is_snorm || attachment.color_blend_op > VK_BLEND_OP_MAX) return false;
    const auto is_defined = [&](std::uint32_t factor) { return can_do_factor(index, factor); };
    return is_defined(attachment.src_color_blend_factor) &&
           is_defined(attachment.dst_color_blend_factor) &&
           is_defined(attachment.src_alpha_blend_factor) &&
           is_defined(attachment.dst_alpha_blend_factor);
  }

  bool can_do_factor(std::uint32_t index, std::uint32_t factor) const {
    if (factor >= VK_BLEND_FACTOR_SRC1_COLOR) {
      return context_.features().core().dualSrcBlend != VK_FALSE && has_one_attachment() &&
             channels(index, 1) == 0xF;
    }
    const bool reads_alpha = factor == VK_BLEND_FACTOR_SRC_ALPHA ||
                             factor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA ||
                             factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
    return !reads_alpha || (channels(index) & VK_COLOR_COMPONENT_A_BIT) != 0;
  }

  const Context& context_;
  const ColorOutput& state_;
  Colours colours_;
};

/// A key of the state file, and whether it is on.
using Keys = std::initializer_list<std::pair<const char*, bool>>;

class Divider {
 public:
  Divider(const Context& context, std::span<const Binary> binaries, const Program& program,
          const PipelineState& state)
      : context_(context),
        binaries_(binaries),
        program_(program),
        fragment_(find_stage(program, Model::Fragment)),
        state_(state),
        result_{.whole = &state} {}

  Result<DividedState> run() && {
    std::vector<Module> scratch = read();
    const Result<LoweredState> lowered = lower(scratch, state_, {.level = Level::None});
    if (!lowered) return lowered.error();
    result_.lowered = *lowered;
    if (!state_.bindings.empty()) throw Unsupported("cannot compare across a change of bindings");
    if (fragment_ != nullptr && state_.color_output.rasterization_samples != 1) {
      throw Unsupported("cannot render with more than one sample");
    }

    modules_ = read();
    apply(modules_, {.samplers = state_.samplers}, {{"samplers", true}});
    lower_vertex_attributes();
    lower_rasterization();
    if (fragment_ != nullptr) lower_color_output();
    result_.before.assign(binaries_.begin(), binaries_.end());
    for (const Stage& stage : program_) {
      if ((changed_ & stage.flag()) == 0) continue;
      result_.before[index_of(stage)] = take(binary_of(take(modules_[index_of(stage)].write())));
    }
    return std::move(result_);
  }

 private:
  template <class T>
  static T take(Result<T> result) {
    return or_unsupported(std::move(result), "cannot lower BEFORE: ");
  }

  std::size_t index_of(const Stage& stage) const {
    return static_cast<std::size_t>(&stage.binary() - binaries_.data());
  }

  std::vector<Module> read() const {
    std::vector<Module> modules;
    for (const Binary& binary : binaries_) {
      modules.push_back(take(Module::read(std::as_bytes(std::span(binary.spirv)))));
    }
    return modules;
  }

  void apply(std::span<Module> stages, const PipelineState& part, Keys keys) {
    const std::uint32_t changed = take(lower(stages, part, {.level = Level::None})).changed_stages;
    changed_ |= changed;
    for (const auto& [key, is_on] : keys) {
      if (is_on && changed != 0) result_.lowered_keys.emplace_back(key);
    }
  }

  std::span<Module> fragment_module() { return {&modules_[index_of(*fragment_)], 1}; }

  void lower_vertex_attributes() {
    PipelineState part;
    for (const state::VertexAttribute& attribute : state_.vertex_attributes) {
      if (attribute.format == 0) throw Unsupported("cannot fetch a vertex attribute in parts");
      if (offers(context_, attribute.format, &VkFormatProperties::bufferFeatures,
                 VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)) {
        result_.fetches.insert(attribute.location);
      } else {
        part.vertex_attributes.push_back(attribute);
      }
    }
    apply(modules_, part, {{"vertexAttributes", true}});
  }

  /// Clip distances as varyings cut a little differently from the device's own, at every edge.
  void lower_rasterization() {
    state::Rasterization part = state_.rasterization;
    // The device would act after the steps that must come last.
    result_.moves_position =
        fragment_ != nullptr && program_.size() > 1 && !part.pre_rotation && !part.depth_clamp &&
        (!part.negative_one_to_one || context_.features().has("VK_EXT_depth_clip_control"));
    if (result_.moves_position) {
      part.negative_one_to_one = part.pixel_center_integer = false;
      part.flip_y.reset();
    }
    const state::Clipping& clipping = part.clipping;
    apply(modules_, {.rasterization = part},
          {{"clipping", clipping.enable_mask || clipping.planes || clipping.as_varyings},
           {"negativeOneToOne", part.negative_one_to_one},
           {"flipY", part.flip_y.has_value()},
           {"pixelCenterInteger", part.pixel_center_integer},
           {"pointSize", part.point_size.has_value()},
           {"pointSpriteLocations", !part.point_sprite_locations.empty()},
           {"clampColorLocations", !part.clamp_color_locations.empty()},
           {"flatShadingLocations", !part.flat_shading_locations.empty()},
           {"twoSidedColors", !part.two_sided_colors.empty()},
           {"culling", part.culling.as_varyings},
           {"preRotation", part.pre_rotation.has_value()},
           {"depthClamp", part.depth_clamp.has_value()}});
    if (!result_.moves_position) return;
    // No device hides its flip.
    const state::Rasterization hidden = {
        .flip_y = state_.rasterization.flip_y,
        .pixel_center_integer = state_.rasterization.pixel_center_integer};
    apply(fragment_module(), {.rasterization = hidden},
          {{"flipY in the fragment stage", hidden.flip_y.has_value()},
           {"pixelCenterInteger", hidden.pixel_center_integer}});
  }

  void lower_color_output() {
    ColorOutput part = state_.color_output;
    const BlendJudge judge(context_, state_.color_output, colours_of(*fragment_));
    result_.blends = judge.can_do_all();
    for (std::uint32_t i = 0; i < state::kMaxAttachments; ++i) {
      std::optional<Attachment>& attachment = part.attachments[i];
      result_.channels[i] = judge.channels(i);
      // A swizzle may take what the shader writes to any channel.
      if (attachment && is_swizzled(*attachment) && judge.channels(i) != 0)
        result_.channels[i] = 0xF;
      if (!result_.blends || !attachment) continue;
      // A broadcast reaches only those that are named.
      attachment = Attachment{.format = attachment->format};
      if (!part.broadcast_color) attachment.reset();
    }
    if (result_.blends) {
      part.logic_op_enable = false;
      part.color_write_enables.clear();
    }
    apply(fragment_module(), {.color_output = part},
          {{"broadcastColor", part.broadcast_color},
           {"clampFragmentColor", part.clamp_fragment_color},
           {"alphaToCoverageEnable", part.alpha_to_coverage_enable},
           {"alphaToOneEnable", part.alpha_to_one_enable},
           {"alphaTest", part.alpha_test.has_value()},
           {"attachments", !result_.blends}});
  }

  const Context& context_;
  std::span<const Binary> binaries_;
  const Program& program_;
  const Stage* fragment_;
  const PipelineState& state_;
  std::vector<Module> modules_;
  std::uint32_t changed_ = 0;
  DividedState result_;
};

}  // namespace

bool is_blended(const ColorOutput& state, const Attachment& attachment) {
  return attachment.blend_enable && !state.logic_op_enable &&
         !describe_format(attachment.format).is_integer;
}

Result<DividedState> divide_state(const Context& context, std::span<const Binary> binaries,
                                  const Program& program, const PipelineState& state) {
  try {
    return Divider(context, binaries, program, state).run();
  } catch (const Unsupported& failure) {
    return Error{ErrorKind::Unsupported, failure.what()};
  }
}

}  // namespace sinter::device
