// Fewer instructions are no gain if an array has gone to memory for it, or fewer subgroups fit on
// the GPU to hide each other's waits. So the figures are ranked, not weighed.
#include "stats/effect.hpp"

#include <algorithm>
#include <array>

namespace sinter::device {
namespace {

/// How drivers' names for the figures begin, the most important first. A spilled VGPR goes to
/// memory, and a spilled SGPR only to a VGPR.
constexpr std::array<std::string_view, 6> kRanking = {
    "Scratch", "Spilled VGPRs", "Spill", kOccupancy, "Inverse Throughput", "Instruction"};

Effect effect_by(std::string_view figure, std::size_t rank, const Figures& before,
                 const Figures& after) {
  Change change{std::string(figure)};
  change.add(before, after);
  if (change.before == change.after) return {};
  return {change.hurt != 0 ? Effect::Kind::Hurt : Effect::Kind::Helped, change.name, rank,
          change.before, change.after};
}

}  // namespace

bool Effect::is_worse_than(const Effect& other) const {
  if (rank != other.rank) return rank < other.rank;
  // Multiplied out, as a figure may rise from zero.
  return std::max(before, after) * std::min(other.before, other.after) >
         std::max(other.before, other.after) * std::min(before, after);
}

Effect effect_of(const Figures& before, const Figures& after) {
  bool has_machine_code = false;
  for (std::size_t rank = 0; rank < kRanking.size(); ++rank) {
    for (const auto& figure : before) {
      if (!figure.name.starts_with(kRanking[rank])) continue;
      has_machine_code = true;
      Effect effect = effect_by(figure.name, rank, before, after);
      if (effect.kind != Effect::Kind::Unchanged) return effect;
    }
  }
  if (has_machine_code) return {};
  return effect_by(kSpirvInstructions, kRanking.size(), before, after);
}

Effect effect_of(std::span<const Timing> timings) {
  Effect effect;
  for (const Timing& timing : timings) {
    const Speed speed = timing.ratio.speed();
    if (speed == Speed::WithinNoise) continue;
    const Effect own{speed == Speed::Faster ? Effect::Kind::Helped : Effect::Kind::Hurt, "Time", 0,
                     1, timing.ratio.median};
    if (effect.kind == Effect::Kind::Unchanged || own.after > effect.after) effect = own;
  }
  return effect;
}

std::string_view name_of(Effect::Kind kind) {
  if (kind == Effect::Kind::Unchanged) return "unchanged";
  return kind == Effect::Kind::Helped ? "helped" : "hurt";
}

}  // namespace sinter::device
