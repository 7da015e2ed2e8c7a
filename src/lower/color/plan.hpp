// Checks colour state, and works out what it comes to for each attachment, whatever the shader.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lower/formats.hpp"
#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

struct AttachmentPlan {
  enum class Combine : uint8_t { Replace, Blend, LogicOp };

  uint32_t index = 0;
  /// Such as "attachments[0]".
  std::string key;
  /// An input attachment has its index.
  state::Attachment state;
  Format format;
  std::optional<Format> view;
  Combine combine = Combine::Replace;
  /// VkColorComponentFlags: the channels that hold something, and those of them that may change.
  uint32_t channels = 0;
  uint32_t written = 0;

  const Format& real_format() const { return view ? *view : format; }
  bool is_storage() const {
    return state.destination && state.destination->read == state::Destination::Read::StorageImage;
  }
  /// Whether the shader writes back the channels that must not change.
  bool merges() const { return written != channels && state.destination.has_value(); }
  /// Whether the device can write the shader's colour as it is.
  bool passes_through() const {
    return written != 0 && combine == Combine::Replace && !merges() && !view && !is_storage();
  }
};

/// One for each attachment that is named. The last of `shaders` is the fragment stage.
std::vector<AttachmentPlan> plan_attachments(Shaders shaders, const state::ColorOutput& state);

}  // namespace sinter::lowering
