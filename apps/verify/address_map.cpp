#include "verify/address_map.hpp"

#include <numeric>
#include <set>

#include "verify/editor.hpp"
#include "verify/flatten.hpp"

namespace sinter::device {

AddressMap::AddressMap(const Words& plain) : code_(plain), flow_(code_) {
  using enum spv::Op;
  describe_types();
  std::set<Id> nulls;
  for (const auto& instruction : code_.body()) {
    const spv::Op op = instruction.op;
    // Other instructions only pass on a pointer that one of these has made.
    const bool makes =
        op == OpLoad || op == OpCompositeExtract || op == OpConvertUToPtr || op == OpBitcast;
    if ((op == OpLoad || op == OpStore || is_any_chain(op)) &&
        nulls.contains(instruction.operands[0])) {
      throw Unsupported("the shader uses a buffer device address that is always null");
    }
    if (makes && flow_.is_address(instruction.type) && !add_pointer(instruction)) {
      nulls.insert(instruction.id);
    }
    if ((op >= OpIEqual && op <= OpUGreaterThan) || op == OpPtrEqual || op == OpPtrNotEqual) {
      compares_addresses_ |= flow_.words_of(code_[instruction.operands[0]].type) == 2;
    }
  }
}

// Reflection describes only what variables hold, so a copy gets a variable that holds every type.
void AddressMap::describe_types() {
  using enum spv::Op;
  Words types;
  for (const auto& type : code_.globals()) {
    if (type.op >= OpTypeArray && type.op <= OpTypeStruct) types.push_back(type.id);
    if (flow_.is_address(type.id)) types.push_back(type.operands[1]);
  }
  const Words copy = Editor::rewrite(code_, [&](Editor& out, const Instruction& instruction) {
    if (instruction.id != code_.body().front().id) return;
    out.variable(spv::StorageClass::Uniform, out.struct_type(types));
  });
  types_ = or_unsupported(binary_of(copy), "cannot describe what addresses point to: ").reflection;
  const auto& members = types_.types[types_.bindings.back().type].members;
  for (std::size_t i = 0; i < members.size(); ++i) indices_[types[i]] = members[i].type;
}

// The high word goes first, as offsets seldom have one. The low word must lie just before it.
bool AddressMap::add_pointer(const Instruction& pointer) {
  const auto byte_of = [&](CellWord at) {
    const bool is_member = code_[at.cell.owner].op == spv::Op::OpTypeStruct;
    return (is_member ? describe(at.cell.owner).members[at.cell.member].offset : 0) + 4 * at.word;
  };
  const AddressTrace high = trace_address(
      code_, flow_, pointer.id, 1, [](CellWord) { return true; }, budget_);
  const auto is_low = [&](CellWord low) {
    return std::ranges::any_of(high.origins, [&](CellWord at) {
      return at.cell.owner == low.cell.owner && byte_of(at) == byte_of(low) + 4;
    });
  };
  const AddressTrace low = trace_address(code_, flow_, pointer.id, 0, is_low, budget_);
  const Id pointee = code_.pointee(pointer.id);
  const std::uint64_t stride =
      code_.decoration(pointer.type, spv::Decoration::ArrayStride).value_or(0);
  for (const CellWord origin : low.origins) {
    View& view = views_[origin].try_emplace(pointee, this, pointee).first->second;
    view.step = std::gcd(view.step, std::gcd(low.step, stride));
  }
  return !low.origins.empty();
}

void AddressMap::find_in(Id type, Cell cell, std::uint64_t offset, std::uint64_t end,
                         Links& links) const {
  const Instruction& definition = code_[type];
  if (definition.op == spv::Op::OpTypeStruct) {
    for (std::uint32_t i = 0; i < definition.operands.size(); ++i) {
      const std::uint64_t start = offset + describe(type).members[i].offset;
      find_in(definition.operands[i], {type, i}, start, end, links);
    }
  } else if (definition.op == spv::Op::OpTypeArray ||
             definition.op == spv::Op::OpTypeRuntimeArray) {
    const reflection::Type& array = describe(type);
    if (array.length != 0) end = std::min(end, offset + std::uint64_t{array.length} * array.stride);
    for (const std::size_t known = links.size(); offset < end; offset += array.stride) {
      find_in(definition.operands[0], cell, offset, end, links);
      if (links.size() == known || array.stride == 0) break;
    }
  } else {
    for (auto at = views_.lower_bound({cell}); at != views_.end() && at->first.cell == cell; ++at) {
      const std::uint64_t start = offset + 4 * std::uint64_t{at->first.word};
      if (start + sizeof(VkDeviceAddress) > end) continue;
      for (const auto& [pointee, view] : at->second) links.emplace(start, &view);
    }
  }
}

void AddressMap::find_in_push_constants(std::uint64_t bytes, Links& links) const {
  for (const auto& variable : code_.globals()) {
    if (variable.op == spv::Op::OpVariable &&
        code_.storage(variable.id) == spv::StorageClass::PushConstant) {
      find_in(code_.pointee(variable.id), {}, 0, bytes, links);
    }
  }
}

void AddressMap::find_in_buffer(std::uint32_t set, std::uint32_t binding, std::uint64_t bytes,
                                Links& links) const {
  using enum spv::Op;
  for (const auto& variable : code_.globals()) {
    if (variable.op != OpVariable ||
        code_.decoration(variable.id, spv::Decoration::Binding) != binding ||
        code_.decoration(variable.id, spv::Decoration::DescriptorSet) != set) {
      continue;
    }
    Id block = code_.pointee(variable.id);
    while (code_[block].op == OpTypeArray || code_[block].op == OpTypeRuntimeArray) {
      block = code_[block].operands[0];
    }
    find_in(block, {}, 0, bytes, links);
  }
}

// If the address is offset, the pointee is repeated so that every offset finds one.
AddressMap::Target AddressMap::make_target(const View& view, std::uint32_t elements) const {
  constexpr std::uint64_t kLeastBytes = 32 << 10;
  constexpr std::uint64_t kMostBytes = 1 << 20;
  const reflection::TypeIndex index = indices_.at(view.pointee);
  Target target{block_contents(types_, index, elements)};
  const std::uint64_t size = target.contents.bytes();
  find_in(view.pointee, {view.pointee}, 0, size, target.links);
  if (view.step == 0) return target;

  const bool is_padded = view.step > size && view.step % size != 0 && view.step < kLeastBytes;
  const std::uint64_t stride = is_padded ? view.step : size;
  if (view.step % stride != 0 && !target.links.empty()) {
    throw Unsupported("cannot place buffer device addresses that are read at any offset");
  }
  const std::uint64_t bytes = std::clamp(stride * elements, kLeastBytes, kMostBytes);
  Reflection repeated = types_;
  repeated.types.push_back({.kind = reflection::TypeKind::Array,
                            .element = index,
                            .length = static_cast<std::uint32_t>((bytes + stride - 1) / stride),
                            .stride = static_cast<std::uint32_t>(stride)});
  target.contents = block_contents(repeated, count_of(repeated.types) - 1, elements);
  for (std::uint64_t offset = stride; offset < bytes; offset += stride) {
    find_in(view.pointee, {view.pointee}, offset, offset + size, target.links);
  }
  return target;
}

}  // namespace sinter::device
