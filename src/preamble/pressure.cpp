// On AMD's GPUs a loaded word takes one of about 100 scalar registers, and a boolean takes two, as
// it has a bit for each invocation. A boolean is taken to live from its definition to its last use.

#include "preamble/pressure.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "ir/walk.hpp"
#include "preamble/lanes.hpp"

namespace sinter::preamble {

using namespace ir;

bool is_short_of_registers(const ir::Module& module) {
  constexpr int64_t kMaxBooleans = 24;
  // For each instruction, by how many it changes the number of live booleans.
  std::vector<int64_t> changes(1);
  IdMap<Value, uint32_t> ends;
  const auto visit = [&](Value value, const Inst& inst) {
    const auto now = static_cast<uint32_t>(changes.size());
    changes.push_back(0);
    for (const Value operand : inst.operands()) {
      if (ends.get(operand) == 0) continue;
      changes[std::exchange(ends[operand], now)] += words_in(module, operand);
      changes[now] -= words_in(module, operand);
    }
    if (inst.type && facts(module, inst.type).kind == ScalarKind::Bool) ends[value] = now;
  };
  walk(module, visit);
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return std::ranges::max(changes) > kMaxBooleans;
}

}  // namespace sinter::preamble
