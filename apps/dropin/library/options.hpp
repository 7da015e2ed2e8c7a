#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>

namespace sinter::dropin {

struct RunOptions {
  /// Part of the options that were read. Null if the validator is not to run.
  spv_const_validator_options validator;
  std::uint32_t max_id_bound;
  bool preserve_bindings;
  bool preserve_spec_constants;
};

RunOptions read_options(spv_const_optimizer_options options);

}  // namespace sinter::dropin
