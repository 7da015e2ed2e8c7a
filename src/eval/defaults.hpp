// What constants come to when no specialisation is given.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::eval {

class Defaults {
 public:
  explicit Defaults(const ir::Module& module);

  /// The bits of a scalar constant, or of a lane of a vector, unless they are undefined.
  std::optional<uint64_t> bits(ir::Value constant, uint32_t lane = 0) const;

 private:
  const ir::Module& module_;
  /// Evaluation makes constants, so it works on a copy, if there is anything to evaluate.
  std::optional<ir::Module> copy_;
  /// The ordinary constant of the copy that each constant comes to.
  IdMap<ir::Value, ir::Value> results_;
};

}  // namespace sinter::eval
