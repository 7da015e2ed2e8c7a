#include "text/operand_parser.hpp"

#include <algorithm>

#include "grammar/layout.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/verifier.hpp"
#include "support/stack.hpp"
#include "text/numbers.hpp"
#include "text/syntax.hpp"

namespace sinter::text {
namespace {

using grammar::OperandKind;
using ir::Op;
using ir::Trait;
using ir::Value;

constexpr uint32_t kMaxInlineDepth = 64;

/// The 4 of `vec4`.
std::optional<uint32_t> size_after(std::string_view prefix, std::string_view word) {
  if (!word.starts_with(prefix)) return std::nullopt;
  const std::optional<uint64_t> size = parse_unsigned(word.substr(prefix.size()));
  if (!size || *size == 0 || *size > UINT32_MAX) return std::nullopt;
  return static_cast<uint32_t>(*size);
}

std::optional<Draft> scalar_form(std::string_view word) {
  if (word == "void") return Draft{Op::TypeVoid};
  if (word == "bool") return Draft{Op::TypeBool};
  if (const auto width = size_after("u", word)) return Draft{Op::TypeInt, {}, {}, {*width, 0}};
  if (const auto width = size_after("i", word)) return Draft{Op::TypeInt, {}, {}, {*width, 1}};
  if (const auto width = size_after("f", word)) return Draft{Op::TypeFloat, {}, {}, {*width}};
  return std::nullopt;
}

}  // namespace

/// The visitor of grammar::walk_layout.
struct OperandParser::Visitor {
  OperandParser& parser;
  Draft& draft;

