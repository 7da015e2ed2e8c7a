// Which values would be constants if some reads were, and which of those reads each is made from.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "ir/module.hpp"

namespace sinter::bake {

/// It may overreach: a loop's counter counts as settled, so that the loop's test does. Values are
/// not followed through variables or calls.
class Dependence {
 public:
  /// One walk tells this many sources apart, as the bits of a word.
  static constexpr size_t kBatch = 64;
  /// For callers to stop at, which keeps their time linear.
  static constexpr size_t kMaxSources = 64 * kBatch;

  struct Read {
    ir::Value load;
    size_t source;
  };

  struct State {
    /// Of the operands that are settled, if the value itself is not.
    uint64_t sources = 0;
    bool is_settled = false;
  };

  /// The lowest bit stands for the source `first`.
  Dependence(const ir::Module& module, std::span<const Read> reads, size_t first);

  State of(ir::Value value) const;
  /// The sources of a value that is settled, and else none.
  uint64_t settling(ir::Value value) const { return of(value).is_settled ? of(value).sources : 0; }

  /// Calls `visit` with the number of each.
  template <class Visit>
  void for_each(uint64_t sources, Visit visit) const {
    for (; sources != 0; sources &= sources - 1)
      visit(first_ + static_cast<size_t>(std::countr_zero(sources)));
  }

 private:
  void follow(ir::Value value, const ir::Inst& inst);
  void join(ir::Value value, ir::Value input);

  const ir::Module& module_;
  size_t first_;
  IdMap<ir::Value, State> states_;
};

}  // namespace sinter::bake
