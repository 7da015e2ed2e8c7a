// A shader that code may be hoisted from, and what binds the hoister's hands there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/last_bits.hpp"
#include "ir/module.hpp"
#include "sinter/preamble.hpp"

namespace sinter::preamble {

// Not the Module of the API, whose header is included above.
using ir::Module;

/// A scalar input variable, and the only value that the stage before stores for it.
struct Feed {
  ir::Value stored;
  ir::Value input;
};

struct Stage {
  ir::Module* module = nullptr;
  /// Null unless the module has just one, of a graphics or compute stage. Others are left alone.
  ir::Value entry;
  /// A VkShaderStageFlagBits.
  uint32_t flag = 0;
  /// Whether its float results may round differently than they do now.
  bool may_round = false;
  /// Whether some stage of the pipeline may write a buffer or an image.
  bool memory_changes = false;
  /// What its Invariant outputs depend on.
  IdSet<ir::Value> pinned{0};
  /// The hoister fills this in, once it has the feeds.
  analysis::LastBits last_bits{};
  /// For each local variable that only ever holds one value, that value.
  IdMap<ir::Value, ir::Value> tables{0};
  std::vector<Feed> feeds;

  ir::RegionId body() const { return (*module)[(*module)[entry].operand(0)].body(); }
};

/// In the order given. `exact` is that of `Options`.
std::vector<Stage> describe_stages(std::span<ir::Module* const> modules, bool exact);

struct Slot {
  uint32_t set = 0;
  uint32_t binding = 0;

  bool operator==(const Slot&) const = default;
  bool operator<(const Slot& other) const {
    return set != other.set ? set < other.set : binding < other.binding;
  }
};

std::optional<Slot> slot_of(const ir::Module& module, ir::Value variable);

/// Fails if a stage declares the block's binding. Returns the next one that none declares.
uint32_t claim_bindings(std::span<const Stage> stages, Slot block);

/// Whether a storage buffer or image holds the same all through the draw.
bool is_unchanging(const Stage& stage, ir::Value variable);

/// Push constants have no slot.
ir::Value declare_resource(ir::Module& module, grammar::StorageClass storage, ir::Value type,
                           std::optional<Slot> slot);

}  // namespace sinter::preamble
