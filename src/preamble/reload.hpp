#pragma once

#include <span>

#include "preamble/donor.hpp"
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
void reload(stage::Stage& stage, const Twins& twins, std::span<const BlockWord> words, Binding slot,
            bool gives_names);

/// Makes the module's block, if it has one, end with `last`. A buffer that is sized by the
/// reflection of any one stage then holds all that the preamble writes.
void extend_block(ir::Module& module, Binding slot, const BlockWord& last);

}  // namespace sinter::preamble
