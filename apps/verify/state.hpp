// Verifying shaders that have pipeline state compiled into them. BEFORE leaves to the device all
// the state that the device can apply itself, and has the rest lowered. AFTER leaves it none.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "sinter/state.hpp"
#include "verify/plan.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// How the state is shared out for BEFORE.
struct DividedState {
  const PipelineState* whole = nullptr;
  /// What the device is to do for a side that has all the attachments lowered.
  LoweredState lowered;
  /// The VkColorComponentFlags that the shader gives each attachment.
  std::array<std::uint32_t, state::kMaxAttachments> channels{};

  // What the device does.
  bool blends = false;
  /// The depth range and the Y flip.
  bool moves_position = false;
  /// The Locations of the vertex attributes that it converts.
  std::set<std::uint32_t> fetches;

  /// BEFORE, with the rest lowered but not optimised, and the JSON keys of that rest.
  std::vector<Binary> before;
  std::vector<std::string> lowered_keys;
};

/// State that is impossible is an error. `binaries` form the one `program`.
Result<DividedState> divide_state(const Context& context, std::span<const Binary> binaries,
                                  const Program& program, const PipelineState& state);

/// Gives `plan` the formats that the state names, and a layout for each side.
void plan_state(Plan& plan, const DividedState& state);

/// Whether the attachment's equations apply.
bool is_blended(const state::ColorOutput& state, const state::Attachment& attachment);

}  // namespace sinter::device
