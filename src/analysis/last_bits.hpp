// Finds the floats whose last bit something magnifies. docs/floats.md says what that bars.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.hpp"

namespace sinter::analysis {

/// The most that the last bit of a value can do, from least to most.
enum class Magnified : uint8_t {
  No,
  /// It may decide a floor, a comparison, the nearest texel or whether a divisor is zero, where the
  /// value is just at an edge.
  ToAStep,
  /// The leading digits may be thrown away, as in a hash, and then any change shows.
  ToADigit,
};

/// Takes time linear in the size of the module. Lanes and members are not told apart.
class LastBits {
 public:
  LastBits() = default;
  explicit LastBits(const ir::Module& module);

  /// Of a variable: that of what is loaded from it.
  Magnified of(ir::Value value) const { return levels_.get(value); }
  /// For a use that the module does not show, such as one in the next stage.
  void raise(ir::Value value, Magnified level);

  /// Whether an instruction may run as it is written, but in another shader or on the CPU. What was
  /// exact then stays so; the rest may be fused, reordered or approximated otherwise.
  bool may_move(ir::Value value) const {
    return of(value) != Magnified::ToADigit || !rounds(*module_, (*module_)[value]);
  }
  /// Whether two compilers might give different bits for it, from the same operands.
  static bool rounds(const ir::Module& module, const ir::Inst& inst);

 private:
  /// One of the values that flow into another without being its operands.
  struct Inflow {
    ir::Value source;
    uint32_t next = 0;
  };

  void connect(ir::Value function, const ir::Inst& inst);
  void add_inflow(ir::Value source, ir::Value target);
  void enqueue(ir::Value value, Magnified level);
  void spread();

  const ir::Module* module_ = nullptr;
  IdMap<ir::Value, Magnified> levels_;
  /// Linked lists, which index 0 ends.
  IdMap<ir::Value, uint32_t> first_inflow_;
  std::vector<Inflow> inflows_{1};
  std::vector<ir::Value> work_;
};

}  // namespace sinter::analysis
