// A copy of BEFORE that records what runs. It goes first on all data, and what it writes besides is
// never compared. It keeps its indices in range and ends its loops, so no data can crash or hang
// it.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "verify/flow.hpp"
#include "verify/plan.hpp"

namespace sinter::device {

/// What the probe saw in one run.
struct Reach {
  /// For each block of each stage in turn, whether any invocation ran it.
  std::vector<bool> blocks;
  /// An index or an address was out of range, where robust access does not help. The real shader
  /// might crash.
  bool strays = false;
  /// An invocation used up `Dial::Trips`. The real shader might hang.
  bool spins = false;
  /// An integer was divided by zero or shifted too far, or a store missed its buffer. That is safe
  /// to run, but the sides need not agree.
  bool is_undefined = false;
  /// Of loops: in all invocations, and in the one that made most.
  std::uint32_t trips = 0;
  std::uint32_t most_trips = 0;

  bool is_safe() const { return !strays && !spins; }
};

class Probe {
 public:
  /// Adds the buffer for its record to `plan`. The dials are at the binding `dials`.
  Probe(const Context& context, const std::deque<Flow>& flows, Plan& plan, std::uint32_t dials);

  /// Empty if the program has no branch and nothing to check, so that it need not be probed.
  const std::vector<Shader>& shaders() const { return shaders_; }
  /// Takes empty outputs if there are no shaders.
  Reach read(const Outputs& outputs) const;

 private:
  std::vector<Shader> shaders_;
  std::size_t blocks_ = 0;
  ResourceId record_ = 0;
};

}  // namespace sinter::device
