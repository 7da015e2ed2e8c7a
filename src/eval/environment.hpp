// For a caller that computes many results, as setting the floating-point environment is slow.
#pragma once

#include <cfenv>

#include "eval/compute.hpp"

namespace sinter::eval {

/// Games and drivers often run with denormals flushed, another rounding mode, or traps on.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

/// As `compute`, while one of those lives.
std::optional<Computed> compute_in_default_environment(ir::Op op, const Shape& result,
                                                       std::span<const Numbers> operands);

}  // namespace sinter::eval
