// Looking at SPIR-V binaries, and putting them through the public API.
#pragma once

#include <algorithm>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "sinter/sinter.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {

inline constexpr std::size_t kVersionWord = 1, kBoundWord = 3, kHeaderWords = 5;

struct Instruction {
  spv::Op op;
  Words operands;
};

inline std::vector<Instruction> instructions_of(const Words& module) {
  std::vector<Instruction> result;
  for (auto at = module.begin() + kHeaderWords; at != module.end(); at += *at >> 16) {
    result.push_back({static_cast<spv::Op>(*at & 0xFFFF), {at + 1, at + (*at >> 16)}});
  }
  return result;
}

/// Throws if Sinter fails. The IR is checked after every pass.
inline Words optimized(const Words& module, Options options = {}) {
  options.verify_each = true;
  Result<Words> output = optimize(as_bytes(module), options);
  if (!output) throw std::runtime_error("sinter: " + output.error().message);
  return *std::move(output);
}

/// The ops from the first function on, once names and debug information are gone.
inline std::vector<spv::Op> code_of(const Words& module) {
  std::vector<spv::Op> ops;
  for (const Instruction& inst :
       instructions_of(optimized(module, {.level = Level::None, .strip_debug = true}))) {
    if (inst.op == spv::OpFunction || !ops.empty()) ops.push_back(inst.op);
  }
  return ops;
}

}  // namespace sinter::test
