// An interpolated input that is a linear function of another takes one instruction to compute, and
// more to write, export and interpolate:
//
//     out uv, uv + texel  |  in a, b        =>        out uv  |  in a;  b = a + texel
#pragma once

#include <span>
#include <vector>

#include "preamble/draft.hpp"
#include "preamble/twins.hpp"

namespace sinter::preamble {

/// `input` is `base` * `scale` + `offset`. The first two are input variables, and the others are
/// scalars of the draft.
struct Derived {
  ir::Value input;
  ir::Value base;
  ir::Value scale;
  ir::Value offset;
};

/// Of the feeds of `consumer`. No base is itself derived.
std::vector<Derived> find_derived(const Stage& producer, const Twins& producer_twins,
                                  const Stage& consumer, Draft& draft);

/// Computes the inputs rather than load them. A scale or an offset that is no constant gets a
/// stand-in among the twins, which `reload` must replace.
void derive_inputs(ir::Module& module, std::span<const Derived> inputs, const ir::Module& draft,
                   Twins& twins);

}  // namespace sinter::preamble
