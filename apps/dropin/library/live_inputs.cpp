#include "dropin/library/live_inputs.hpp"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "sinter/reflection.hpp"

namespace sinter::dropin {
namespace {

/// Far more than any device has. It bounds the work on a huge array.
constexpr std::uint32_t kLocationLimit = 4096;

/// Adds the Locations of a value of `type` that starts at `next`, and moves that past them.
void add_locations(const Reflection& found, reflection::TypeIndex type, std::uint32_t& next,
                   std::unordered_set<std::uint32_t>& locations) {
  using enum reflection::TypeKind;
  const reflection::Type& whole = found.types[type];
  if (whole.kind == Struct) {
    for (const reflection::Member& member : whole.members) {
      next = member.slot.location.value_or(next);
      if (next < kLocationLimit) add_locations(found, member.type, next, locations);
    }
  } else if (whole.kind == Array || whole.kind == Matrix) {
    for (std::uint32_t i = 0; i < whole.length && next < kLocationLimit; ++i) {
      const std::uint32_t start = next;
      add_locations(found, whole.element, next, locations);
      if (next <= start) break;
    }
  } else {
    locations.insert(next++);
    if (whole.kind == Vector && whole.length * found.types[whole.element].bits > 128)
      locations.insert(next++);
  }
}

std::string list_of(const std::unordered_set<std::uint32_t>& numbers) {
  std::string text;
  for (const std::uint32_t number : numbers) text += fmt::format("{},", number);
  return text;
}

}  // namespace

Result<void> LiveInputs::add(const Module& module) const {
  constexpr std::uint32_t kFragmentModel = 4;
  constexpr std::array<std::uint32_t, 3> kPointSizeAndDistances = {1, 3, 4};
  // Reflection says only whether a whole variable is used, so its unused end goes first.
  Result<Module> copy = module.copy();
  if (!copy) return copy.error();
  const Result<void> done = run_passes(*copy, std::array<std::string_view, 1>{"trim-inputs"});
  const Result<Reflection> found = done ? reflect(*copy) : done.error();
  if (!found) return found.error();
  for (const reflection::EntryPoint& entry : found->entry_points) {
    // The rasteriser reads these.
    if (entry.execution_model == kFragmentModel)
      built_ins->insert(kPointSizeAndDistances.begin(), kPointSizeAndDistances.end());
    for (const reflection::Variable& input : entry.inputs) {
      if (!input.used) continue;
      std::uint32_t next = input.slot.location.value_or(0);
      if (input.slot.built_in) {
        built_ins->insert(*input.slot.built_in);
      } else {
        add_locations(*found, input.type, next, *locations);
      }
    }
  }
  return {};
}

std::string LiveInputs::text() const {
  return fmt::format("{}:{}", list_of(*locations), list_of(*built_ins));
}

}  // namespace sinter::dropin
