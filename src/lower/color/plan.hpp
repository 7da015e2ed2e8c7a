// Checks colour state, and works out what it comes to for each attachment, whatever the shader.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lower/color/channel_map.hpp"
#include "lower/color/effect.hpp"
#include "lower/formats.hpp"
#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

struct AttachmentPlan {
  uint32_t index = 0;
  /// Such as "attachments[0]".
  std::string key;
  /// An input attachment has its index. Of its blend state, `blend` has what counts.
  state::Attachment state;
  BlendState blend;
  /// Whether the state, as it was given, may have blending on.
  bool names_blending = false;
  Format format;
  std::optional<Format> view;
  ChannelMap map;
  /// VkColorComponentFlags: the components that are stored, and those of them that may change.
  uint32_t components = 0;
  uint32_t written = 0;
  /// Of state that is fixed, and that the shader carries out.
  std::optional<Effect> effect;
  /// Where the device blends: its factors and ops, by `BlendState::Field`.
  std::array<uint32_t, BlendState::kEquationFields> device_equations{};

  const Format& real_format() const { return view ? *view : format; }
  bool is_storage() const {
    return state.destination && state.destination->read == state::Destination::Read::StorageImage;
  }
  /// Whether the shader writes back the channels that must not change.
  bool merges() const {
    return blend.is_dynamic() || (written != components && state.destination.has_value());
  }
  /// The channels that the device is to write.
  uint32_t device_write_mask() const {
    if (written == 0 || is_storage()) return 0;
    return merges() || written == components ? kRgba : map.channels_of(written);
  }
  /// Whether the device can write the shader's colour as it is.
  bool passes_through() const {
    const bool combines =
        effect &&
        any_holds({effect->uses_logic_op, effect->blends_color, effect->blends_alpha}).always();
    return written != 0 && !combines && !merges() && !view && !is_storage() && map.is_identity();
  }
};

/// One for each attachment that is named. The last of `shaders` is the fragment stage.
std::vector<AttachmentPlan> plan_attachments(Shaders shaders, const state::ColorOutput& state);

}  // namespace sinter::lowering
