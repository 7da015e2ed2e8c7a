#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

/// What a handle of the API holds.
struct SinterModule {
  SinterModule() = default;
  /// Builds the IR where it is to lie: it is large to move.
  template <class Make>
  SinterModule(Make make, uint64_t forms) : ir(make()), avoid(forms) {}

  sinter::ir::Module ir;
  /// The forms that any options so far have said to avoid.
  uint64_t avoid = 0;

  /// What was read, while it may still have to stand in for a larger result at Level::Size.
  struct Source {
    std::vector<uint32_t> words;
    /// Without debug info, which must not sway the choice.
    size_t size = 0;
    /// The revision of `ir` that means the same as `words` under `options`.
    uint64_t revision = 0;
    std::optional<sinter::Options> options;
  };
  Source source;
  /// The revision of `ir` that optimising for speed last left.
  std::optional<uint64_t> optimized;

  bool is_optimized() const { return optimized == ir.revision(); }
};

namespace sinter::pipeline {

inline ir::Module& ir_of(Module& module) { return module.handle()->ir; }
inline const ir::Module& ir_of(const Module& module) { return module.handle()->ir; }

// As the members of Module, but these and all else in this folder throw a Failure. Those members
// call the C API, so nothing here makes or destroys a Module.

std::unique_ptr<SinterModule> read_module(std::span<const std::byte> spirv, bool structurize);
std::unique_ptr<SinterModule> parse_module(std::string_view text);
std::unique_ptr<SinterModule> copy_module(const SinterModule& original);
void optimize_module(Module& module, const Options& options);
std::vector<uint32_t> write_module(SinterModule& module);

}  // namespace sinter::pipeline
