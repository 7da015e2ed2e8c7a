// Expressions of any type. None of them branches or writes memory.
#include <algorithm>
#include <utility>

#include "generator.hpp"

namespace sinter::random {
namespace {

bool is_integer_comparison(spv::Op op) {
  return op >= spv::OpIEqual && op <= spv::OpSLessThanEqual;
}

}  // namespace

Value Generator::expression(Node node, Type type, Word depth) {
  static constexpr Weighted<Expression> kProductions[] = {
      {4, &Generator::leaf},          {8, &Generator::arithmetic},   {5, &Generator::identity},
      {3, &Generator::shift},         {2, &Generator::divide},       {2, &Generator::extremum},
      {2, &Generator::bit_operation}, {3, &Generator::conversion},   {20, &Generator::comparison},
      {8, &Generator::logic},         {14, &Generator::small_float}, {3, &Generator::from_float},
      {3, &Generator::repeat},        {2, &Generator::select},       {5, &Generator::load},
      {4, &Generator::construct},     {3, &Generator::extract},      {4, &Generator::insert},
      {5, &Generator::shuffle},       {6, &Generator::lane_by_lane},
  };
  if (node.cut()) return any_constant(node, type);
  // The first operand in place of the whole.
  if (depth > 0 && node.cut()) return expression(node.child(), type, depth - 1);
  Value value;
  const std::size_t start = code_.size();
  while (value.id == 0) {
    const Expression production =
        depth == 0 ? &Generator::leaf : choose<Expression>(node, kProductions);
    value = (this->*production)(node, type, depth == 0 ? 0 : depth - 1);
  }
  return code_.size() == start ? value : remember(value, node.key());
}

// Mostly a test of data, so that both ways are taken; often one that was tested before.
Value Generator::condition(Node node) {
  const Type type = builder_.boolean();
  const Word style = node.below(10);
  if (style >= 7 || node.cut()) return expression(node.child(), type, 2);
  Value value;
  if (style == 0) value = recall(node, type);
  if (style == 1 || style == 2) value = repeat(node, type, 0);
  if (value.id == 0) value = comparison(node, type, node.below(2));
  return remember(value, node.key());
}

Value Generator::leaf(Node& node, Type type, Word /*depth*/) {
  const Word style = node.below(10);
  if (style == 0) return any_constant(node, type);
  Value value = style < 3 ? load(node, type, 0) : Value{};
  if (value.id == 0) value = recall(node, type);
  if (value.id != 0) return value;
  switch (type->kind) {
    case Kind::Bool: return comparison(node, type, 0);
    case Kind::Float: return float_from_integer(node, type, 0);
    case Kind::Int:
      value = recall(node, builder_.word());
      if (value.id == 0) value = input(node.child());
      return convert(value, type, node.chance(50));
    default: return construct(node, type, 0);
  }
}

// An earlier instruction again, or a near miss that must not be merged with it.
Value Generator::repeat(Node& node, Type type, Word /*depth*/) {
  const Value* earlier = node.elect(scope_, [&](const Value& value) {
    return value.type == type && repeatable_.contains(value);
  });
  if (!earlier) return {};
  auto [op, operands] = repeatable_.at(*earlier);
  const bool swaps = is_integer_comparison(op) || op == spv::OpIAdd || op == spv::OpISub ||
                     op == spv::OpIMul || op == spv::OpBitwiseAnd || op == spv::OpLogicalOr;
  if (swaps && node.chance(40)) std::swap(operands[0], operands[1]);
  if (is_integer_comparison(op) && node.chance(50)) {
    op = static_cast<spv::Op>(node.between(spv::OpIEqual, spv::OpSLessThanEqual));
  }
  return compute(op, type, operands);
}

Value Generator::select(Node& node, Type type, Word depth) {
  const bool lanewise = type->kind == Kind::Vector && (minor_version_ < 4 || node.chance(50));
  if (!lanewise && !type->parts.empty() && minor_version_ < 4) return {};
  const Value if_true = expression(node.child(), type, depth);
  const Value if_false = expression(node.child(), type, node.chance(50) ? depth : 0);
  const Type test = builder_.vector(builder_.boolean(), lanewise ? type->lanes() : 1);
  return compute(spv::OpSelect, type, {expression(node.child(), test, depth), if_true, if_false});
}

Value Generator::logic(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Bool)) return {};
  if (type->lanes() == 1 && node.chance(15)) {
    const Type lanes = builder_.vector(type, node.between(2, 4));
    const spv::Op op = node.pick({spv::OpAny, spv::OpAll});
    return compute(op, type, {expression(node.child(), lanes, depth)});
  }
  const Value first = expression(node.child(), type, depth);
  if (node.chance(30)) return compute(spv::OpLogicalNot, type, {first});
  const spv::Op op = node.pick({spv::OpLogicalAnd, spv::OpLogicalAnd, spv::OpLogicalOr,
                                spv::OpLogicalOr, spv::OpLogicalEqual, spv::OpLogicalNotEqual});
  return compute(op, type, {first, expression(node.child(), type, depth)});
}

