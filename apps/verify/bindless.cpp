#include "verify/bindless.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using reflection::Binding;
using reflection::BindingKind;

/// One of a module's bindings that its code uses.
struct Declaration {
  Binary* binary;
  std::uint32_t index;
  bool is_before;

  Binding& binding() const { return binary->reflection.bindings[index]; }
};

bool may_share(const Declaration& first, const Declaration& second) {
  return may_share_descriptor(first.binary->reflection, first.binding(), second.binary->reflection,
                              second.binding());
}

/// `numbers` has the new binding for some of the module's, by index.
void renumber(Binary& binary, const std::map<std::uint32_t, std::uint32_t>& numbers) {
  const Code code(binary.spirv);
  std::vector<Id> variables;
  for (const Instruction& global : code.globals()) {
    if (code.decoration(global.id, spv::Decoration::Binding)) variables.push_back(global.id);
  }
  // With decoration groups they cannot be matched, and planning will refuse the binding.
  if (variables.size() != binary.reflection.bindings.size()) return;
  std::map<Id, std::uint32_t> by_variable;
  for (const auto& [index, number] : numbers) {
    by_variable[variables[index]] = number;
    binary.declared_bindings[number] =
        std::exchange(binary.reflection.bindings[index].binding, number);
  }
  binary.spirv = Editor::rewrite(code, [&](Editor& /*out*/, Instruction& instruction) {
    Words& operands = instruction.operands;
    if (instruction.op == spv::Op::OpDecorate && by_variable.contains(operands[0]) &&
        operands[1] == word_of(spv::Decoration::Binding)) {
      operands[2] = by_variable[operands[0]];
    }
  });
}

/// Sorts the declarations of one binding into groups that can each share a descriptor. What only
/// AFTER declares starts no group, as that would hide a change of interface.
std::vector<std::vector<Declaration>> group_declarations(std::vector<Declaration> declarations) {
  // The first group keeps the number, and a preamble may read a uniform buffer by it.
  std::ranges::stable_partition(declarations, [](const Declaration& each) {
    return each.is_before && each.binding().kind == BindingKind::UniformBuffer;
  });
  // A side may lose its only comparison as dead module, so one side must show both uses.
  const auto only_one_compares = [](const Declaration& first, const Declaration& second) {
    return first.binding().kind == second.binding().kind &&
           first.binding().compares_depth != second.binding().compares_depth;
  };
  const bool has_both = std::ranges::any_of(declarations, [&](const Declaration& first) {
    return first.is_before && std::ranges::any_of(declarations, [&](const Declaration& second) {
             return second.is_before && may_share(first, second) &&
                    only_one_compares(first, second);
           });
  });
  std::vector<std::vector<Declaration>> groups;
  for (const Declaration& each : declarations) {
    const auto group = std::ranges::find_if(groups, [&](const auto& members) {
      return std::ranges::all_of(members, [&](const Declaration& member) {
        return may_share(member, each) && !(has_both && only_one_compares(member, each));
      });
    });
    if (group != groups.end()) {
      group->push_back(each);
    } else if (each.is_before) {
      groups.push_back({each});
    }
  }
  return groups;
}

/// The length of the array of descriptors that `chain` may overrun, or else zero.
std::uint32_t length_to_wrap_at(const Code& code, const Instruction& chain) {
  if (!is_access_chain(chain) || chain.operands.size() < 2) return 0;
  const Id base = chain.operands[0];
  if (!code.decoration(base, spv::Decoration::Binding) &&
      code.storage(base) != spv::StorageClass::UniformConstant) {
    return 0;
  }
  const Instruction& array = code[code.pointee(base)];
  if (array.op == spv::Op::OpTypeRuntimeArray) return kRuntimeDescriptors;
  if (array.op != spv::Op::OpTypeArray || code.is_constant(chain.operands[1])) return 0;
  return static_cast<std::uint32_t>(
      std::clamp(code.number(array.operands[1]).value_or(0), 0., 1e9));
}

}  // namespace

bool may_share_descriptor(const Reflection& first_module, const Binding& first,
                          const Reflection& second_module, const Binding& second) {
  // HLSL compilers declare a combined descriptor as an image and a sampler at one binding.
  const auto is_combined = [](BindingKind kind) {
    return kind == BindingKind::Sampler || kind == BindingKind::SampledImage ||
           kind == BindingKind::CombinedImageSampler;
  };
  if (first.kind != second.kind && !(is_combined(first.kind) && is_combined(second.kind))) {
    return false;
  }
  if (!first.image || !second.image) return true;
  // An image of unknown format takes any.
  reflection::Image image = *first.image;
  if (image.image_format == 0 || second.image->image_format == 0) {
    image.image_format = second.image->image_format;
  }
  return image == *second.image &&
         first_module.types[first.type].kind == second_module.types[second.type].kind;
}

void separate_bindings(Sides& sides, const Binary* preamble) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Declaration>> slots;
  std::uint32_t last = 0;
  const auto reserve = [&](const Binary& binary) {
    for (const Binding& each : binary.reflection.bindings) last = std::max(last, each.binding);
  };
  if (preamble != nullptr) reserve(*preamble);
  for (std::vector<Binary>& side : sides) {
    for (Binary& binary : side) {
      reserve(binary);
      std::set<std::uint32_t> used;
      for (const auto& entry : binary.reflection.entry_points) {
        used.insert(entry.bindings.begin(), entry.bindings.end());
      }
      for (const std::uint32_t index : used) {
        const Binding& binding = binary.reflection.bindings[index];
        slots[{binding.set, binding.binding}].push_back({&binary, index, &side == &sides.front()});
      }
    }
  }
  std::map<Binary*, std::map<std::uint32_t, std::uint32_t>> numbers;
  for (const auto& [slot, declarations] : slots) {
    const auto groups = group_declarations(declarations);
    for (std::size_t i = 1; i < groups.size(); ++i) {
      ++last;
      for (const Declaration& each : groups[i]) numbers[each.binary][each.index] = last;
    }
  }
  for (const auto& [binary, changes] : numbers) renumber(*binary, changes);
}

void wrap_descriptor_indices(Binary& binary) {
  using enum spv::Op;
  const auto is_single = [](const Binding& binding) { return binding.count == 1; };
  if (std::ranges::all_of(binary.reflection.bindings, is_single)) return;
  const Code code(binary.spirv);
  binary.spirv = Editor::rewrite(code, [&](Editor& out, Instruction& chain) {
    const std::uint32_t length = length_to_wrap_at(code, chain);
    if (length == 0) return;
    const Id index = chain.operands[1];
    const Id type = code[index].type;
    const std::uint32_t bits = code.shape(type).bits;
    const std::uint32_t largest = (1U << (std::min(bits, 32U) - 1)) - 1;
    if (length > largest) return;
    const auto constant = [&](std::uint32_t value) {
      return out.declare(OpConstant, type, bits == 64 ? Words{value, 0} : Words{value});
    };
    Id& wrapped = chain.operands[1];
    if (const auto known = code.bits(index)) {
      wrapped = constant((static_cast<std::uint32_t>(*known) & largest) % length);
      return;
    }
    // OpSMod takes integers of either signedness, but no negative one.
    const Id positive = out.emit(OpBitwiseAnd, type, {index, constant(largest)});
    wrapped = out.emit(OpSMod, type, {positive, constant(length)});
    if (code.decoration(index, spv::Decoration::NonUniform)) {
      out.decorate(wrapped, spv::Decoration::NonUniform);
    }
  });
}

}  // namespace sinter::device
