#pragma once

#include <vector>

#include "ir/duties.hpp"
#include "sinter/preamble.hpp"

namespace sinter::preamble {

// Not the Module of the API, whose header is included above.
using ir::Module;

/// The API's `Preamble`, which describes the members, without its shader and its evaluator.
struct Summary {
  std::vector<Preamble::Word> layout;
  uint32_t stage_flags = 0;
  uint32_t storage_binding = 0;
  std::vector<Preamble::Read> reads;
  bool runs_on_cpu = false;
};

/// All that the application must do for a preamble.
std::vector<ir::Duty> list_duties(const Summary& block, const PreambleOptions& options);

/// Whether the module has such duties already.
bool has_preamble(const ir::Module& module);

}  // namespace sinter::preamble