Value Generator::construct(Node& node, Type type, Word depth) {
  if (type->parts.empty()) return {};
  const Word style = node.below(10);
  if (style == 0) {
    // Part by part into an undefined value, as DXC does.
    Value whole = builder_.constant(spv::OpUndef, type, {});
    for (Word i = 0; i < type->count(); ++i) {
      const Value part = expression(node.child(), type->parts[i], 0);
      whole = compute(spv::OpCompositeInsert, type, {part, whole, i});
    }
    return whole;
  }
  // Rebuilt from the parts of another, perhaps in order.
  const Value source = style < 4 ? recall(node, type) : Value{};
  Words parts;
  for (Word i = 0; i < type->count(); ++i) {
    Type part = type->parts[i];
    if (source.id != 0 && node.chance(85)) {
      const Word from = style == 1 && type->kind != Kind::Struct ? node.below(type->count()) : i;
      parts.push_back(compute(spv::OpCompositeExtract, part, {source, from}));
      continue;
    }
    if (type->kind == Kind::Vector && type->count() > 2 && i + 2 <= type->count() &&
        node.chance(25)) {
      part = builder_.vector(part, 2);
      ++i;
    }
    parts.push_back(expression(node.child(), part, node.chance(40) ? depth : 0));
  }
  return compute(spv::OpCompositeConstruct, type, parts);
}

// A vector operation spelt as scalar ones, with now and then a lane that differs.
Value Generator::lane_by_lane(Node& node, Type type, Word depth) {
  if (type->kind != Kind::Vector || type->of(Kind::Bool)) return {};
  const Type scalar = type->scalar();
  const Value sources[] = {expression(node.child(), type, depth),
                           expression(node.child(), type, 0)};
  const bool constant = node.chance(50);
  const Word usual = node.below(4);
  Words lanes;
  for (Word i = 0; i < type->lanes(); ++i) {
    const auto lane = [&](Value source) {
      const Word from = node.chance(85) ? i : node.below(type->lanes());
      return compute(spv::OpCompositeExtract, scalar, {source, from});
    };
    Words operands = {lane(sources[0]),
                      constant ? any_constant(node.child(), scalar) : lane(sources[1])};
    if (node.chance(8)) std::swap(operands[0], operands[1]);
    const Word which = node.chance(92) ? usual : node.below(4);
    constexpr spv::Op kInteger[] = {spv::OpIAdd, spv::OpISub, spv::OpIMul, spv::OpBitwiseXor};
    constexpr GLSLstd450 kFloat[] = {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450Step,
                                     GLSLstd450Step};
    lanes.push_back(scalar->kind == Kind::Int ? compute(kInteger[which], scalar, operands)
                                              : glsl(kFloat[which], scalar, operands));
  }
  return compute(spv::OpCompositeConstruct, type, lanes);
}

