// Copies arithmetic, and the uniform reads behind it, from one stage to another.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ir/builder.hpp"
#include "sinter/link.hpp"
#include "stage/stage.hpp"

namespace sinter::linker {

using stage::Stage;

class Mover {
 public:
  Mover(const Stage& from, Stage& to, const PipelineLayout& layout)
      : from_(from), to_(to), source_(from.module()), target_(to.module()), layout_(layout) {}

  /// A constant, or a read of a uniform that the other stage may see.
  bool can_copy_leaf(ir::Value value);
  /// Arithmetic that means the same in any stage, and needs no capability. It has no effect, and is
  /// safe to run where it did not before.
  bool can_copy_operation(const ir::Inst& inst) const;

  /// Originals and their copies. Expressions are small.
  using Copies = std::vector<std::pair<ir::Value, ir::Value>>;
  /// Each part of the expression is in `copies`, or can be copied. `builder` is the other stage's.
  ir::Value copy(ir::Builder& builder, ir::Value value, Copies& copies);

 private:
  /// A member of a block in the other stage.
  struct Member {
    /// Null if the block must first be declared there.
    ir::Value variable;
    uint32_t index = 0;
  };

  std::optional<Member> find_member(ir::Value variable, uint32_t index) const;
  bool is_visible(ir::Value variable) const;
  bool is_always_run(ir::Value load);
  ir::Value copy_load(ir::Builder& builder, const ir::Inst& load);

  const Stage& from_;
  Stage& to_;
  const ir::Module& source_;
  ir::Module& target_;
  const PipelineLayout& layout_;
  /// The answers of `find_member`.
  std::map<std::pair<ir::Value, uint32_t>, std::optional<Member>> members_;
  /// The instructions of the entry point before the first that may end the invocation.
  std::optional<IdSet<ir::Value>> always_run_;
  /// The blocks that have been declared in the other stage.
  IdMap<ir::Value, ir::Value> declared_;
};

}  // namespace sinter::linker
