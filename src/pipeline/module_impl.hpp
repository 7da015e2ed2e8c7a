#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter {

struct Module::Impl {
  ir::Module ir;

  /// What was read, while it may still have to stand in for a larger result at Level::Size.
  struct Source {
    std::vector<uint32_t> words;
    /// The revision of `ir` that means the same as `words` under `options`.
    uint64_t revision = 0;
    std::optional<Options> options;
  };
  Source source;
};

}  // namespace sinter
