// Local copies of an array, made in each way that source code makes one. Sinter reads the source in
// place of a copy, unless a `Hazard` forbids that.
#include "copies.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace sinter::random {
namespace {

/// Long enough that drivers would keep it in memory.
constexpr Word kLongArray = 20;
constexpr Word kLastWord = kOwnWords - 1;
constexpr Word kMaxOuterTrips = 3;

}  // namespace

Value Generator::counter_test(Node node, const CountedLoop& loop, Value counter) {
  const Type boolean = builder_.boolean();
  const spv::Op less = node.chance(30) ? spv::OpSLessThan : spv::OpULessThan;
  const Value is_below = emit(less, boolean, {counter, loop.bound});
  if (loop.second_bound.id == 0) return is_below;
  const Value is_past = emit(less, boolean, {loop.second_bound, counter});
  const bool is_negated = node.chance(40);
  const Value opposite = emit(spv::OpLogicalNot, boolean, {is_negated ? is_below : is_past});
  Words tests = {opposite, is_negated ? is_past : is_below};
  if (node.chance(50)) std::swap(tests[0], tests[1]);
  if (!is_negated) return emit(spv::OpLogicalAnd, boolean, tests);
  return emit(spv::OpLogicalNot, boolean, {emit(spv::OpLogicalOr, boolean, tests)});
}

void Generator::count_up(Node node, const Context& context, const CountedLoop& loop) {
  const Type word = builder_.word();
  Target header = target();
  Target head = target();
  Target start = target();
  Target continuing = target();
  Target latch = target();
  Target merge = target();
  Context inner = nested(context).sealed().sized(1);
  inner.repeats *= kOwnWords;
  most_repeats_ = std::max(most_repeats_, inner.repeats);

  const Id before = block_;
  const Id next = builder_.fresh();
  branch(header);
  enter(header);
  const Value counter =
      emit(spv::OpPhi, word, {builder_.constant(loop.first), before, next, latch.label});
  const Word control = node.option(15) ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone;
  emit(spv::OpLoopMerge, {merge.label, continuing.label, control});
  branch(head);
  enter(head);
  if (loop.head) loop.head(counter, inner);
  branch_if(counter_test(node.child(), loop, counter), start, merge);
  enter(start);
  Context with_exits = inner;
  with_exits.loop_merge = &merge;
  with_exits.loop_continue = &continuing;
  loop.body(counter, with_exits);
  branch(continuing);
  enter(continuing);
  if (loop.continuing) loop.continuing(counter, inner);
  branch(latch);
  enter(latch);
  emit(spv::OpIAdd, {builder_.id(word), next, counter, builder_.constant(1)});
  branch(header);
  enter(merge);
}