  bool has_more(OperandKind /*kind*/) const { return parser.at_operand(); }
  void id() { draft.operands.push_back(parser.value()); }
  void string() { ir::encode_string(parser.in_.string(), draft.literals); }
  void number() { parser.number(draft); }
  uint32_t word(OperandKind kind) {
    if (kind == OperandKind::Literal) return draft.literals.emplace_back(parser.in_.literal());
    uint32_t bits = parser.enumerant(kind);
    while (grammar::is_mask(kind) && parser.in_.accept('|')) bits |= parser.enumerant(kind);
    return draft.literals.emplace_back(bits);
  }
};

Value OperandParser::define_global(const Identifier& identifier) {
  const auto [entry, is_new] = values_.try_emplace(identifier.key);
  if (is_new) {
    entry->second.value = module_.reserve();
  } else if (entry->second.forward_line == 0) {
    invalid("%", printable(identifier.key), " is defined twice");
  }
  entry->second.forward_line = 0;
  return entry->second.value;
}

void OperandParser::define_local(const Identifier& identifier, Value value) {
  const auto [entry, is_new] = values_.try_emplace(identifier.key, Entry{value, 0});
  if (!is_new) {
    invalid("%", printable(identifier.key),
            entry->second.forward_line == 0 ? " is defined twice" : " is used before this line");
  }
  locals_.push_back(identifier.key);
}

void OperandParser::close_scope(size_t token) {
  for (; locals_.size() > token; locals_.pop_back()) values_.erase(locals_.back());
}

void OperandParser::check_all_defined() {
  const std::pair<const std::string, Entry>* first = nullptr;
  for (const auto& named : values_) {
    if (named.second.forward_line == 0) continue;
    if (first == nullptr || named.second.value < first->second.value) first = &named;
  }
  if (first == nullptr) return;
  in_.blame(first->second.forward_line);
  invalid("%", printable(first->first), " is not defined, or is out of scope");
}

bool OperandParser::at_operand() const {
  return in_.peek() == '%' || in_.peek() == '"' || !in_.peek_word().empty();
}

Value OperandParser::value() {
  if (stack_is_low()) return on_fresh_stack([&] { return value(); });
  if (++depth_ > kMaxInlineDepth) invalid("brackets nest more than ", kMaxInlineDepth, " deep");
  Value result = atom();
  if (module_[result].has(Trait::Type) && in_.accept('(')) result = constant_of(result);
  --depth_;
  return result;
}

Value OperandParser::type() {
  const Value result = value();
  if (!module_[result].has(Trait::Type)) invalid("expected a type that is already defined");
  return result;
}

Value OperandParser::atom() {
  if (in_.peek() == '%') {
    const auto [entry, is_new] = values_.try_emplace(in_.identifier().key);
    if (is_new) entry->second = {module_.reserve(), in_.line()};
    return entry->second.value;
  }
  if (in_.at_number()) return short_number();
  if (gone && in_.accept("gone")) return gone;
  if (in_.accept("true")) return ir::make_bool(module_, true);
  if (in_.accept("false")) return ir::make_bool(module_, false);
  if (const bool is_null = in_.accept("null"); is_null || in_.accept("undef")) {
    in_.expect('<');
    const Draft draft = {is_null ? Op::ConstantNull : Op::Undef, type()};
    in_.expect('>');
    return intern(draft);
  }
  const std::optional<Draft> form = type_form();
  if (!form) in_.expected("a value or a type");
  return intern(*form);
}

Value OperandParser::short_number() {
  std::string_view digits = in_.peek_word();
  const bool is_integer = digits.ends_with('u') || digits.ends_with('i');
  const Value scalar =
      intern(*scalar_form(std::string{is_integer ? digits.back() : 'f', '3', '2'}));
  const bool is_float = digits.find_first_of(".e") != digits.npos && !digits.starts_with("0x");
  if (is_integer) digits.remove_suffix(1);
  const std::optional<uint64_t> bits = parse_number(ir::facts(module_, scalar), digits);
  if (!bits || !(is_integer || is_float)) in_.expected("a 32-bit constant such as 7u, -7i or 7.0");
  in_.word("");
  return ir::make_scalar(module_, scalar, *bits);
}

Value OperandParser::constant_of(Value type) {
  Draft draft = {Op::ConstantComposite, type};
  if (module_[type].op == Op::TypeInt || module_[type].op == Op::TypeFloat) {
    draft.op = Op::Constant;
    number(draft);
  } else if (in_.peek() != ')') {
    do {
      draft.operands.push_back(value());
    } while (in_.accept(','));
    const ir::TypeFacts shape = ir::facts(module_, type);
    if (shape.is_vector() && draft.operands.size() == 1) {
      draft.operands.resize(shape.lanes, Value(draft.operands[0]));
    }
  }
  in_.expect(')');
  return intern(draft);
}

std::optional<Draft> OperandParser::type_form() {
  const std::string_view word = in_.peek_word();
  if (std::optional<Draft> scalar = scalar_form(word)) {
    in_.word("");
    return scalar;
  }
  const size_t cross = std::min(word.find('x'), word.size());
  const std::optional<uint32_t> columns = size_after("mat", word.substr(0, cross));
  const std::optional<uint32_t> lanes =
      columns ? size_after("x", word.substr(cross)) : size_after("vec", word);
  if (!lanes && word != "array" && word != "ptr" && word != "fn") return std::nullopt;
  in_.word("");
  in_.expect('<');
  Draft draft;
  if (word == "ptr") {
    draft = {Op::TypePointer, {}, {}, {enumerant(OperandKind::StorageClass)}};
    in_.expect(',');
  }
  draft.operands.push_back(value());
  if (lanes) {
    draft.op = Op::TypeVector;
    draft.literals = {*lanes};
    if (columns) draft = {Op::TypeMatrix, {}, {intern(draft)}, {*columns}};
  } else if (word == "array") {
    draft.op = in_.accept(',') ? Op::TypeArray : Op::TypeRuntimeArray;
    if (draft.op == Op::TypeArray) draft.operands.push_back(value());
  } else if (word == "fn") {
    draft.op = Op::TypeFunction;
    while (in_.accept(',')) draft.operands.push_back(value());
  }
  in_.expect('>');
  return draft;
}

Value OperandParser::intern(const Draft& draft) {
  if (const Value existing = module_.find_global(draft.spec())) return existing;
  const Value result = module_.create(draft.spec());
  ir::check_types(module_, module_[result]);
  module_.declare(ir::Section::Globals, result);
  return result;
}

uint64_t OperandParser::number(ir::TypeFacts type) {
  const std::optional<uint64_t> bits = parse_number(type, in_.peek_word());
  if (!bits) in_.expected("a number that fits its type");
  in_.word("");
  return *bits;
}

void OperandParser::number(Draft& draft) {
  const ir::TypeFacts scalar = ir::facts(module_, draft.type);
  if (scalar.is_scalar() && scalar.width > 1) {
    const uint64_t bits = number(scalar);
    draft.literals.push_back(static_cast<uint32_t>(bits));
    if (scalar.width == 64) draft.literals.push_back(static_cast<uint32_t>(bits >> 32));
    return;
  }
  do {
    draft.literals.push_back(in_.literal());
  } while (at_operand());
}

uint32_t OperandParser::enumerant(OperandKind kind) {
  if (grammar::is_mask(kind) && in_.accept("None")) return 0;
  if (kind == OperandKind::SourceLanguage && in_.at_number()) return in_.literal();
  const std::optional<uint32_t> found = grammar::enumerant_named(kind, in_.peek_word());
  if (!found) in_.expected("a known " + std::string(grammar::name(kind)));
  in_.word("");
  return *found;
}

Op OperandParser::op() {
  const std::optional<Op> found = grammar::op_named(in_.peek_word());
  // The rest are the IR's own, or are missing from this build's grammar.
  if (!found || !grammar::has(*found, grammar::kExtended | Trait::Core)) in_.expected("a known op");
  in_.word("");
  return *found;
}

void OperandParser::operands(std::span<const grammar::Operand> layout, Draft& draft) {
  Visitor visitor{*this, draft};
  grammar::walk_layout(layout, visitor);
}

Draft OperandParser::instruction(Value type) {
  Draft draft = {op(), type};
  std::span<const grammar::Operand> layout = grammar::layout_of(draft.op);
  if (draft.op == Op::Switch || draft.op == Op::Function) {
    invalid("Op", grammar::name(draft.op), " is written with braces");
  } else if (draft.op == Op::Variable) {
    if (module_[type].op != Op::TypePointer) invalid("a variable needs a pointer type");
    draft.literals = {module_[type].literal(0)};
    layout = layout.subspan(1);
  } else if (draft.op == Op::SpecConstantOp) {
    const Op nested = op();
    if (!grammar::has(nested, Trait::Core) || grammar::has(nested, Trait::Declaration)) {
      invalid(grammar::name(nested), " cannot make a specialisation constant");
    }
    draft.literals = {grammar::info(nested).number};
    layout = grammar::layout_of(nested);
  }
  operands(layout, draft);
  return draft;
}

Draft OperandParser::attribute() {
  Draft draft;
  std::span<const grammar::Operand> layout;
  if (const auto number = grammar::enumerant_named(OperandKind::Decoration, in_.peek_word())) {
    in_.word("");
    const grammar::Enumerant& decoration =
        *grammar::find_enumerant(OperandKind::Decoration, *number);
    draft = {usual_annotation(decoration), {}, {}, {*number}};
    layout = grammar::operands(decoration.parameters);
  } else {
    const std::optional<Op> named = grammar::op_named(in_.peek_word());
    const auto is_named = [&](auto ops) { return named == ops.first || named == ops.second; };
    if (std::none_of(kAnnotations.begin(), kAnnotations.end(), is_named)) {
      in_.expected("a known Decoration");
    }
    draft.op = op();
    layout = grammar::layout_of(draft.op).subspan(1);
  }
  const bool has_brackets = in_.accept('(');
  if (!has_brackets && !layout.empty() && layout[0].count == grammar::Count::One) in_.expect('(');
  if (!has_brackets) return draft;
  operands(layout, draft);
  in_.expect(')');
  return draft;
}

void OperandParser::attributes(Value target, std::optional<uint32_t> member) {
  while (in_.accept('@')) annotate(target, attribute(), member);
}

void OperandParser::name(Value target, std::string_view text, std::optional<uint32_t> member) {
  Draft draft = {Op::Name};
  ir::encode_string(text, draft.literals);
  annotate(target, std::move(draft), member);
}

void OperandParser::annotate(Value target, Draft annotation, std::optional<uint32_t> member) {
  for (const Value operand : annotation.operands) {
    if (!module_.is_global(operand)) invalid("a decoration may name only globals");
  }
  if (member) {
    const auto is_whole = [&](auto ops) { return ops.first == annotation.op; };
    const auto ops = std::find_if(kAnnotations.begin(), kAnnotations.end(), is_whole);
    if (ops == kAnnotations.end() || !grammar::has(ops->second, Trait::Core)) {
      invalid("a member cannot have this attribute");
    }
    annotation.op = ops->second;
    annotation.literals.insert(annotation.literals.begin(), *member);
  }
  module_.annotate(target, annotation.spec());
}

}  // namespace sinter::text
