// Which pointers and images lead to memory that is decorated Coherent or Volatile.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "ir/module.hpp"
#include "support/bit_mask.hpp"

namespace sinter::transform {

enum class MemoryMark : uint8_t { Coherent = 1 << 0, Volatile = 1 << 1 };
using MemoryMarks = BitMask<MemoryMark>;

/// What an annotation says, if it is one of those two.
MemoryMarks mark_of(const ir::Inst& annotation);

class Coherence {
 public:
  explicit Coherence(const ir::Module& module);

  /// Of any memory that an access through a pointer or an image may touch.
  MemoryMarks at(ir::Value value) const;

 private:
  void note_decorations(ir::Value value);
  void note(ir::Value value, const ir::Inst& inst, ir::Value function);
  void note_members(ir::Value value, const ir::Inst& chain);
  void connect(ir::Value from, ir::Value to);
  void spread();

  const ir::Module& module_;
  /// A type has those of all its parts, and a function those of its result.
  IdMap<ir::Value, MemoryMarks> marks_;
  std::map<std::pair<ir::Value, uint64_t>, MemoryMarks> members_;
  std::multimap<ir::Value, ir::Value> flows_;
};

}  // namespace sinter::transform
