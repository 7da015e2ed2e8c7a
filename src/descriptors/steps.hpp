// The changes to a module's descriptors, which state and sinter-opt's flags share. Each takes any
// module, of any stages, and none asks whether the bindings that it gives out are free.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "descriptors/heirs.hpp"
#include "descriptors/shapes.hpp"
#include "ir/module.hpp"

namespace sinter::descriptors {

/// A variable, and where it or a part of it is to go.
using Move = Descriptor;

/// Leaves only constant indices into the aggregates of those `kinds` in `variables`, except in
/// a variable pointer that is passed on to a phi.
void switch_on_indices(ir::Module& module, ir::Values variables, Aggregates kinds);

struct Element {
  Binding from;
  /// As `Numbering` gives it.
  uint32_t number;
  Binding to;
};

/// From SPIR-V 1.4, spirv-opt declares every part of a variable that an entry point lists.
enum class Declare : uint8_t { Used, UsedOrListed };

/// Gives each part a variable of its own, at the move's binding plus its number.
std::vector<Element> flatten(ir::Module& module, std::span<const Move> moves, Aggregates kinds,
                             Declare declare = Declare::Used);

/// The variables hold combined image samplers. Each image stays, and each sampler moves.
void split_samplers(ir::Module& module, std::span<const Move> moves);

struct Pair {
  Binding image;
  Binding sampler;
  Binding combined;
  /// Element `i * sampler_count + j` has image i and sampler j.
  uint32_t sampler_count = 1;
};

struct Combining {
  std::vector<Pair> pairs;
  /// The variables. Each image is in some pair, and gives way to combined image samplers.
  std::vector<ir::Value> images = {};
  std::vector<ir::Value> samplers = {};
  /// Those that are left unused.
  bool removes_samplers = false;
};

/// A new variable.
struct Combined {
  size_t pair;
  bool is_array;
};

/// Whether `type` is an image that can share a descriptor with a sampler.
bool takes_sampler(const ir::Inst& type);

std::vector<Combined> combine_samplers(ir::Module& module, const Combining& combining);

}  // namespace sinter::descriptors
