#include "preamble/addresses.hpp"

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::preamble {

using namespace ir;
using grammar::StorageClass;

std::optional<Addresses::Tail> Addresses::find_tail(const Inst& array_length) {
  std::optional<Address> array = find(array_length.pointer());
  if (!array || array->buffer.kind != ReadKind::StorageBuffer ||
      !enter(*array, {}, array_length.literal(0))) {
    return std::nullopt;
  }
  const auto first = static_cast<uint32_t>(array->offset);
  if (!enter(*array, {}, 1) || array->offset == first) return std::nullopt;
  return Tail{array->buffer, first, static_cast<uint32_t>(array->offset) - first};
}

std::optional<Address> Addresses::find(Value value, int depth) {
  // Simplified code has few steps. The bound keeps the work linear on any other.
  constexpr int kMaxDepth = 16;
  const Inst& inst = module_[value];
  if (inst.op == Op::Variable) return start_of(value);
  const bool is_step =
      inst.op == Op::Load
          ? analysis::is_plain_access(module_, inst.spec())
          : inst.is_access_chain() || inst.op == Op::CompositeExtract || inst.op == Op::CopyLogical;
  if (!is_step || depth == kMaxDepth || !is_transparent(inst)) return std::nullopt;
  std::optional<Address> address = find(inst.operand(0), depth + 1);
  if (!address) return std::nullopt;
  for (const Value index : inst.is_access_chain() ? inst.indices() : Values()) {
    const std::optional<uint64_t> number = known_index(module_, index);
    if (!enter(*address, number ? Value() : index, number.value_or(0))) return std::nullopt;
  }
  for (const uint32_t number : inst.op == Op::CompositeExtract ? inst.literals() : Words()) {
    if (!enter(*address, {}, number)) return std::nullopt;
  }
  return address;
}

std::optional<Address> Addresses::start_of(Value variable) const {
  const Value type = pointee_of(module_, variable);
  if (module_[type].op != Op::TypeStruct) return std::nullopt;
  const StorageClass storage = module_[variable].storage_class();
  if (storage == StorageClass::PushConstant) return Address{.variable = variable, .type = type};
  if (storage != StorageClass::Uniform && storage != StorageClass::StorageBuffer) {
    return std::nullopt;
  }
  const std::optional<Binding> slot = binding_of(module_, variable);
  if (!slot) return std::nullopt;
  const bool is_uniform = analysis::is_uniform_buffer(module_, variable);
  return Address{
      {is_uniform ? ReadKind::UniformBuffer : ReadKind::StorageBuffer, *slot}, variable, type};
}

bool Addresses::enter(Address& address, Value index, uint64_t number) {
  const Value type = address.type;
  const std::optional<uint32_t> count = member_count(module_, type);
  if (number >= count.value_or(kUnbounded)) return false;
  const uint32_t stride = analysis::stride_of(module_, type, address.member);
  if (module_[type].op == Op::TypeStruct) {
    if (members_[type].empty()) members_[type] = analysis::layouts_of(module_, type);
    address.member = members_[type][number];
    address.offset += address.member.offset;
  } else if (stride == 0) {
    return false;
  }
  address.type = member_type(module_, type, number);
  address.offset += number * stride;
  if (index) {
    if (address.indices.full()) return false;
    address.indices.push_back({index, stride});
    address.slack += count ? std::min(uint64_t{*count - 1} * stride, kUnbounded) : kUnbounded;
  }
  return address.offset < kUnbounded &&
         (address.offset | stride | address.member.matrix_stride) % analysis::kWordBytes == 0;
}

}  // namespace sinter::preamble
