#pragma once

#include <span>

#include "preamble/twins.hpp"

namespace sinter::preamble {

/// A scalar of the draft, and its place in the block.
struct BlockWord {
  ir::Value twin;
  uint32_t index = 0;
  Preamble::Word kind = Preamble::Word::Float;
};

/// Gives the stage a uniform block of `words`, which are in order, and makes each lane that equals
/// one of them a load. The code that computed it is left dead.
void reload(const Stage& stage, const Twins& twins, std::span<const BlockWord> words, Slot slot,
            bool gives_names);

}  // namespace sinter::preamble
