#include "tests/blend/fixed_function.hpp"

#include <algorithm>

namespace sinter::test::blend {
namespace {

/// What every device with VK_EXT_blend_operation_advanced has.
bool is_portable(const state::ColorOutput& state, std::uint32_t equation) {
  const bool is_required =
      (equation >= VK_BLEND_OP_MULTIPLY_EXT && equation <= VK_BLEND_OP_EXCLUSION_EXT) ||
      (equation >= VK_BLEND_OP_HSL_HUE_EXT && equation <= VK_BLEND_OP_HSL_LUMINOSITY_EXT);
  return is_required && state.src_premultiplied && state.dst_premultiplied &&
         state.blend_overlap == VK_BLEND_OVERLAP_UNCORRELATED_EXT;
}

bool can_do(const Application& application, const state::ColorOutput& state,
            const state::Attachment& attachment, const Format& format, Operation operation) {
  if (attachment.padding_alpha || attachment.swizzle != state::Swizzle{} ||
      !application.can_draw_to(format, state.rasterization_samples)) {
    return false;
  }
  // Lavapipe applies alpha-to-one to integers and to the second source, and Vulkan does not.
  if (state.alpha_to_one_enable && (format.is_integer() || uses_second_source(attachment))) {
    return false;
  }
  // Its advanced equations pass over alpha-to-one.
  if (state.alpha_to_one_enable && operation == Operation::Advanced) return false;
  // Its logic ops saturate 10-bit integers.
  if (operation == Operation::Logic) return !format.is_integer() || format.bits[0] != 10;
  if (operation == Operation::Replace) return true;
  return application.has(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) &&
         (operation == Operation::Basic ||
          (application.has_advanced_blending() && is_portable(state, attachment.color_blend_op)));
}

/// Lavapipe does not clamp the source of an advanced equation, and does not round that of a logic
/// op to nearest. So it is given sources that need neither, and that the model treats alike.
void tame_sources(Trial& trial, std::uint32_t slot, const Format& format, Operation operation) {
  if (!format.is_normalised()) return;
  for (Fragment& fragment : trial.fragments) {
    Colour colour = from_words(format, fragment.first[slot]);
    if (operation == Operation::Logic) colour = format.decode(format.encode(colour));
    if (operation == Operation::Advanced) {
      for (double& value : colour) value = std::clamp(value, format.lowest(0), 1.0);
    }
    fragment.first[slot] = to_words(format, colour);
  }
}

}  // namespace

std::optional<Trial> for_fixed_function(const Application& application, const Trial& trial) {
  const state::ColorOutput& state = trial.state;
  if (state.broadcast_color || state.clamp_fragment_color || state.alpha_to_coverage_enable ||
      state.alpha_test) {
    return std::nullopt;
  }
  Trial fixed = trial;
  fixed.state.attachments = {};
  fixed.triangles.resize(1);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    const auto& attachment = state.attachments[slot];
    if (!attachment) continue;
    const Format& format = format_of(attachment->format);
    const Operation operation = operation_of(state, slot, format);
    const bool must_be_alone = uses_second_source(*attachment) ||
                               operation == Operation::Advanced || state.alpha_to_one_enable;
    if (must_be_alone && slot != 0) continue;
    if (!can_do(application, state, *attachment, format, operation)) continue;
    fixed.state.attachments[slot] = attachment;
    tame_sources(fixed, slot, format, operation);
    if (must_be_alone) break;
  }
  if (formats_of(fixed.state) == Formats{}) return std::nullopt;
  return fixed;
}

}  // namespace sinter::test::blend
