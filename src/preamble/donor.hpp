// A shader that code may be hoisted from, and what binds the hoister's hands there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/last_bits.hpp"
#include "ir/module.hpp"
#include "sinter/preamble.hpp"
#include "stage/bindings.hpp"
#include "stage/stage.hpp"

namespace sinter::preamble {

// Not the Module of the API, whose header is included above.
using ir::Module;
using stage::Binding;
using stage::binding_of;

/// A scalar input variable, and the only value that the stage before stores for it.
struct Feed {
  ir::Value stored;
  ir::Value input;
};

struct Donor {
  ir::Module* module = nullptr;
  /// A module that is not one graphics or compute stage is left alone.
  std::optional<stage::Stage> entry;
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
};

/// In the order given. `exact` is that of `Options`.
std::vector<Donor> describe_donors(std::span<ir::Module* const> modules, bool exact);

/// Fails if a stage declares the block's binding. Returns the next one that none declares.
uint32_t claim_bindings(std::span<const Donor> stages, Binding block);

/// Whether a storage buffer or image holds the same all through the draw.
bool is_unchanging(const Donor& stage, ir::Value variable);

}  // namespace sinter::preamble
