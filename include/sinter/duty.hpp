#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sinter/c/duty.h"

namespace sinter::reflection {

/// Something that the application must do, because Sinter compiled state or a preamble into the
/// module. Duties are kept among the module's debug information.
struct Duty {
  enum class Kind : std::uint32_t {
    /// Bind a descriptor.
    Descriptor = SINTER_DUTY_DESCRIPTOR,
    /// Supply a value.
    Data = SINTER_DUTY_DATA,
    /// Enable a device feature.
    Feature = SINTER_DUTY_FEATURE,
    /// Set, or switch off, fixed-function state.
    State = SINTER_DUTY_STATE,
  };

  /// What it asks for. c/duty.h describes each, and says which members then have values.
  enum class Topic : std::uint32_t {
    Other = SINTER_TOPIC_OTHER,
    InputAttachment = SINTER_TOPIC_INPUT_ATTACHMENT,
    StorageDestination = SINTER_TOPIC_STORAGE_DESTINATION,
    StorageTarget = SINTER_TOPIC_STORAGE_TARGET,
    SampledCopy = SINTER_TOPIC_SAMPLED_COPY,
    UniformBuffer = SINTER_TOPIC_UNIFORM_BUFFER,
    PreambleBlock = SINTER_TOPIC_PREAMBLE_BLOCK,
    PreambleStorage = SINTER_TOPIC_PREAMBLE_STORAGE,
    PreambleRead = SINTER_TOPIC_PREAMBLE_READ,
    RunPreamble = SINTER_TOPIC_RUN_PREAMBLE,
    DispatchPreamble = SINTER_TOPIC_DISPATCH_PREAMBLE,
    PreambleWords = SINTER_TOPIC_PREAMBLE_WORDS,
    Floats = SINTER_TOPIC_FLOATS,
    Feature = SINTER_TOPIC_FEATURE,
    OrderedAccess = SINTER_TOPIC_ORDERED_ACCESS,
    SwitchOff = SINTER_TOPIC_SWITCH_OFF,
    LogicOpOffForAll = SINTER_TOPIC_LOGIC_OP_OFF_FOR_ALL,
    WriteMask = SINTER_TOPIC_WRITE_MASK,
    Format = SINTER_TOPIC_FORMAT,
    NoDepthStencilTests = SINTER_TOPIC_NO_DEPTH_STENCIL_TESTS,
    NoDepthStencilWrites = SINTER_TOPIC_NO_DEPTH_STENCIL_WRITES,
    ClipFragments = SINTER_TOPIC_CLIP_FRAGMENTS,
    FlipFrontFace = SINTER_TOPIC_FLIP_FRONT_FACE,
    MirrorViewports = SINTER_TOPIC_MIRROR_VIEWPORTS,
    Integer = SINTER_TOPIC_INTEGER,
    BlendFactor = SINTER_TOPIC_BLEND_FACTOR,
    BlendOp = SINTER_TOPIC_BLEND_OP,
    BlendConstantOrder = SINTER_TOPIC_BLEND_CONSTANT_ORDER,
    TurnViewports = SINTER_TOPIC_TURN_VIEWPORTS,
    LowerFragments = SINTER_TOPIC_LOWER_FRAGMENTS,
    FillPolygons = SINTER_TOPIC_FILL_POLYGONS,
    IdentitySwizzle = SINTER_TOPIC_IDENTITY_SWIZZLE,
    NoLodBias = SINTER_TOPIC_NO_LOD_BIAS,
    BlackBorder = SINTER_TOPIC_BLACK_BORDER,
    PlainSampler = SINTER_TOPIC_PLAIN_SAMPLER,
    WhiteBorderSampler = SINTER_TOPIC_WHITE_BORDER_SAMPLER,
    MovedDescriptor = SINTER_TOPIC_MOVED_DESCRIPTOR,
    ImagePart = SINTER_TOPIC_IMAGE_PART,
    SamplerPart = SINTER_TOPIC_SAMPLER_PART,
  };

  Kind kind = Kind::State;
  /// The rest in words, such as "pAttachments[0].blendEnable" and "VK_FALSE".
  std::string subject;
  std::string action;

  Topic topic = Topic::Other;
  /// Vulkan's name of a feature or of state, a key of a state file, or one for `find_format`.
  std::string name;
  std::optional<std::uint32_t> set;
  std::optional<std::uint32_t> binding;
  std::optional<std::uint32_t> attachment;
  std::optional<std::uint32_t> input_attachment_index;
  std::optional<std::uint32_t> location;
  std::optional<std::uint32_t> constant_id;
  std::optional<std::uint32_t> offset;
  std::optional<std::uint32_t> bytes;
  std::optional<std::uint32_t> first;
  std::optional<std::uint32_t> count;
  /// VkShaderStageFlags and VkColorComponentFlags.
  std::optional<std::uint32_t> stage_flags;
  std::optional<std::uint32_t> color_write_mask;
  /// A SINTER_WORD_ for each.
  std::vector<std::uint32_t> words;
  std::optional<std::uint32_t> value;
  /// Where the shader had a descriptor, before its bindings were lowered.
  std::optional<std::uint32_t> source_set;
  std::optional<std::uint32_t> source_binding;

  bool operator==(const Duty&) const = default;
};

}  // namespace sinter::reflection
