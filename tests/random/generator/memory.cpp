// Variables and the storage buffer. A pointer enters the scope only once its memory is initialised.
#include "generator.hpp"

namespace sinter::random {
namespace {

bool is_pointer(const Value& value) { return value.type->kind == Kind::Pointer; }
Type pointee(const Value& pointer) { return pointer.type->parts[0]; }

}  // namespace

// Another variable for the one buffer. Each member has as many words as `kFirstOwnWord`, or is
// last.
Id Generator::declare_view(const Words& members) {
  const Id block = builder_.declare(spv::OpTypeStruct, members);
  const Id pointer = builder_.declare(spv::OpTypePointer, {spv::StorageClassStorageBuffer, block});
  const Id variable = builder_.global_variable(pointer, spv::StorageClassStorageBuffer);
  builder_.decorate(block, spv::DecorationBlock);
  for (Word i = 0; i < members.size(); ++i) builder_.set_offset(block, i, i * kFirstOwnWord * 4);
  builder_.decorate(variable, spv::DecorationDescriptorSet, {0});
  builder_.decorate(variable, spv::DecorationBinding, {0});
  return variable;
}

void Generator::declare_buffer(Node node) {
  buffer_ = declare_view({builder_.buffer_array(builder_.word(), 0)});
  builder_.name(buffer_, "buffer");
  if (has_uniforms_) {
    const Id block =
        builder_.declare(spv::OpTypeStruct, Words(kInputWords, builder_.id(builder_.word())));
    const Id pointer = builder_.declare(spv::OpTypePointer, {spv::StorageClassUniform, block});
    uniforms_ = builder_.global_variable(pointer, spv::StorageClassUniform);
    builder_.decorate(block, spv::DecorationBlock);
    for (Word i = 0; i < kInputWords; ++i) builder_.set_offset(block, i, 4 * i);
    builder_.decorate(uniforms_, spv::DecorationDescriptorSet, {0});
    builder_.decorate(uniforms_, spv::DecorationBinding, {1});
  }
  if (node.option(25)) {
    signed_view_ = declare_view({builder_.buffer_array(builder_.integer(32, true), 0)});
    builder_.decorate(buffer_, spv::DecorationAliased);
    builder_.decorate(signed_view_, spv::DecorationAliased);
  }
  const Id pointer = builder_.id(builder_.pointer(spv::StorageClassPrivate, builder_.word()));
  checksum_ = builder_.global_variable(pointer, spv::StorageClassPrivate, builder_.constant(1));
  builder_.name(checksum_, "checksum");
}

void Generator::declare_private(Node node) {
  if (node.cut()) return;
  const Type type = builder_.pointer(spv::StorageClassPrivate, any_type(node));
  const Id initialiser = node.chance(50) ? any_constant(node.child(), type->parts[0]).id : 0;
  const Id id = builder_.global_variable(builder_.id(type), spv::StorageClassPrivate, initialiser);
  globals_.push_back({id, type, node.key()});
  if (initialiser == 0) uninitialised_.push_back(globals_.back());
}

Value Generator::local_variable(Type type, Id initialiser) {
  const Value variable = {builder_.fresh(), builder_.pointer(spv::StorageClassFunction, type)};
  Words operands = {builder_.id(variable.type), variable, spv::StorageClassFunction};
  if (initialiser != 0) operands.push_back(initialiser);
  append(variables_, spv::OpVariable, operands);
  passable_.insert(variable);
  return variable;
}

Value Generator::invocation() {
  if (invocation_ == 0) {
    const Id pointer = builder_.id(builder_.pointer(spv::StorageClassInput, builder_.word()));
    invocation_ = builder_.global_variable(pointer, spv::StorageClassInput);
    builder_.decorate(invocation_, spv::DecorationBuiltIn, {spv::BuiltInLocalInvocationIndex});
  }
  return emit(spv::OpLoad, builder_.word(), {invocation_});
}

Value Generator::buffer_word(Id position, bool signed_view) {
  const Type type =
      builder_.pointer(spv::StorageClassStorageBuffer, builder_.integer(32, signed_view));
  return emit(spv::OpAccessChain, type,
              {signed_view ? signed_view_ : buffer_, builder_.constant(0), position});
}

Value Generator::own_word(Node node, bool signed_view) {
  const Type word = builder_.word();
  Value position = builder_.constant(kFirstOwnWord + node.below(kOwnWords));
  if (node.option(40)) {
    position =
        emit(spv::OpIAdd, word,
             {masked(node.child(), word, kOwnWords - 1, 0), builder_.constant(kFirstOwnWord)});
  }
  if (invocations_ > 1) {
    const Value offset = emit(spv::OpIMul, word, {invocation(), builder_.constant(kOwnWords)});
    position = emit(spv::OpIAdd, word, {position, offset});
  }
  return buffer_word(position, signed_view);
}

Value Generator::input(Node node) {
  const Id position = builder_.constant(node.below(kInputWords));
  const Value pointer =
      has_uniforms_ && node.chance(75)
          ? emit(spv::OpAccessChain, builder_.pointer(spv::StorageClassUniform, builder_.word()),
                 {uniforms_, position})
          : buffer_word(position);
  return compute(spv::OpLoad, builder_.word(), {pointer});
}

// A pointer to a part of type `wanted`, or to any part if that is null.
Value Generator::descend(Node& node, Value pointer, Type wanted) {
  Words operands = {pointer};
  Type type = pointee(pointer);
  const auto flush = [&] {
    const spv::Op op = node.chance(90) ? spv::OpAccessChain : spv::OpInBoundsAccessChain;
    pointer = emit(op, builder_.pointer(pointer.type->storage, type), operands);
    operands = {remember(pointer, node.bits())};
  };
  while (wanted ? type != wanted : !type->parts.empty() && node.chance(75)) {
    const Word position = node.below(type->count());
    if (wanted && !type->parts[position]->contains(wanted)) continue;
    if (operands.size() > 1 && node.chance(30)) flush();
    operands.push_back(type->kind == Kind::Struct ? builder_.constant(position)
                                                  : index(node.child(), type->count()));
    type = type->parts[position];
  }
  if (operands.size() > 1) flush();
  return pointer;
}

Value Generator::load(Node& node, Type type, Word /*depth*/) {
  const Value* root = node.elect(
      scope_, [&](const Value& value) { return is_pointer(value) && value.type->contains(type); });
  if (!root) return {};
  Words operands = {descend(node, *root, type)};
  if (node.option(2)) operands.push_back(spv::MemoryAccessVolatileMask);
  return compute(spv::OpLoad, type, operands);
}

bool Generator::declare_local(Node& node, const Context& /*context*/) {
  // Aggregates come last among the types.
  const Type type = node.chance(35) ? types_.back() : any_type(node);
  const Word style = node.below(10);
  const Value variable = local_variable(type, style < 3 ? any_constant(node.child(), type).id : 0);
  if (style >= 3 && style < 6 && !type->parts.empty()) {
    for (Word i = 0; i < type->count(); ++i) {
      const Type part = builder_.pointer(spv::StorageClassFunction, type->parts[i]);
      emit(spv::OpStore, {emit(spv::OpAccessChain, part, {variable, builder_.constant(i)}),
                          expression(node.child(), type->parts[i], 0)});
    }
  } else if (style >= 3) {
    emit(spv::OpStore, {variable, expression(node.child(), type, 1)});
  }
  remember(variable, node.key());
  return true;
}

bool Generator::store(Node& node, const Context& /*context*/) {
  const Value* root = node.elect(scope_, is_pointer);
  if (!root) return false;
  const Value pointer = descend(node, *root, nullptr);
  const Type type = pointee(pointer);
  Value value = expression(node.child(), type, 2);
  if (type->of(Kind::Int) && node.option(40)) {
    value = emit(spv::OpIAdd, type, {emit(spv::OpLoad, type, {pointer}), value});
  }
  emit(spv::OpStore, {pointer, value});
  return true;
}

bool Generator::copy(Node& node, const Context& /*context*/) {
  const Value* root = node.elect(scope_, is_pointer);
  if (!root) return false;
  const Value source = node.chance(70) ? *root : descend(node, *root, nullptr);
  // The two sides of OpCopyMemory are distinct objects.
  const Value destination = local_variable(pointee(source));
  if (node.chance(50)) {
    emit(spv::OpCopyMemory, {destination, source});
  } else {
    emit(spv::OpStore, {destination, emit(spv::OpLoad, pointee(source), {source})});
  }
  remember(destination, node.key());
  return true;
}

// The pointer stays in scope, so later loads and stores go through addresses that may be equal.
bool Generator::access_buffer(Node& node, const Context& /*context*/) {
  const bool signed_view = node.chance(50) && signed_view_ != 0;
  const Value pointer = remember(own_word(node.child(), signed_view), node.key());
  if (node.chance(60)) {
    emit(spv::OpStore, {pointer, expression(node.child(), pointee(pointer), 1)});
  } else {
    const Value value = compute(spv::OpLoad, pointee(pointer), {pointer});
    observe(node.child(), remember(value, node.bits()));
  }
  return true;
}

void Generator::observe_variables(Node node) {
  for (Word i = 0; i < 3; ++i) {
    Node part = node.child();
    const Value* root = part.elect(scope_, [](const Value& value) {
      return is_pointer(value) && value.type->storage != spv::StorageClassStorageBuffer;
    });
    if (!root || part.cut()) continue;
    const Value pointer = descend(part, *root, nullptr);
    const Value value = emit(spv::OpLoad, pointee(pointer), {pointer});
    observe(part.child(), value);
  }
}

}  // namespace sinter::random
