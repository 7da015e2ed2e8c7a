#include "verify/guards.hpp"

#include <algorithm>
#include <utility>

namespace sinter::device {

using spv::Op;

Bounds bounds_of(const Context& context, const Layout& layout) {
  // The first buffer's margin starts the arena. Half of the last is left as room for a wide access.
  std::size_t end = 0;
  for (const Resource& resource : layout.resources) {
    if (resource.arena_offset)
      end = std::max(end, *resource.arena_offset + resource.bytes + Arena::kMargin / 2);
  }
  return {layout, end == 0 ? 0 : context.arena().address, static_cast<std::uint32_t>(end)};
}

Guards::Guards(const Code& code, Editor& out, const Bounds& bounds, Id faults)
    : code_(code), out_(out), bounds_(bounds), faults_(faults) {
  for (const Instruction& instruction : code.body()) {
    if (instruction.op == Op::OpStore) stored_.insert(instruction.operands[0]);
  }
}

void Guards::guard(Instruction& instruction) {
  if (is_access_chain(instruction)) guard_indices(instruction);
  const Op op = instruction.op;
  if (op == Op::OpLoad || op == Op::OpStore || (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor)) {
    guard_address(instruction.operands[0]);
  }
  guard_amount(instruction);
}

void Guards::guard_indices(Instruction& chain) {
  using enum spv::StorageClass;
  const Id base = chain.operands[0];
  const spv::StorageClass storage = code_.storage(base);
  Id type = code_.pointee(base);
  for (std::size_t step = 1; step < chain.operands.size() && type != 0; ++step) {
    Id& index = chain.operands[step];
    const Id whole = std::exchange(type, code_.part_of(type, index));
    // Robust access keeps an index within its buffer, but nothing keeps it among the descriptors.
    const bool is_robust = (storage == Uniform || storage == StorageBuffer) &&
                           (step > 1 || code_[base].op != Op::OpVariable);
    if (code_[whole].op == Op::OpTypeStruct || (is_robust && !stored_.contains(chain.id))) continue;
    const Id length = length_of(chain, whole, step);
    const bool is_known = code_.is_constant(index) && code_.is_constant(length);
    if (length == 0 || (is_known && code_.number(index) < code_.number(length))) continue;
    if (code_.is_constant(index) && code_[whole].op != Op::OpTypeArray) continue;
    const Id word = as_word(index);
    const Id strays = out_.emit(Op::OpUGreaterThanEqual, out_.bool_type(), {word, as_word(length)});
    report_if(strays, is_robust ? Fault::Misses : Fault::Strays);
    if (!is_robust)
      index = out_.emit(Op::OpSelect, out_.uint_type(), {strays, out_.constant(0), word});
  }
}

/// The number of parts of `type`, which the chain enters at `step`, or zero if that is not known.
Id Guards::length_of(const Instruction& chain, Id type, std::size_t step) {
  const auto& [op, none, self, operands] = code_[type];
  if (op == Op::OpTypeVector || op == Op::OpTypeMatrix) return out_.constant(operands[1]);
  if (op == Op::OpTypeArray) return operands[1];
  const Id base = chain.operands[0];
  if (op != Op::OpTypeRuntimeArray || code_[base].op != Op::OpVariable) return 0;
  if (step == 2 && code_[code_.pointee(base)].op == Op::OpTypeStruct) {
    const std::uint32_t member = code_[chain.operands[1]].operands.at(0);
    return out_.emit(Op::OpArrayLength, out_.uint_type(), {base, member});
  }
  const Descriptor* descriptor = step == 1 ? find_descriptor(bounds_.layout, code_, base) : nullptr;
  return descriptor == nullptr ? 0 : out_.constant(count_of(descriptor->resources));
}

void Guards::guard_address(Id& pointer) {
  const bool is_address = code_.storage(pointer) == spv::StorageClass::PhysicalStorageBuffer;
  if (!is_address || bounds_.addressed_bytes == 0) return;
  const Id pair = out_.uint_type(2);
  const Id word = out_.uint_type();
  const Id truth = out_.bool_type();
  const Id low = out_.constant(static_cast<std::uint32_t>(bounds_.first_address));
  const Id high = out_.constant(static_cast<std::uint32_t>(bounds_.first_address >> 32));
  const Id address = out_.emit(Op::OpBitcast, pair, {pointer});
  const Id its_low = out_.emit(Op::OpCompositeExtract, word, {address, 0});
  const Id its_high = out_.emit(Op::OpCompositeExtract, word, {address, 1});
  // The distance from the first address, in two words.
  const Id borrow = out_.word_if(out_.emit(Op::OpULessThan, truth, {its_low, low}), 1);
  const Id is_far =
      out_.emit(Op::OpINotEqual, truth, {out_.emit(Op::OpISub, word, {its_high, high}), borrow});
  const Id is_past = out_.emit(
      Op::OpUGreaterThanEqual, truth,
      {out_.emit(Op::OpISub, word, {its_low, low}), out_.constant(bounds_.addressed_bytes)});
  const Id strays = out_.emit(Op::OpLogicalOr, truth, {is_far, is_past});
  report_if(strays, Fault::Strays);
  const Id first = out_.declare(Op::OpConstantComposite, pair, {low, high});
  const Id safe =
      out_.emit(Op::OpSelect, pair, {out_.splat(out_.bool_type(2), 2, strays), first, address});
  pointer = out_.emit(Op::OpBitcast, code_[pointer].type, {safe});
}

void Guards::guard_amount(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool divides = op == Op::OpUDiv || op == Op::OpSDiv || op == Op::OpUMod ||
                       op == Op::OpSRem || op == Op::OpSMod;
  const bool shifts = op >= Op::OpShiftRightLogical && op <= Op::OpShiftLeftLogical;
  if ((!divides && !shifts) || code_.is_constant(instruction.operands[1])) return;
  const Id amount = instruction.operands[1];
  const std::uint32_t lanes = code_.shape(code_[amount].type).lanes;
  if (lanes == 0) return;
  const Id limit = out_.constant(divides ? 0 : code_.shape(instruction.type).bits, lanes);
  const Id fails = out_.emit(divides ? Op::OpIEqual : Op::OpUGreaterThanEqual,
                             out_.bool_type(lanes), {as_word(amount), limit});
  report_if(out_.any(fails, lanes), Fault::IsUndefined);
}

/// As an unsigned integer of 32 bits, which any id that the editor made already is.
Id Guards::as_word(Id integer) {
  const Shape shape = code_.shape(code_[integer].type);
  if (shape.lanes == 0) return integer;
  return out_.emit(shape.bits == 32 ? Op::OpBitcast : Op::OpSConvert, out_.uint_type(shape.lanes),
                   {integer});
}

void Guards::report_if(Id condition, Fault fault) {
  has_checks_ = true;
  out_.update(faults_, Op::OpBitwiseOr, out_.word_if(condition, word_of(fault)));
}

const Descriptor* find_descriptor(const Layout& layout, const Code& code, Id variable) {
  const auto set = code.decoration(variable, spv::Decoration::DescriptorSet);
  const auto binding = code.decoration(variable, spv::Decoration::Binding);
  return binding ? layout.find(set.value_or(0), *binding) : nullptr;
}

}  // namespace sinter::device
