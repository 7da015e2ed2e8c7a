// Arithmetic is copied wherever it stands: at worst its result is undefined and unused. A division
// or a load could be undefined behaviour, so it runs under the conditions that lead to it, and not
// at all if invocations may differ on those.
//
// A specialisation constant has no twin: each stage may be given its own value.

#include "preamble/operations.hpp"

#include <algorithm>

#include "ir/decorations.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// Whether `op` is safe on these scalars of the draft wherever it stands. The draft has no wrap
/// flags.
bool may_speculate(const ir::Module& module, Op op, Values operands) {
  if (!grammar::has(op, Trait::Guarded)) return true;
  if (operands.size() != 2) return false;
  Value divisor = operands[1];
  if (op == Op::UDiv && module[divisor].op == Op::GlslUMax) divisor = module[divisor].operand(1);
  const uint64_t bits = known_bits(module, divisor).value_or(0);
  return bits != 0 && bits != UINT32_MAX;
}

}  // namespace

Lanes Operations::copy_constant(Value value) {
  const Inst& inst = source_[value];
  const uint32_t count = word_count(source_, inst.type);
  Lanes lanes;
  if (count == 0 || (!is_constant(inst) && inst.op != Op::Undef)) return lanes;
  for (const Value part : inst.operands()) {
    for (uint32_t i = 0; i < words_in(source_, part); ++i) lanes.push_back(twins_.get(part, i));
  }
  const Value type = draft_.copy_type(source_, lane_type(source_, inst.type));
  while (lanes.size() < count) {
    lanes.push_back(make_scalar(draft_.module(), type, known_bits(source_, value).value_or(0)));
  }
  return lanes;
}

Lanes Operations::copy(Value value, Path path) {
  const Inst& inst = source_[value];
  Lanes lanes;
  if (word_count(source_, inst.type) == 0) return lanes;
  if (!is_transparent(inst) || inst.flags.has(Flag::NoContraction)) return lanes;
  if (analysis::moves_lanes(source_, inst.spec())) {
    for (uint32_t lane = 0; lane < words_in(source_, value); ++lane) {
      lanes.push_back(twins_.get(analysis::source_of(source_, inst.spec(), lane)));
    }
    return lanes;
  }
  switch (inst.op) {
    case Op::Undef: return copy_constant(value);
    case Op::Load:
    case Op::CompositeExtract: return copy_load(value, path);
    case Op::ArrayLength: return copy_length(inst, path);
    case Op::VectorExtractDynamic:
      if (twins_.are_whole(inst.operands())) {
        lanes.push_back(pick(twins_.get(inst.operand(1), 0), twins_.of(inst.operand(0))));
      }
      return lanes;
    // The CPU has no fused operation of its own to match it.
    case Op::FmaKHR: return lanes;
    default: break;
  }
  if (!stage_.last_bits.may_move(value)) return lanes;
  if (analysis::is_lanewise(source_, inst)) return copy_lanewise(inst, path);
  return is_whole_operation(inst.op) ? copy_whole(inst) : copy_image_access(inst, path);
}

Lanes Operations::copy_lanewise(const Inst& inst, Path path) {
  const Value type = draft_.copy_type(source_, lane_type(source_, inst.type));
  Lanes lanes;
  for (uint32_t lane = 0; lane < word_count(source_, inst.type); ++lane) {
    Lanes operands;
    for (const Value operand : inst.operands()) {
      operands.push_back(twins_.get(analysis::lane_of(source_, operand, lane)));
    }
    const auto make = [&] {
      return draft_.builder().build(analysis::lane_op(inst.op), type, operands);
    };
    if (std::ranges::count(operands, Value()) != 0) {
      lanes.push_back({});
    } else if (may_speculate(draft_.module(), inst.op, operands)) {
      lanes.push_back(make());
    } else {
      lanes.push_back(path.divergence == 0 ? draft_.guarded(path.condition, type, make) : Value());
    }
  }
  return lanes;
}

Lanes Operations::copy_whole(const Inst& inst) {
  if (!twins_.are_whole(inst.operands())) return {};
  Lanes operands;
  for (const Value operand : inst.operands()) operands.push_back(joined(operand));
  return split(draft_.builder().build(inst.op, draft_.copy_type(source_, inst.type), operands));
}

