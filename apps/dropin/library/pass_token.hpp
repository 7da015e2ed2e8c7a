#pragma once

#include <spirv-tools/optimizer.hpp>

#include "dropin/request.hpp"

/// A pass cannot fail until it is run, so one that Sinter lacks keeps its error for then.
struct spvtools::Optimizer::PassToken::Impl {
  sinter::Result<sinter::dropin::Step> step;
};