Value Generator::extract(Node& node, Type type, Word depth) {
  std::vector<Type> holders;
  std::copy_if(types_.begin(), types_.end(), std::back_inserter(holders),
               [&](Type holder) { return holder != type && holder->contains(type); });
  if (holders.empty()) return {};
  Type holder = node.pick(holders);
  Words operands = {expression(node.child(), holder, depth)};
  if (holder->kind == Kind::Vector && node.chance(30)) {
    operands.push_back(index(node.child(), holder->count()));
    return compute(spv::OpVectorExtractDynamic, type, operands);
  }
  while (holder != type) {
    const Word position = node.below(holder->count());
    if (!holder->parts[position]->contains(type)) continue;
    operands.push_back(position);
    holder = holder->parts[position];
  }
  return compute(spv::OpCompositeExtract, type, operands);
}

Value Generator::insert(Node& node, Type type, Word depth) {
  if (type->parts.empty()) return {};
  const Value whole = expression(node.child(), type, depth);
  if (node.chance(8)) return compute(spv::OpCopyObject, type, {whole});
  if (type->kind == Kind::Vector && node.chance(30)) {
    return compute(spv::OpVectorInsertDynamic, type,
                   {whole, expression(node.child(), type->scalar(), depth),
                    index(node.child(), type->count())});
  }
  Words path;
  Type part = type;
  while (path.empty() || (!part->parts.empty() && node.chance(60))) {
    path.push_back(node.below(part->count()));
    part = part->parts[path.back()];
  }
  return compute(spv::OpCompositeInsert, type,
                 concat({expression(node.child(), part, depth), whole}, path));
}

Value Generator::shuffle(Node& node, Type type, Word depth) {
  if (type->kind != Kind::Vector) return {};
  const auto source = [&] {
    const Word lanes = node.chance(60) ? type->lanes() : node.between(2, 4);
    return expression(node.child(), builder_.vector(type->scalar(), lanes), depth);
  };
  const Value first = source();
  const Value second = node.chance(40) ? first : source();
  Words operands = {first, second};
  for (Word i = 0; i < type->lanes(); ++i) {
    operands.push_back(node.below(first.type->lanes() + second.type->lanes()));
  }
  return compute(spv::OpVectorShuffle, type, operands);
}

// One word that depends on the value. Some parts of a composite are left out, and so are dead.
Value Generator::digest(Node node, Value value) {
  const Type word = builder_.word();
  const Type type = value.type;
  if (type->kind == Kind::Bool) {
    return emit(spv::OpSelect, word, {value, builder_.constant(5), builder_.constant(2)});
  }
  // Not a bitcast: the sign of a zero is not defined.
  if (type->kind == Kind::Float) return emit(spv::OpConvertFToS, word, {value});
  if (type->kind == Kind::Int) {
    if (type->width == 64) {
      const Value high = emit(spv::OpShiftRightLogical, type, {value, builder_.constant(31)});
      value = emit(spv::OpIAdd, type, {value, high});
    }
    return convert(value, word, type->is_signed);
  }
  const auto part = [&](Word i) {
    const Value extracted = emit(spv::OpCompositeExtract, type->parts[i], {value, i});
    return digest(node.child(), extracted);
  };
  const Word first = node.below(type->count());
  Value sum = part(first);
  for (Word i = 0; i < type->count(); ++i) {
    if (i != first && node.option(50)) sum = emit(spv::OpISub, word, {part(i), sum});
  }
  return sum;
}

void Generator::observe(Node node, Value value) {
  if (node.cut()) return;
  const Type word = builder_.word();
  const Value news = digest(node.child(), value);
  const Value scaled =
      emit(spv::OpIMul, word, {emit(spv::OpLoad, word, {checksum_}), builder_.constant(31)});
  emit(spv::OpStore, {checksum_, emit(spv::OpIAdd, word, {scaled, news})});
}

}  // namespace sinter::random
