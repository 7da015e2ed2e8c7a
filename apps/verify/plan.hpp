// How a program is run and observed. Both sides of a comparison share one plan.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "device/layout.hpp"
#include "verify/field.hpp"
#include "verify/formats.hpp"
#include "verify/program.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

/// Of the render target and of 2D images. Powers of two keep a shader's own arithmetic on sizes
/// exact, and unequal sides show a swap of x and y.
inline constexpr VkExtent2D kScreen = {32, 16};

/// Triangles are drawn in pairs, one pair to each cell of a grid over the screen.
inline constexpr VkExtent2D kCells = {4, 2};
inline constexpr std::uint32_t kVertices = 6 * kCells.width * kCells.height;

inline constexpr ImageShape kTargetShape = {.extent = {kScreen.width, kScreen.height, 1}};

/// Of each vertex attribute: room for four 64-bit components.
inline constexpr std::uint32_t kAttributeBytes = 32;

/// Bytes that are the same in every run, as far as their buffer reaches.
struct Pin {
  /// Absent for the push constants.
  std::optional<ResourceId> resource;
  std::size_t offset = 0;
  Bytes bytes;
  /// It holds in only some runs.
  bool is_loose = false;
};

/// A compute shader that runs before the program.
struct Preparation {
  Shader shader;
  std::array<std::uint32_t, 3> workgroups;
};

struct Plan {
  Layout layout;
  /// Of the attachments and of 2D storage images.
  ImageShape target = kTargetShape;
  /// Of each resource of the layout.
  std::vector<Contents> contents;
  /// One view for each stage that has push constants.
  std::vector<Contents> push_constants;
  /// Stages that complete either side's pipeline.
  std::vector<Shader> partners;
  std::vector<Preparation> preparations;
  /// The buffer that AFTER's preamble fills.
  std::optional<ResourceId> preamble_block;
  /// Lacks the pipeline.
  Launch launch;
  /// Integers that may be indices stay within this, which fits every array of descriptors: drivers
  /// do not check those.
  std::uint32_t largest_index = 7;
  /// Whether drawing anything at all is the program's whole result, or it sets the depth itself.
  bool depth_is_result = false;

  // For pipeline state.
  /// If AFTER needs other formats or fixed function. Its resources have the same sizes.
  std::optional<Layout> after_layout;
  /// The second resource starts with the bytes of the first.
  std::vector<std::pair<ResourceId, ResourceId>> copies;
  std::vector<Pin> pins;
  /// The Locations of the vertex inputs and colour outputs whose types may differ between sides.
  std::set<std::uint32_t> converted_inputs;
  std::set<std::uint32_t> converted_outputs;

  ResourceId add_buffer(Contents buffer, bool read_back);
  ResourceId add_image(const Format& format, const ImageShape& shape, Role role, std::string label,
                       bool read_back);
  /// The binding that the next descriptor in set 0 can have.
  std::uint32_t free_binding() const;
  /// One side's stages with the partners, in the order of their flags.
  std::vector<Shader> complete(std::vector<Shader> stages) const;
  /// Puts the resource at `free_binding()`.
  void bind(ResourceId resource, VkDescriptorType type, VkShaderStageFlags stages);
};

/// Copies BEFORE and AFTER, with the constants and the bindless arrays that a plan expects.
Result<std::vector<std::vector<Binary>>> prepare_sides(std::span<const Binary> before,
                                                       std::span<const Binary> after,
                                                       const Frozen& frozen,
                                                       const Binary* preamble);

/// Throws `Unsupported` with the reason why the two cannot be run. For timing, the workgroups or
/// the pixels are doubled `doublings` times, or the instances if there is no fragment stage.
Plan make_plan(const Context& context, const Program& before, const Program& after,
               const Binary* preamble = nullptr, std::uint32_t doublings = 0);

/// Workgroups that cannot would race, so there is then only one.
bool tells_workgroups_apart(const Stage& stage);

// The parts of `make_plan`.
void check_stage(const Context& context, const Stage& stage);
void plan_bindings(Plan& plan, const Context& context, const Program& before, const Program& after,
                   const Binary* preamble);
void plan_addresses(Plan& plan, const Context& context, const Program& before, const Program& after,
                    std::uint32_t invocations);
void plan_graphics(Plan& plan, const Context& context, const Program& program);
void plan_feedback(Plan& plan, const Program& program);

}  // namespace sinter::device
