// A copy of BEFORE that records what runs. It goes first on all data, and what it writes besides is
// never compared. It keeps its indices in range and ends its loops, so no data can crash or hang
// it.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "verify/flow.hpp"
#include "verify/guards.hpp"
#include "verify/plan.hpp"

namespace sinter::device {

/// For each invocation. Lavapipe cuts a shader's loops short at twice this, and so changes results.
inline constexpr std::uint32_t kMostLoopTrips = 1 << 15;

/// What the probe saw in one run.
struct Reach {
  /// For each block of each stage in turn, whether any invocation ran it.
  std::vector<bool> blocks;
  /// The bits of each `Fault`.
  std::uint32_t faults = 0;
  /// Of loops: in all invocations, and in the one that made most.
  std::uint32_t trips = 0;
  std::uint32_t most_trips = 0;
  /// The instructions that all invocations ran. They are counted only on a device for timing.
  std::uint64_t work = 0;

  bool has(Fault fault) const { return (faults & word_of(fault)) != 0; }
  /// Whether any correct compiler must give the same results.
  bool is_defined() const { return !has(Fault::IsUndefined) && !has(Fault::Misses); }
  bool is_safe() const { return !has(Fault::Strays) && !has(Fault::Spins); }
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
