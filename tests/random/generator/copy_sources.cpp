// The memory that local arrays are copied from, and what may change it while a copy is in use.
#include "copies.hpp"

namespace sinter::random {

Value Generator::element_of(Value array, Value position) {
  const Type type = builder_.pointer(array.type->storage, builder_.word());
  return emit(spv::OpAccessChain, type, {array, position});
}

Generator::Source Generator::any_source(Node node, const Context& context, Value trip) {
  const Type array = builder_.array(builder_.word(), kOwnWords);
  const Type pointer = builder_.pointer(spv::StorageClassFunction, array);
  const Value* earlier = node.elect(scope_, [&](const Value& v) { return v.type == pointer; });
  if (node.chance(60) && earlier) return local_source(*earlier);
  if (node.option(15)) {
    Copy first = {.array = local_variable(array),
                  .main_hazard = node.pick({Hazard::OutsideLoop, Hazard::EarlyExit})};
    first.source = any_source(node.child(), context, trip);
    fill_copy(node.child(), context, first, true);
    const Source second = local_source(first.array);
    return node.chance(50) ? second : Source{second.word, first.source.change};
  }
  if (node.option(12) && context.flow == Flow::Uniform) return shared_source(node.child(), context);
  return buffer_source(node.child(), trip);
}

Generator::Source Generator::local_source(Value array) {
  return {[=, this](Value i) { return element_of(array, i); },
          [=, this](Node node, const Context& /*context*/) {
            emit(spv::OpStore, {element_of(array, index(node.child(), kOwnWords)),
                                expression(node.child(), builder_.word(), 0)});
          }};
}

Generator::Source Generator::buffer_source(Node node, Value trip) {
  const Type word = builder_.word();
  const bool is_own = node.chance(50);
  Value first = builder_.constant(is_own ? kFirstOwnWord : node.below(2));
  if (is_own && invocations_ > 1) {
    const Value offset = emit(spv::OpIMul, word, {invocation(), builder_.constant(kOwnWords)});
    first = emit(spv::OpIAdd, word, {offset, first});
  } else if (!is_own && node.option(40)) {
    first = varying(node.child(), trip, 1);
  }
  const Word stride = is_own ? 1 : node.between(1, 2);
  const bool is_reversed = node.chance(25);
  Source source = {[=, this](Value i) {
    if (is_reversed) i = emit(spv::OpISub, word, {builder_.constant(kOwnWords - 1), i});
    const Value offset = emit(spv::OpIMul, word, {i, builder_.constant(stride)});
    return buffer_word(emit(spv::OpIAdd, word, {first, offset}));
  }};
  if (!is_own) return source;
  source.change = [this](Node part, const Context& context) {
    if (part.chance(30) && atomic(part, context)) return;
    const bool signed_view = part.chance(50) && signed_view_ != 0;
    const Value pointer = own_word(part.child(), signed_view);
    emit(spv::OpStore, {pointer, expression(part.child(), pointer.type->parts[0], 0)});
  };
  return source;
}

// Between two barriers, each invocation writes its share of the words that all of them read.
Generator::Source Generator::shared_source(Node node, const Context& context) {
  const Type word = builder_.word();
  const Type type = builder_.pointer(spv::StorageClassWorkgroup, builder_.array(word, kOwnWords));
  const Value array = {builder_.global_variable(builder_.id(type), spv::StorageClassWorkgroup),
                       type};
  const auto refill = [=, this](Node part, const Context& place) {
    if (place.flow != Flow::Uniform) return;
    barrier();
    const Value base = expression(part.child(), word, 0);
    for (Word first = 0; first < kOwnWords; first += invocations_) {
      const Value i = emit(spv::OpIAdd, word, {invocation(), builder_.constant(first)});
      emit(spv::OpStore, {element_of(array, i), emit(spv::OpIAdd, word, {base, i})});
    }
    barrier();
  };
  refill(node, context);
  return {local_source(array).word, refill};
}

// One load of the whole, through a variable that views the buffer as arrays.
Value Generator::whole_array(Node& node) {
  const Type word = builder_.word();
  const bool writable = node.chance(70) && invocations_ == 1 && signed_view_ != 0;
  const Id laid_out = builder_.buffer_array(word, kOwnWords);
  const Id view = declare_view(
      writable ? Words{builder_.buffer_array(word, kFirstOwnWord), laid_out} : Words{laid_out});
  builder_.decorate(view, writable ? spv::DecorationAliased : spv::DecorationNonWritable);
  const Words ids = {builder_.fresh(), builder_.fresh()};
  emit(spv::OpAccessChain,
       {builder_.declare(spv::OpTypePointer, {spv::StorageClassStorageBuffer, laid_out}), ids[0],
        view, builder_.constant(writable ? 1 : 0)});
  emit(spv::OpLoad, {laid_out, ids[1], ids[0]});
  return emit(spv::OpCopyLogical, builder_.array(word, kOwnWords), {ids[1]});
}

void Generator::disturb(Node node, const Context& context, const Source& source) {
  const Word style = node.below(10);
  if (style < 7 && source.change) return source.change(node.child(), context);
  if (style < 9 && call(node, context)) return;
  if (style == 9 && context.flow == Flow::Uniform) return barrier();
  emit(spv::OpStore, {own_word(node.child(), false), expression(node.child(), builder_.word(), 0)});
}

}  // namespace sinter::random