void Generator::only_if(Value test, const std::function<void()>& body) {
  Target arm = target();
  Target merge = target();
  emit(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  branch_if(test, arm, merge);
  enter(arm);
  body();
  branch(merge);
  enter(merge);
}

// A word within `mask`, which differs from one `trip` to the next if that is not null.
Value Generator::varying(Node node, Value trip, Word mask) {
  const Type word = builder_.word();
  Value value = node.chance(50) ? input(node.child()) : expression(node.child(), word, 0);
  if (trip.id != 0) value = emit(spv::OpISub, word, {value, trip});
  return emit(spv::OpBitwiseAnd, word, {value, builder_.constant(mask)});
}

void Generator::store_element(const Copy& copy, Value position, Value value) {
  const Type word = builder_.word();
  emit(spv::OpStore, {element_of(copy.array, position), value});
  if (copy.written.id == 0) return;
  const Value bit = emit(spv::OpShiftLeftLogical, word, {builder_.constant(1), position});
  emit(spv::OpStore, {copy.written, emit(spv::OpBitwiseOr, word,
                                         {emit(spv::OpLoad, word, {copy.written}), bit})});
}

// A store that is no part of the copying. `counter` is null outside the copying loop.
void Generator::stray_store(Node node, const Copy& copy, Value counter) {
  const Type word = builder_.word();
  const Value last = builder_.constant(kLastWord);
  Value position = counter;
  switch (node.below(counter.id != 0 ? 8 : 2)) {
    case 0: position = builder_.constant(node.below(kOwnWords)); break;
    case 1: position = varying(node.child(), copy.trip, kLastWord); break;
    case 2: position = emit(spv::OpUDiv, word, {counter, builder_.constant(2)}); break;
    case 3: position = emit(spv::OpISub, word, {last, counter}); break;
    case 4:
      position = emit(spv::OpIAdd, word, {counter, builder_.constant(node.between(1, kLastWord))});
      position = emit(spv::OpBitwiseAnd, word, {position, last});
      break;
    default: break;
  }
  // Mostly a word of some source, so that it looks like a piece of a copy.
  const Word style = node.below(10);
  const Source source = style < 4 ? copy.source : buffer_source(node.child(), copy.trip);
  const Value value = style < 7 ? emit(spv::OpLoad, word, {source.word(position)})
                                : expression(node.child(), word, 0);
  if (!node.option(15)) return store_element(copy, position, value);
  only_if(condition(node.child()), [&] { store_element(copy, position, value); });
}

void Generator::interfere(Node node, const Context& context, const Copy& copy, Hazard place,
                          Value counter) {
  if (!copy.meets(node, place)) return;
  if (node.chance(60)) return stray_store(node.child(), copy, counter);
  disturb(node.child(), context, copy.source);
}

void Generator::copy_in_loop(Node node, const Context& context, const Copy& copy, bool must_fill) {
  const Type word = builder_.word();
  const auto option = [&](Word percent) { return node.option(percent) && !must_fill; };
  const Word end = option(copy.main_hazard == Hazard::BeforeTest ? 90 : 35)
                       ? node.between(2, kLastWord)
                       : kOwnWords;
  CountedLoop loop = {.first = option(15) ? 1U : 0U, .bound = builder_.constant(end)};
  if (option(35)) {
    loop.bound = emit(spv::OpISub, word, {loop.bound, varying(node.child(), copy.trip, end - 1)});
  }
  if (option(12)) loop.second_bound = varying(node.child(), copy.trip, kLastWord);
  // The head also runs with the counter at its bound.
  loop.head = [&](Value i, const Context& inner) {
    if (end < kOwnWords) interfere(node.aside(0), inner, copy, Hazard::BeforeTest, i);
  };
  const auto maybe_leave = [&](Node part, Value i, const Context& inner) {
    if (must_fill || !copy.meets(part, Hazard::EarlyExit)) return;
    Target rest = target();
    const Value test =
        emit(spv::OpIEqual, builder_.boolean(), {i, varying(part.child(), copy.trip, kLastWord)});
    branch_if(test, *any_exit(part, inner), rest);
    enter(rest);
  };
  loop.body = [&](Value i, const Context& inner) {
    interfere(node.child(), inner, copy, Hazard::BeforeStore, i);
    maybe_leave(node.child(), i, inner);
    store_element(copy, i, emit(spv::OpLoad, word, {copy.source.word(i)}));
    maybe_leave(node.child(), i, inner);
    interfere(node.child(), inner, copy, Hazard::AfterStore, i);
  };
  loop.continuing = [&](Value i, const Context& inner) {
    interfere(node.child(), inner, copy, Hazard::InContinuing, i);
  };
  count_up(node.child(), context, loop);
}

// If `must_fill`, it leaves a value in every element.
void Generator::fill_copy(Node node, const Context& context, const Copy& copy, bool must_fill) {
  if (node.chance(copy.main_hazard == Hazard::OutsideLoop ? 35 : 90))
    return copy_in_loop(node.child(), context, copy, must_fill);
  const Type array = copy.array.type->parts[0];
  const Word count = node.option(50) && !must_fill ? node.between(1, kLastWord) : kOwnWords;
  const bool is_whole = count == array->count() && copy.written.id == 0;
  if (is_whole && minor_version_ >= 4 && node.chance(35))
    return emit(spv::OpStore, {copy.array, whole_array(node)});

  // Sometimes the copy is not quite one.
  const Word odd = node.option(10) ? node.below(kOwnWords) : kOwnWords;
  const Word interrupted = node.below(kOwnWords);
  const Word style = is_whole ? node.below(3) : 0;
  const Word turn = node.below(kOwnWords);
  Words elements(kOwnWords);
  Value built = builder_.constant(spv::OpUndef, array, {});
  for (Word step = 0; step < count; ++step) {
    const Word i = (step + turn) % kOwnWords;
    const Value element = emit(spv::OpLoad, builder_.word(),
                               {copy.source.word(builder_.constant(i == odd ? turn : i))});
    elements[i] = element;
    if (style == 0) store_element(copy, builder_.constant(i), element);
    if (style == 1) built = emit(spv::OpCompositeInsert, array, {element, built, i});
    if (i == interrupted) interfere(node.child(), context, copy, Hazard::OutsideLoop, {});
  }
  if (style == 2) built = emit(spv::OpCompositeConstruct, array, elements);
  if (style != 0) emit(spv::OpStore, {copy.array, built});
}

// Several elements, since a fault often spoils only one.
void Generator::read_copy(Node node, const Context& context, const Copy& copy) {
  const Type word = builder_.word();
  interfere(node.child(), context, copy, Hazard::OutsideLoop, {});
  const Value first = node.option(85) ? varying(node.child(), copy.trip, kLastWord)
                                      : builder_.constant(node.below(kOwnWords));
  for (Word i = node.pick({1U, 2U, kOwnWords}); i > 0; --i) {
    Node part = node.child();
    if (part.cut()) continue;
    const Value position = emit(spv::OpBitwiseXor, word, {first, builder_.constant(i - 1)});
    const auto read = [&] {
      const Value element = emit(spv::OpLoad, word, {element_of(copy.array, position)});
      observe(part.child(), element);
    };
    if (copy.written.id == 0) {
      read();
      continue;
    }
    const Value bit =
        emit(spv::OpBitFieldUExtract, word,
             {emit(spv::OpLoad, word, {copy.written}), position, builder_.constant(1)});
    only_if(emit(spv::OpINotEqual, builder_.boolean(), {bit, builder_.constant(0)}), read);
  }
  interfere(node.child(), context, copy, Hazard::OutsideLoop, {});
}

// Copies some or all of a source over what is there, and reads the result.
void Generator::renew_copy(Node node, const Context& context, Copy copy) {
  if (node.option(copy.trip.id != 0 ? 30 : 0)) read_copy(node.aside(0), context, copy);
  if (node.option(40)) copy.source = any_source(node.aside(1), context, copy.trip);
  const Context inner = nested(context).sized(1);
  if (node.option(15)) {
    only_if(condition(node.aside(2)), [&] {
      fill_copy(node.child(), inner, copy, false);
      if (node.option(50)) read_copy(node.aside(3), inner, copy);
    });
    if (node.option(40)) return;
  } else {
    fill_copy(node.child(), context, copy, false);
  }
  read_copy(node.child(), context, copy);
}

bool Generator::snapshot(Node& node, const Context& context) {
  if (context.repeats * kOwnWords > kMaxRepeats) return false;
  const Type word = builder_.word();
  const Type array = builder_.array(word, node.option(35) ? kLongArray : kOwnWords);
  const bool is_initialised = node.option(8);
  const bool starts_empty = node.option(50);
  Copy copy = {local_variable(
      array, is_initialised ? builder_.constant(spv::OpConstantNull, array, {}).id : 0)};
  if (starts_empty && !is_initialised) {
    copy.written = local_variable(word);
    emit(spv::OpStore, {copy.written, builder_.constant(0)});
  }
  copy.main_hazard =
      node.pick({Hazard::OutsideLoop, Hazard::OutsideLoop, Hazard::BeforeTest, Hazard::BeforeStore,
                 Hazard::AfterStore, Hazard::InContinuing, Hazard::EarlyExit});
  copy.source = any_source(node.child(), context, {});
  if (node.option(10)) stray_store(node.aside(0), copy, {});
  if (!starts_empty) fill_copy(node.aside(1), context, copy, true);

  const bool is_renewed = node.option(25) || starts_empty;
  const auto round = [&](Value trip, const Context& place) {
    Copy current = copy;
    current.trip = trip;
    is_renewed ? renew_copy(node.aside(2), place, current)
               : read_copy(node.aside(2), place, current);
  };
  if (node.option(35) && context.repeats * kOwnWords * kOwnWords <= kMaxRepeats) {
    CountedLoop loop = {.bound = builder_.constant(node.between(2, kMaxOuterTrips)), .body = round};
    if (node.option(30)) loop.second_bound = varying(node.aside(3), {}, kLastWord);
    count_up(node.aside(4), context, loop);
  } else {
    round({}, context);
  }
  if (node.option(10)) renew_copy(node.aside(5), context, copy);
  if (node.option(30) && array->count() == kOwnWords && copy.written.id == 0)
    remember(copy.array, node.key());
  return true;
}

}  // namespace sinter::random
