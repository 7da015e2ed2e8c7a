// Fills the block of AFTER's preamble, in either of its forms.
#pragma once

#include <optional>

#include "sinter/preamble.hpp"
#include "verify/plan.hpp"

namespace sinter::device {

/// Lets the preamble read what the stages do, and write the uniform buffer that only AFTER has.
/// Does nothing if there is no such buffer, as when the file is left from an earlier build.
void plan_preamble(Plan& plan, const Binary& preamble, const Program& before);

class CpuPreamble {
 public:
  /// Throws `Unsupported` if the CPU cannot run it.
  explicit CpuPreamble(const Binary& preamble);

  Inputs with_block(const Plan& plan, Inputs inputs) const;

 private:
  PreambleEvaluator evaluator_;
};

}  // namespace sinter::device
