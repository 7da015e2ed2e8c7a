#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "tests/blend/judge.hpp"

namespace sinter::test::blend {

using Read = state::Destination::Read;

inline constexpr const char* kUnorm = "R8G8B8A8_UNORM";
inline constexpr const char* kSnorm = "R8G8B8A8_SNORM";
inline constexpr const char* kSrgb = "R8G8B8A8_SRGB";
inline constexpr const char* kHalf = "R16G16B16A16_SFLOAT";
inline constexpr const char* kFloat = "R32G32B32A32_SFLOAT";

/// An attachment that does not blend.
state::Attachment plain(std::string_view format, std::uint32_t mask = 0xF);
/// With one equation for colour and alpha.
state::Attachment blending(std::string_view format, std::uint32_t source_factor,
                           std::uint32_t destination_factor,
                           std::uint32_t equation = VK_BLEND_OP_ADD);
state::Attachment over(std::string_view format);
state::Attachment through(std::string_view view, state::Attachment attachment);

/// Gives each attachment a destination.
state::ColorOutput output(const std::vector<state::Attachment>& attachments,
                          std::uint32_t samples = 1, Read read = Read::InputAttachment);
state::ColorOutput with_logic_op(std::uint32_t op, state::ColorOutput state);

inline constexpr Against kBoth = Against::ModelAndFixedFunction;

/// Runs on a device that all tests share, and fails a test that upsets the validation layer.
class OnDriver : public testing::Test {
 protected:
  static Application& application();

  static testing::AssertionResult is_right(const Trial& trial, Against against = Against::Model);
  static testing::AssertionResult is_right(const state::ColorOutput& state,
                                           Against against = Against::Model);

  /// What attachment 0 holds after the lowered shader has put out `source` once.
  static Texel stored_bits(const state::ColorOutput& state, const Colour& source,
                           const Texel& destination = {});
  static Colour stored(const state::ColorOutput& state, const Colour& source,
                       const Colour& destination = {});

  void TearDown() override;
};

}  // namespace sinter::test::blend
