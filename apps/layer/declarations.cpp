#include "layer/declarations.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <utility>
#include <vector>

namespace sinter::layer {
namespace {

struct Instruction {
  std::uint32_t opcode;
  std::span<const std::uint32_t> operands;

  /// Whether it is `op`, and has `value` as the operand at `index`.
  bool is(spv::Op op, std::size_t index, std::uint32_t value) const {
    return opcode == op && index < operands.size() && operands[index] == value;
  }
};

/// Visits the instructions, as far as they are whole, until `stops` returns true.
template <class Visit>
void visit_until(std::span<const std::uint32_t> words, Visit stops) {
  for (std::size_t at = kHeaderWords; at < words.size();) {
    const std::size_t length = words[at] >> spv::WordCountShift;
    if (length == 0 || length > words.size() - at) return;
    if (stops(Instruction{words[at] & spv::OpCodeMask, words.subspan(at + 1, length - 1)})) return;
    at += length;
  }
}

/// Tries each instruction before the first function.
template <class Test>
bool any_declaration(std::span<const std::byte> code, Test test) {
  bool is_found = false;
  // Vulkan requires SPIR-V to be aligned.
  visit_until({reinterpret_cast<const std::uint32_t*>(code.data()), code.size() / 4},
              [&](const Instruction& each) {
                is_found = test(each);
                return is_found || each.opcode == spv::OpFunction;
              });
  return is_found;
}

bool declares_mode(std::span<const std::byte> code, spv::ExecutionMode mode) {
  return any_declaration(
      code, [&](const Instruction& each) { return each.is(spv::OpExecutionMode, 1, mode); });
}

bool declares_built_in(std::span<const std::byte> code, spv::Capability capability,
                       spv::BuiltIn which) {
  return any_declaration(code, [&](const Instruction& each) {
    return each.is(spv::OpCapability, 0, capability) ||
           (each.is(spv::OpDecorate, 1, spv::DecorationBuiltIn) &&
            each.is(spv::OpDecorate, 2, which));
  });
}

}  // namespace

bool declares_clip_distance(std::span<const std::byte> code) {
  return declares_built_in(code, spv::CapabilityClipDistance, spv::BuiltInClipDistance);
}

bool declares_cull_distance(std::span<const std::byte> code) {
  return declares_built_in(code, spv::CapabilityCullDistance, spv::BuiltInCullDistance);
}

bool declares_early_tests(std::span<const std::byte> code) {
  return declares_mode(code, spv::ExecutionModeEarlyFragmentTests);
}

bool declares_depth_output(std::span<const std::byte> code) {
  return declares_mode(code, spv::ExecutionModeDepthReplacing);
}

bool declares_transform_feedback(std::span<const std::byte> code) {
  return declares_mode(code, spv::ExecutionModeXfb);
}

bool declares_second_source(std::span<const std::byte> code) {
  return any_declaration(code, [](const Instruction& each) {
    return each.is(spv::OpDecorate, 1, spv::DecorationIndex) && each.is(spv::OpDecorate, 2, 1);
  });
}

bool declares_input_attachment(std::span<const std::byte> code) {
  return any_declaration(code, [](const Instruction& each) {
    return each.is(spv::OpDecorate, 1, spv::DecorationInputAttachmentIndex);
  });
}

std::uint32_t output_locations(std::span<const std::byte> code) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> located;
  std::vector<std::uint32_t> outputs;
  any_declaration(code, [&](const Instruction& each) {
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

std::vector<std::size_t> binding_words(std::span<const std::byte> code, std::uint32_t set) {
  std::set<std::uint32_t> members;
  std::vector<std::span<const std::uint32_t>> bindings;
  any_declaration(code, [&](const Instruction& each) {
    const std::span<const std::uint32_t> operands = each.operands;
    if (each.is(spv::OpDecorate, 1, spv::DecorationBinding) && operands.size() == 3) {
      bindings.push_back(operands);
    } else if (each.is(spv::OpDecorate, 1, spv::DecorationDescriptorSet) &&
               operands.back() == set) {
      members.insert(operands.front());
    } else if (each.opcode == spv::OpGroupDecorate && !operands.empty() &&
               members.contains(operands.front())) {
      members.insert(operands.begin(), operands.end());
    }
    return false;
  });
  const auto* const start = reinterpret_cast<const std::uint32_t*>(code.data());
  std::vector<std::size_t> indices;
  for (const std::span<const std::uint32_t> operands : bindings) {
    if (!members.contains(operands.front())) continue;
    indices.push_back(static_cast<std::size_t>(&operands.back() - start));
  }
  return indices;
}

std::size_t count_operations(std::span<const std::uint32_t> code) {
  static constexpr std::array kFree = {spv::OpLine,
                                       spv::OpNoLine,
                                       spv::OpLabel,
                                       spv::OpBranch,
                                       spv::OpSelectionMerge,
                                       spv::OpLoopMerge,
                                       spv::OpPhi,
                                       spv::OpAccessChain,
                                       spv::OpLoad,
                                       spv::OpCompositeConstruct,
                                       spv::OpCompositeExtract,
                                       spv::OpVectorShuffle,
                                       spv::OpBitcast};
  std::size_t count = 0;
  bool is_in_code = false;
  visit_until(code, [&](const Instruction& each) {
    const auto is_opcode = [&](spv::Op op) { return each.opcode == op; };
    if (is_in_code && std::ranges::none_of(kFree, is_opcode)) ++count;
    is_in_code |= is_opcode(spv::OpFunction);
    return false;
  });
  return count;
}

}  // namespace sinter::layer