Lanes Operations::copy_load(Value value, Path path) {
  const std::optional<Address> address = addresses_.find(value);
  if (!address) return source_[value].op == Op::Load ? copy_table_entry(source_[value]) : Lanes();
  const Resource buffer = address->buffer;
  const TypeFacts column = column_facts(source_, address->type);
  const uint32_t count = words_in(source_, value);
  const auto offset_of = [&](uint32_t lane) { return address->offset_of(source_, lane); };
  const uint64_t end = offset_of(count - 1) + 4 + address->slack;
  const bool may_read_ahead = buffer.kind == ReadKind::StorageBuffer
                                  ? is_unchanging(stage_, address->variable)
                                  : end < kUnbounded;
  if (!may_read_ahead || column.kind == ScalarKind::Bool) return {};

  // A buffer may be bound short if the shader does not get to read it.
  if (address->indices.empty()) {
    uint64_t& extent = extents_[buffer];
    const bool is_always_read = path.divergence == 0 && path.condition == draft_.always();
    if (is_always_read) extent = std::max(extent, end);
    if (end <= extent || buffer.kind == ReadKind::PushConstants) path = {draft_.always()};
  }
  if (path.divergence != 0) return {};

  Builder& builder = draft_.builder();
  const Value word = draft_.word_type();
  const auto words = [&](uint64_t bytes) { return draft_.word(bytes / 4); };
  Value base = words(0);
  for (const auto& [index, stride] : address->indices) {
    if (!twins_.is_whole(index)) return {};
    const Value step = builder.build(Op::IMul, word, {twins_.get(index, 0), words(stride)});
    base = builder.build(Op::IAdd, word, {base, step});
  }
  const Value type = draft_.copy_type(source_, lane_type(source_, address->type));
  Lanes lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    Value index = words(offset_of(lane));
    if (!address->indices.empty()) index = builder.build(Op::IAdd, word, {base, index});
    lanes.push_back(draft_.guarded(path.condition, type, [&] {
      const Value bits =
          draft_.load_word(buffer, index, offset_of(lane), offset_of(lane) + 4 + address->slack);
      return builder.build(Op::Bitcast, type, {bits});
    }));
  }
  return lanes;
}

Lanes Operations::copy_length(const Inst& inst, Path path) {
  const std::optional<Addresses::Tail> array = addresses_.find_tail(inst);
  if (!array || path.divergence != 0) return {};
  const Value word = draft_.word_type();
  const auto apply = [&](Op op, Value value, uint64_t bytes) {
    const Value words = make_uint(draft_.module(), static_cast<uint32_t>(bytes / 4));
    return draft_.builder().build(op, word, {value, words});
  };
  const Value all =
      draft_.guarded(path.condition, word, [&] { return draft_.count_words(array->buffer); });
  const Value rest = apply(Op::ISub, apply(Op::GlslUMax, all, array->offset), array->offset);
  return split(apply(Op::UDiv, rest, array->stride));
}

/// An element of a short local array that never changes.
Lanes Operations::copy_table_entry(const Inst& load) {
  constexpr uint32_t kMaxEntries = 32;
  const Inst& chain = source_[load.pointer()];
  if (!chain.is_access_chain() || chain.indices().size() != 1) return {};
  const Inst& table = source_[stage_.tables.get(chain.pointer())];
  const bool lists_entries =
      table.op == Op::ConstantComposite || table.op == Op::CompositeConstruct;
  if (!lists_entries || source_[table.type].op != Op::TypeArray) return {};
  if (table.operand_count > kMaxEntries) return {};
  if (!twins_.are_whole(chain.indices()) || !twins_.are_whole(table.operands())) return {};
  Lanes lanes;
  for (uint32_t lane = 0; lane < word_count(source_, load.type); ++lane) {
    InlineVector<Value, kMaxEntries> choices;
    for (const Value entry : table.operands()) choices.push_back(twins_.get(entry, lane));
    lanes.push_back(pick(twins_.get(chain.indices()[0], 0), choices));
  }
  return lanes;
}

/// Unlike a dynamic index, this is safe out of range. It then gives the last, as clamping would.
Value Operations::pick(Value index, Values choices) {
  ir::Module& module = draft_.module();
  Value result = choices.back();
  for (uint32_t i = 0; i + 1 < choices.size(); ++i) {
    const Value is_it = draft_.builder().build(
        {Op::IEqual, bool_type(module), {index, make_scalar(module, module[index].type, i)}});
    result = draft_.select(is_it, choices[i], result);
  }
  return result;
}

Value Operations::joined(Value value) {
  const Value type = draft_.copy_type(source_, source_[value].type);
  return join_lanes(draft_.builder(), type, twins_.of(value));
}

Lanes Operations::split(Value whole) {
  Lanes lanes;
  for (uint32_t lane = 0; lane < words_in(draft_.module(), whole); ++lane) {
    lanes.push_back(take_lane(draft_.builder(), whole, lane));
  }
  return lanes;
}

}  // namespace sinter::preamble
