// The checks by which the probe notices data on which a shader's behaviour is undefined.
#pragma once

#include <cstdint>
#include <set>

#include "device/context.hpp"
#include "device/layout.hpp"
#include "verify/editor.hpp"

namespace sinter::device {

enum class Fault : std::uint32_t {
  /// An index or an address was out of range, where robust access does not help. The real shader
  /// might crash.
  Strays = 1,
  /// An invocation used up `Dial::Trips`. The real shader might hang.
  Spins = 2,
  /// An integer was divided by zero or shifted too far. That is safe to run, but the sides need not
  /// agree.
  IsUndefined = 4,
  /// A store missed its buffer, of which the same holds.
  Misses = 8,
};

/// What it is safe to reach. The addresses span the buffers behind them, with their margins.
struct Bounds {
  const Layout& layout;
  VkDeviceAddress first_address = 0;
  std::uint32_t addressed_bytes = 0;
};

Bounds bounds_of(const Context& context, const Layout& layout);

class Guards {
 public:
  /// `faults` is the counter that gets the bits.
  Guards(const Code& code, Editor& out, const Bounds& bounds, Id faults);

  /// Adds the checks that go before the instruction, and makes it safe if they fail.
  void guard(Instruction& instruction);
  bool has_checks() const { return has_checks_; }

 private:
  void guard_indices(Instruction& chain);
  void guard_address(Id& pointer);
  void guard_amount(const Instruction& instruction);
  Id length_of(const Instruction& chain, Id type, std::size_t step);
  Id as_word(Id integer);
  void report_if(Id condition, Fault fault);

  const Code& code_;
  Editor& out_;
  Bounds bounds_;
  Id faults_;
  bool has_checks_ = false;
  /// The pointers that are stored through.
  std::set<Id> stored_;
};

/// The one that the variable is bound to, or null.
const Descriptor* find_descriptor(const Layout& layout, const Code& code, Id variable);

}  // namespace sinter::device
