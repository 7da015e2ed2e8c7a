#include "layer/declarations.hpp"

#include <algorithm>
#include <limits>
#include <spirv/unified1/spirv.hpp>
#include <utility>
#include <vector>

namespace sinter::layer {
namespace {

struct Declaration {
  std::uint32_t opcode;
  std::span<const std::uint32_t> operands;

  /// Whether it is `op`, and has `value` as the operand at `index`.
  bool is(spv::Op op, std::size_t index, std::uint32_t value) const {
    return opcode == op && index < operands.size() && operands[index] == value;
  }
};

/// Tries each instruction before the first function, as far as they are whole.
template <class Test>
bool any_declaration(std::span<const std::byte> code, Test test) {
  // Vulkan requires SPIR-V to be aligned.
  const std::span words(reinterpret_cast<const std::uint32_t*>(code.data()), code.size() / 4);
  for (std::size_t at = kHeaderWords; at < words.size();) {
    const std::uint32_t opcode = words[at] & spv::OpCodeMask;
    const std::size_t length = words[at] >> spv::WordCountShift;
    if (opcode == spv::OpFunction || length == 0 || length > words.size() - at) break;
    if (test(Declaration{opcode, words.subspan(at + 1, length - 1)})) return true;
    at += length;
  }
  return false;
}

}  // namespace

bool declares_clip_distance(std::span<const std::byte> code) {
  return any_declaration(code, [](const Declaration& each) {
    return each.is(spv::OpCapability, 0, spv::CapabilityClipDistance) ||
           (each.is(spv::OpDecorate, 1, spv::DecorationBuiltIn) &&
            each.is(spv::OpDecorate, 2, spv::BuiltInClipDistance));
  });
}

bool declares_early_tests(std::span<const std::byte> code) {
  return any_declaration(code, [](const Declaration& each) {
    return each.is(spv::OpExecutionMode, 1, spv::ExecutionModeEarlyFragmentTests);
  });
}

bool declares_second_source(std::span<const std::byte> code) {
  return any_declaration(code, [](const Declaration& each) {
    return each.is(spv::OpDecorate, 1, spv::DecorationIndex) && each.is(spv::OpDecorate, 2, 1);
  });
}

std::uint32_t output_locations(std::span<const std::byte> code) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> located;
  std::vector<std::uint32_t> outputs;
  any_declaration(code, [&](const Declaration& each) {
    if (each.is(spv::OpDecorate, 1, spv::DecorationLocation)) {
      located.emplace_back(each.operands.front(), each.operands.back());
    } else if (each.is(spv::OpVariable, 2, spv::StorageClassOutput)) {
      outputs.push_back(each.operands[1]);
    }
    return false;
  });
  std::ranges::sort(outputs);
  std::uint32_t locations = 0;
  for (const auto& [id, location] : located) {
    const bool fits = location < std::numeric_limits<std::uint32_t>::digits;
    if (fits && std::ranges::binary_search(outputs, id)) locations |= 1U << location;
  }
  return locations;
}

}  // namespace sinter::layer
