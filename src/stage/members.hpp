// Adds members to the blocks of push constants and buffers.
#pragma once

#include <string_view>

#include "stage/stage.hpp"

namespace sinter::stage {

/// The variable that the code uses, or else any that is declared, or null.
ir::Value find_push_constants(const ir::Module& module);

struct NewMember {
  ir::Value type;
  /// The bytes must be free.
  uint32_t offset = 0;
  std::string_view name = {};
};

/// Adds a variable of a block that has just `member`. `kind` is Block or BufferBlock.
Place add_block(Stage& stage, grammar::StorageClass storage, const NewMember& member,
                grammar::Decoration kind = grammar::Decoration::Block);

/// Replaces the variable `block` by one that has a further member, and gives that member. It fails,
/// naming `subject`, if the code does more with the whole block than load it.
Place extend_block(Stage& stage, ir::Value block, const NewMember& member,
                   std::string_view subject);

}  // namespace sinter::stage
