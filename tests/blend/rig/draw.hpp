// Draws overlapping triangles onto attachments that hold given bits.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "device/layout.hpp"
#include "tests/blend/model/output.hpp"
#include "tests/blend/rig/image.hpp"

namespace sinter::test::blend {

/// Its corners, in pixels.
using Triangle = std::array<std::array<float, 2>, 3>;

/// How the fragment shader reaches a target. A storage image is not attached, and a sampled image
/// is a copy.
struct Reading {
  std::uint32_t set;
  std::uint32_t binding;
  VkDescriptorType type;
  std::uint32_t input_attachment_index = 0;
};

struct Target {
  VkFormat format;
  /// Differs from `format` for an integer view.
  const Format* layout;
  const Texels* texels;
  VkPipelineColorBlendAttachmentState blend;
  std::optional<Reading> reading;
};

/// The fragment shader gets its triangle's number at Location 0, its place from -1 to 1 at Location
/// 1, `storage` at binding 0 of set 0, and `uniforms` at binding 1.
struct Draw {
  Shape shape;
  std::span<const Triangle> triangles;
  std::vector<std::uint32_t> fragment_shader;
  device::SpecializationData specialization;
  device::Bytes storage;
  std::array<float, 64> uniforms{};
  std::array<float, kPushConstantBytes / 4> push_constants{};

  std::array<std::optional<Target>, kSlots> targets;
  std::optional<VkLogicOp> logic_op;
  std::array<float, 4> blend_constants{};
  bool alpha_to_one = false;
};

using Frame = std::array<Texels, kSlots>;

/// What the create-infos said. Lavapipe draws the same with or without the flags.
struct Created {
  VkSubpassDescriptionFlags subpass_flags = 0;
  VkPipelineColorBlendStateCreateFlags blend_flags = 0;
  std::uint32_t input_attachments = 0;
  /// Blending, a logic op, either alpha step, or sample shading.
  bool uses_fixed_function = false;
};

struct Drawn {
  /// Frame i is one draw, from the start, of triangles 0 to i.
  std::vector<Frame> frames;
  Created created;
};

class Renderer {
 public:
  explicit Renderer(const device::Context& context);

  Drawn draw(const Draw& draw);

 private:
  const device::Context& context_;
  device::Scope scope_;
  Movers movers_;
  VkShaderModule vertex_shader_;
};

}  // namespace sinter::test::blend
