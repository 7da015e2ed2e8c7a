// Local copies of an array, made in each way that source code makes one. Sinter reads the source in
// place of a copy, unless what follows the copy here forbids that.
#include <functional>

#include "generator.hpp"

namespace sinter::random {
namespace {

/// Long enough that drivers would keep it in memory. Only its start is ever filled.
constexpr Word kLongArray = 20;

}  // namespace

void Generator::count_up_to(Value bound, const std::function<void(Value)>& body) {
  const Type word = builder_.word();
  Target header = target();
  Target start = target();
  Target latch = target();
  Target merge = target();
  const Id before = block_;
  const Id next = builder_.fresh();
  branch(header);
  enter(header);
  const Value counter = emit(spv::OpPhi, word, {builder_.constant(0), before, next, latch.label});
  const Value stays = emit(spv::OpULessThan, builder_.boolean(), {counter, bound});
  emit(spv::OpLoopMerge, {merge.label, latch.label, spv::LoopControlMaskNone});
  branch_if(stays, start, merge);
  enter(start);
  body(counter);
  branch(latch);
  enter(latch);
  emit(spv::OpIAdd, {builder_.id(word), next, counter, builder_.constant(1)});
  branch(header);
  enter(merge);
}

Value Generator::element_of(Value array, Value position) {
  const Type type = builder_.pointer(array.type->storage, builder_.word());
  return emit(spv::OpAccessChain, type, {array, position});
}

// Gives a pointer to each of `kOwnWords` words.
Generator::Source Generator::any_source(Node& node) {
  const Type word = builder_.word();
  const Type array = builder_.pointer(spv::StorageClassFunction, builder_.array(word, kOwnWords));
  const Value* earlier = node.elect(scope_, [&](const Value& v) { return v.type == array; });
  if (earlier && node.chance(60))
    return [this, local = *earlier](Value i) { return element_of(local, i); };

  const bool is_own = node.chance(50);
  Value first = builder_.constant(is_own ? kFirstOwnWord : node.below(2));
  if (is_own && invocations_ > 1) {
    const Value offset = emit(spv::OpIMul, word, {invocation(), builder_.constant(kOwnWords)});
    first = emit(spv::OpIAdd, word, {offset, first});
  } else if (!is_own && node.option(40)) {
    first = masked(node.child(), word, 1, 0);
  }
  const Word stride = is_own ? 1 : node.between(1, 2);
  const bool is_reversed = node.chance(25);
  return [=, this](Value i) {
    if (is_reversed) i = emit(spv::OpISub, word, {builder_.constant(kOwnWords - 1), i});
    const Value offset = emit(spv::OpIMul, word, {i, builder_.constant(stride)});
    return buffer_word(emit(spv::OpIAdd, word, {first, offset}));
  };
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

// Fills the first `count` words of `copy`. All are filled if `count` is null.
void Generator::fill_copy(Node node, Value copy, Value count) {
  const Type word = builder_.word();
  const Type array = copy.type->parts[0];
  const bool is_whole = count.id == 0 && array->count() == kOwnWords;
  if (is_whole && minor_version_ >= 4 && node.chance(25))
    return emit(spv::OpStore, {copy, whole_array(node)});

  const Source source = any_source(node);
  const auto read = [&](Value i) { return emit(spv::OpLoad, word, {source(i)}); };
  // Sometimes the source changes while it is being copied, or the copy is not quite one.
  const Word disturbed = node.option(10) ? node.below(kOwnWords) : kOwnWords;
  const Word odd = node.option(10) ? node.below(kOwnWords) : kOwnWords;
  const auto disturb = [&] {
    emit(spv::OpStore, {own_word(node.child(), false), expression(node.child(), word, 0)});
  };
  if (count.id != 0 || node.chance(40)) {
    return count_up_to(count.id != 0 ? count : builder_.constant(kOwnWords), [&](Value i) {
      emit(spv::OpStore, {element_of(copy, i), read(i)});
      if (disturbed != kOwnWords) disturb();
    });
  }
  const Word style = is_whole ? node.below(3) : 0;
  const Word turn = node.below(kOwnWords);
  Words elements(kOwnWords);
  Value built = builder_.constant(spv::OpUndef, array, {});
  for (Word step = 0; step < kOwnWords; ++step) {
    const Word i = (step + turn) % kOwnWords;
    elements[i] = read(builder_.constant(i == odd ? turn : i));
    if (style == 0) emit(spv::OpStore, {element_of(copy, builder_.constant(i)), elements[i]});
    if (style == 1) built = emit(spv::OpCompositeInsert, array, {elements[i], built, i});
    if (i == disturbed) disturb();
  }
  if (style == 2) built = emit(spv::OpCompositeConstruct, array, elements);
  if (style != 0) emit(spv::OpStore, {copy, built});
}

bool Generator::snapshot(Node& node, const Context& context) {
  if (context.repeats * kOwnWords > kMaxRepeats) return false;
  const Type word = builder_.word();
  const Word length = node.option(35) ? kLongArray : kOwnWords;
  const Value copy = local_variable(builder_.array(word, length));
  Value count = {};
  if (node.option(20)) {
    count = emit(spv::OpIAdd, word,
                 {masked(node.child(), word, kOwnWords - 1, 0), builder_.constant(1)});
  }
  fill_copy(node.child(), copy, count);

  const auto any_element = [&](Node part) {
    const Value position = index(part.child(), kOwnWords);
    if (count.id == 0) return element_of(copy, position);
    const Value natural = position.type == word ? position : convert(position, word, false);
    return element_of(copy, emit(spv::OpUMod, word, {natural, count}));
  };
  const auto maybe_write = [&](Node part) {
    if (!part.option(25)) return;
    const Value pointer =
        part.chance(60) ? own_word(part.child(), false) : any_element(part.child());
    emit(spv::OpStore, {pointer, expression(part.child(), word, 0)});
  };
  const auto use = [&](Value /*trip*/) {
    maybe_write(node.child());
    const Value element = emit(spv::OpLoad, word, {any_element(node.child())});
    observe(node.child(), element);
    maybe_write(node.child());
  };
  node.option(35) ? count_up_to(builder_.constant(kOwnWords), use) : use({});
  if (length != kOwnWords || count.id != 0) return true;
  if (node.option(25)) {
    fill_copy(node.child(), copy, {});
    use({});
  }
  if (node.option(50)) remember(copy, node.key());
  return true;
}

}  // namespace sinter::random
