// For a caller that computes many results, as setting the floating-point environment is slow.
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define SINTER_FLOATS_ARE_SSE
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

#include "eval/compute.hpp"

namespace sinter::eval {

/// Games and drivers often run with denormals flushed, another rounding mode, or traps on.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef SINTER_FLOATS_ARE_SSE
  // <cfenv> would save the x87 unit as well, which takes far longer than a fold.
  DefaultFloatEnvironment() : saved_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatEnvironment() { _mm_setcsr(saved_); }

 private:
  unsigned saved_;
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

/// As `compute`, while one of those lives.
std::optional<Computed> compute_in_default_environment(ir::Op op, const Shape& result,
                                                       std::span<const Numbers> operands);

}  // namespace sinter::eval
