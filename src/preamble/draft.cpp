#include "preamble/draft.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "stage/stage.hpp"
#include "support/small_vector.hpp"

namespace sinter::preamble {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

namespace {

/// The elements of a uniform buffer's array must be 16 bytes apart.
uint32_t words_per_element(Resource buffer) {
  return buffer.kind == ReadKind::UniformBuffer ? 4 : 1;
}

/// Returns its last instruction.
Value declare_main(ir::Module& ir, Builder& builder) {
  using namespace grammar;
  const Value nothing = ir.intern({Op::TypeVoid});
  const Value main =
      ir.create({Op::Function, nothing, {ir.intern({Op::TypeFunction, {}, {nothing}})}, {0}});
  give_name(ir, main, "main");
  builder.move_to_end(ir.add_region(main, RegionKind::Function));
  ir.declare(Section::Functions, main);

  const auto declare = [&](Op op, Values operands, Words literals) {
    ir.declare(Section::Header, ir.create({op, {}, operands, literals}));
  };
  std::vector<uint32_t> entry = {static_cast<uint32_t>(ExecutionModel::GLCompute)};
  encode_string("main", entry);
  declare(Op::Capability, {}, {static_cast<uint32_t>(Capability::Shader)});
  declare(Op::MemoryModel, {},
          {static_cast<uint32_t>(AddressingModel::Logical),
           static_cast<uint32_t>(MemoryModel::GLSL450)});
  declare(Op::EntryPoint, {main}, entry);
  declare(Op::ExecutionMode, {main}, {static_cast<uint32_t>(ExecutionMode::LocalSize), 1, 1, 1});
  return builder.insert({Op::Return});
}

}  // namespace

Draft::Draft(ir::Module& empty) : builder_(empty) {
  builder_.move_before(declare_main(empty, builder_));
  always_ = make_bool(empty, true);
  word_ = int_type(empty, 32, false);
}

Value Draft::both(Value first, Value second) {
  return select(first, second, make_bool(module(), false));
}

Value Draft::negation(Value condition) {
  return builder_.build(Op::LogicalNot, bool_type(module()), {condition});
}

Value Draft::select(Value condition, Value yes, Value no) {
  return builder_.build(Op::Select, module()[yes].type, {condition, yes, no});
}

/// An array of no length is a run-time one.
Value Draft::declare_buffer(Resource buffer, uint32_t length, bool is_written) {
  ir::Module& ir = module();
  const Value element = vector_type(ir, word_, words_per_element(buffer));
  const Value array = length == 0
                          ? ir.create({Op::TypeRuntimeArray, {}, {element}})
                          : ir.create({Op::TypeArray, {}, {element, make_uint(ir, length)}});
  decorate(ir, array, Decoration::ArrayStride, {4 * words_per_element(buffer)});
  ir.declare(Section::Globals, array);

  const bool is_storage = buffer.kind == ReadKind::StorageBuffer;
  const Value block = ir.create({Op::TypeStruct, {}, {array}});
  decorate(ir, block, is_storage ? Decoration::BufferBlock : Decoration::Block);
  if (buffer.kind != ReadKind::PushConstants)
    decorate_member(ir, block, 0, Decoration::Offset, {0});
  if (is_storage) {
    decorate_member(ir, block, 0, is_written ? Decoration::NonReadable : Decoration::NonWritable);
  }
  ir.declare(Section::Globals, block);
  const bool is_pushed = buffer.kind == ReadKind::PushConstants;
  const Value variable = stage::declare_variable(
      ir, is_pushed ? StorageClass::PushConstant : StorageClass::Uniform, block);
  if (!is_pushed) bind_at(ir, variable, buffer.slot);
  return variable;
}

Value Draft::buffer_variable(Resource buffer) {
  // Long enough for any index, until `settle_reads`.
  constexpr uint32_t kLongest = kUnbounded / 4;
  Value& variable = buffers_[buffer];
  if (!variable) {
    variable = declare_buffer(buffer, buffer.kind == ReadKind::StorageBuffer ? 0 : kLongest, false);
  }
  return variable;
}

Value Draft::word_pointer(Value variable, Values indices) {
  SmallVector<Value> path;
  path.push_back(word(0));
  path.append(indices);
  return stage::address(builder_, variable, path);
}

Value Draft::load_word(Resource buffer, Value index, uint64_t first, uint64_t end) {
  const std::optional<uint64_t> known = known_bits(module(), index);
  // The builder would fold these too, but this is the commonest step, and takes a tenth as long.
  const auto element = [&] {
    return known ? word(*known >> 2)
                 : builder_.build(Op::ShiftRightLogical, word_, {index, word(2)});
  };
  const auto lane = [&] {
    return known ? word(*known & 3) : builder_.build(Op::BitwiseAnd, word_, {index, word(3)});
  };
  const Value variable = buffer_variable(buffer);
  const Value pointer = words_per_element(buffer) == 1
                            ? word_pointer(variable, {index})
                            : word_pointer(variable, {element(), lane()});
  reaches_[pointer].add({first, end});
  return builder_.load(pointer);
}

Value Draft::count_words(Resource buffer) {
  const Value count = builder_.build(Op::ArrayLength, word_, {buffer_variable(buffer)}, {0});
  reaches_[count] = {0, kUnbounded};
  return count;
}

Value Draft::handle_variable(const ir::Module& source, Value original, Binding slot) {
  const Value type = copy_type(source, pointee_of(source, original));
  const bool is_unread = has_decoration(source, original, Decoration::NonReadable);
  Value& variable = handles_[{slot, type, is_unread}];
  if (variable) return variable;
  variable = stage::declare_variable(module(), StorageClass::UniformConstant, type);
  bind_at(module(), variable, slot);
  if (is_unread) decorate(module(), variable, Decoration::NonReadable);
  if (has_decoration(source, original, Decoration::NonWritable)) {
    decorate(module(), variable, Decoration::NonWritable);
  }
  return variable;
}

void Draft::store_block(Values words, Binding slot) {
  const auto length = static_cast<uint32_t>(words.size());
  const Value block = declare_buffer({ReadKind::StorageBuffer, slot}, length, true);
  for (uint32_t i = 0; i < length; ++i) {
    Value bits;
    if (facts_of(module(), words[i]).kind == ScalarKind::Bool) {
      const Value zero = make_uint(module(), 0);
      bits = select(words[i], make_uint(module(), 1), zero);
    } else {
      bits = builder_.build(Op::Bitcast, word_, {words[i]});
    }
    builder_.store(word_pointer(block, {word(i)}), bits);
  }
}

/// The bytes before may be in another stage's range, or in none.
void Draft::skip_unread_push_constants(Value variable, uint32_t first) {
  ir::Module& ir = module();
  std::vector<Value> chains;
  walk(ir, body(), [&](Value value, const Inst& inst) {
    if (inst.is_access_chain() && inst.pointer() == variable) chains.push_back(value);
  });
  const Value skipped = make_uint(ir, first / 4);
  Builder builder(ir);
  for (const Value chain : chains) {
    builder.move_before(chain);
    ir.set_operand(chain, 2, builder.build(Op::ISub, word_, {ir[chain].operand(2), skipped}));
  }
  decorate_member(ir, pointee_of(ir, variable), 0, Decoration::Offset, {first});
}

std::vector<Preamble::Read> Draft::settle_reads() {
  ir::Module& ir = module();
  IdMap<Value, Reach> by_variable;
  walk(ir, body(), [&](Value value, const Inst& inst) {
    if (reaches_.get(value).end != 0) by_variable[inst.pointer()].add(reaches_.get(value));
  });
  std::vector<Preamble::Read> reads;
  for (const auto& [buffer, variable] : buffers_) {
    if (!ir[variable].parent) continue;
    const Reach reach = by_variable.get(variable);
    const auto first = static_cast<uint32_t>(reach.first);
    const auto bytes = static_cast<uint32_t>(reach.end < kUnbounded ? reach.end - first : 0);
    reads.push_back({buffer.kind, buffer.slot.set, buffer.slot.binding, first, bytes});
    if (buffer.kind == ReadKind::StorageBuffer) continue;
    const bool is_pushed = buffer.kind == ReadKind::PushConstants;
    if (is_pushed) skip_unread_push_constants(variable, first);
    const uint32_t size = bytes + (is_pushed ? 0 : first);
    const uint32_t stride = 4 * words_per_element(buffer);
    const Value length = make_uint(ir, (size + stride - 1) / stride);
    ir.remove(length);
    ir.insert(ir::Module::section(Section::Globals), ir[word_].next, length);
    ir.set_operand(ir[pointee_of(ir, variable)].operand(0), 1, length);
  }
  std::set<Binding> images;
  for (const auto& [key, variable] : handles_) {
    const Binding slot = std::get<Binding>(key);
    if (ir[variable].parent && images.insert(slot).second) {
      reads.push_back({ReadKind::Image, slot.set, slot.binding});
    }
  }
  return reads;
}

}  // namespace sinter::preamble
