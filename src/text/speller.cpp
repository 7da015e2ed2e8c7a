#include "text/speller.hpp"

#include <algorithm>
#include <bit>

#include "grammar/layout.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "text/numbers.hpp"
#include "text/syntax.hpp"

namespace sinter::text {
namespace {

using grammar::OperandKind;
using ir::Inst;
using ir::Op;
using ir::Section;
using ir::Trait;
using ir::Value;

// Spellings are repeated at each use, so these keep the text linear in the size of the module.
constexpr uint32_t kMaxInlineWeight = 40;
constexpr size_t kMaxNameBytes = 100;

/// The OpName that goes into the spelling of `value`, or null.
Value spelt_name(const ir::Module& module, Value value) {
  for (const Value name : module.list(module[value].names)) {
    if (module[name].op != Op::Name) continue;
    const size_t size = ir::decode_string(module[name].literals()).size();
    return size != 0 && size <= kMaxNameBytes ? name : Value();
  }
  return {};
}

std::string number(const ir::Module& module, Value type, ir::Words words) {
  const ir::TypeFacts scalar = ir::facts(module, type);
  if (scalar.is_scalar() && scalar.width > 1 && words.size() == (scalar.width + 31U) / 32) {
    return format_number(scalar, words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0));
  }
  std::string text;
  for (const uint32_t word : words) text.append(text.empty() ? "" : " ").append(hexadecimal(word));
  return text;
}

std::string enumerant(OperandKind kind, uint32_t value) {
  const grammar::Enumerant* found = grammar::find_enumerant(kind, value);
  return found != nullptr ? std::string(grammar::name(*found)) : std::to_string(value);
}

std::string mask(OperandKind kind, uint32_t bits) {
  std::string text = bits == 0 ? "None" : "";
  for (; bits != 0; bits &= bits - 1) {
    if (!text.empty()) text += '|';
    text += enumerant(kind, uint32_t{1} << std::countr_zero(bits));
  }
  return text;
}

/// The visitor of grammar::walk_layout. It survives an instruction that lacks operands.
struct OperandSpeller {
  const ir::Module& module;
  const Speller& speller;
  ir::InstSpec left;
  std::string text = {};

  bool has_more(OperandKind kind) const {
    return kind == OperandKind::Id ? !left.operands.empty() : !left.literals.empty();
  }
  void add(std::string_view item) { text.append(" ").append(item); }
  void skip(size_t words) {
    left.literals = left.literals.subspan(std::min(words, left.literals.size()));
  }

  void id() {
    if (left.operands.empty()) return add("?");
    add(speller.value(left.operands[0]));
    left.operands = left.operands.subspan(1);
  }
  void string() {
    const std::string decoded = ir::decode_string(left.literals);
    add(quote(decoded));
    skip(decoded.size() / 4 + 1);
  }
  void number() {
    add(text::number(module, left.type, left.literals));
    left.literals = {};
  }
  uint32_t word(OperandKind kind) {
    if (left.literals.empty()) {
      add("?");
      return 0;
    }
    const uint32_t value = left.literals[0];
    skip(1);
    add(grammar::is_mask(kind) ? mask(kind, value) : enumerant(kind, value));
    return value;
  }
};

std::string in_brackets(std::string items) {
  if (items.empty()) return items;
  items[0] = '(';
  return items + ')';
}

}  // namespace

std::string quote(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (c == '\n') {
      result += "\\n";
    } else if (byte < ' ' || byte == 0x7F) {
      result += "\\x" + hexadecimal(0x100U | byte).substr(3);
    } else {
      if (c == '"' || c == '\\') result += '\\';
      result += c;
    }
  }
  return result + '"';
}

Speller::Speller(const ir::Module& module)
    : module_(module), weights_(module.value_count()), spellings_(module.value_count()) {
  choose_inline();
  for (const Section part : ir::kSections) {
    for (const Value global : module.insts(part)) {
      if (module[global].has(Trait::HasResult) && !is_inline(global)) name(global, globals_);
    }
  }
  for (const Value global : module.insts(Section::Globals)) {
    if (!is_inline(global)) continue;
    const Inst& inst = module[global];
    spellings_[global] = inst.has(Trait::Type) ? type_form(inst) : constant_form(inst);
  }
}

void Speller::choose_inline() {
  IdSet<Value> declared;
  ir::ValueTable seen;
  for (const Value global : module_.insts(Section::Globals)) {
    const Inst& inst = module_[global];
    if (inst.op == Op::TypeForwardPointer) declared.insert(inst.operand(0));
    if (inst.decorations || !(inst.has({Trait::Type, Trait::Constant}) || inst.op == Op::Undef)) {
      continue;
    }
    if (const Value twin = seen.find(module_, inst.spec())) {
      declared.insert(twin);
      declared.insert(global);
    } else {
      seen.insert(module_, global);
    }
  }

  // What is used ahead of its place can be spelt there only if it mentions no declared value.
  IdSet<Value> used;
  IdSet<Value> mentions_declared;
  for (const Section part : {Section::Header, Section::Sources, Section::Globals}) {
    for (const Value global : module_.insts(part)) {
      const Inst& inst = module_[global];
      uint32_t weight = 1;
      const auto add_part = [&](Value item) {
        used.insert(module_.resolve(item));
        weight += std::max(weights_.get(item), 1U);
        if (!is_inline(item) || mentions_declared.contains(item)) mentions_declared.insert(global);
      };
      if (inst.type && inst.op != Op::Constant) add_part(inst.type);
      if (inst.op == Op::Constant && !is_inline(inst.type)) add_part(inst.type);
      for (const Value operand : inst.operands()) add_part(operand);
      for (const Value decoration : module_.list(inst.decorations)) {
        for (const Value operand : module_[decoration].operands()) used.insert(operand);
      }
      const bool is_plain = !inst.decorations && !inst.names && !inst.location &&
                            inst.flags.empty() && !declared.contains(global);
      const bool is_early = used.contains(global) && mentions_declared.contains(global);
      if (is_plain && !is_early && weight + inst.literal_count <= kMaxInlineWeight &&
          has_inline_form(inst)) {
        weights_[global] = weight;
      }
    }
  }
}

bool Speller::has_inline_form(const Inst& inst) const {
  switch (inst.op) {
    case Op::ConstantTrue:
    case Op::ConstantFalse: return is_inline(inst.type);
    case Op::Constant:
    case Op::ConstantComposite:
    case Op::ConstantNull:
    case Op::Undef: return true;
    default: return !type_form(inst).empty();
  }
}

std::string Speller::type_form(const Inst& type) const {
  const auto sized = [&](const char* prefix) { return prefix + std::to_string(type.literal(0)); };
  const auto of = [&](std::string head, const Inst& inst) {
    return head.append("<").append(joined(inst.operands())).append(">");
  };
  switch (type.op) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return type.literal(1) > 1 ? "" : sized(type.literal(1) == 0 ? "u" : "i");
    case Op::TypeFloat: return type.literal_count > 1 ? "" : sized("f");
    case Op::TypeVector: return of(sized("vec"), type);
    case Op::TypeMatrix: {
      if (!is_inline(type.operand(0))) return "";
      const Inst& column = module_[type.operand(0)];
      return of(sized("mat") + 'x' + std::to_string(column.literal(0)), column);
    }
    case Op::TypeArray:
    case Op::TypeRuntimeArray: return of("array", type);
    case Op::TypeFunction: return of("fn", type);
    case Op::TypePointer:
      return "ptr<" + enumerant(OperandKind::StorageClass, type.literal(0)) + ", " +
             value(type.operand(0)) + '>';
    default: return "";
  }
}

std::string Speller::constant_form(const Inst& constant) const {
  const std::string type = value(constant.type);
  switch (constant.op) {
    case Op::ConstantTrue: return "true";
    case Op::ConstantFalse: return "false";
    case Op::ConstantNull: return "null<" + type + '>';
    case Op::Undef: return "undef<" + type + '>';
    case Op::Constant: {
      std::string digits = number(module_, constant.type, constant.literals());
      if (type == "u32" || type == "i32") return digits + type[0];
      if (type == "f32" && digits.find_first_of("xn") == std::string::npos) return digits;
      return type + '(' + digits + ')';
    }
    default: {
      const ir::Values members = constant.operands();
      const bool is_splat = ir::facts(module_, constant.type).is_vector() &&
                            std::equal(members.begin() + 1, members.end(), members.begin());
      return type + '(' + (is_splat ? value(members[0]) : joined(members)) + ')';
    }
  }
}

void Speller::begin_function() { locals_ = {globals_.numbered, {}}; }

const std::string& Speller::name(Value value, Names& names) {
  std::string& spelling = spellings_[value] = '%';
  const Value source = spelt_name(module_, value);
  if (!source) return spelling += std::to_string(++names.numbered);
  const std::string text = ir::decode_string(module_[source].literals());
  const auto global = globals_.uses.find(text);
  const uint32_t taken = global != globals_.uses.end() ? global->second : 0;
  const uint32_t count = ++names.uses.try_emplace(text, taken).first->second;
  spelling += is_bare(text) ? text : quote(text);
  return count == 1 ? spelling : spelling.append("#").append(std::to_string(count));
}

std::string Speller::value(Value value) const {
  value = module_.resolve(value);
  std::string spelling = spellings_.get(value);
  return spelling.empty() ? "%?" + std::to_string(value.index()) : spelling;
}

std::string Speller::joined(ir::Values values) const {
  std::string text;
  for (const Value item : values) text.append(text.empty() ? "" : ", ").append(value(item));
  return text;
}

std::string Speller::values(ir::Values values) const {
  std::string text;
  for (const Value item : values) text.append(" ").append(value(item));
  return text;
}

std::string Speller::operands(std::span<const grammar::Operand> layout,
                              const ir::InstSpec& spec) const {
  OperandSpeller visitor{module_, *this, spec};
  grammar::walk_layout(layout, visitor);
  return std::move(visitor.text);
}

std::string Speller::operands(const Inst& inst) const {
  // A variable's type gives its storage class.
  if (inst.op == Op::Variable) return values(inst.operands());
  ir::InstSpec spec = inst.spec();
  if (inst.op != Op::SpecConstantOp) return operands(grammar::layout_of(inst.op), spec);
  const Op nested = grammar::core_op(inst.literal(0)).value_or(Op::Nop);
  spec.literals = spec.literals.subspan(1);
  return ' ' + std::string(grammar::name(nested)) + operands(grammar::layout_of(nested), spec);
}

std::string Speller::attribute(const ir::InstSpec& annotation) const {
  std::string_view head = grammar::name(annotation.op);
  std::span<const grammar::Operand> layout = grammar::layout_of(annotation.op).subspan(1);
  ir::InstSpec rest = annotation;
  if (annotation.op != Op::Name && !ir::is_on_member(annotation.op)) {
    const auto* decoration = grammar::find_enumerant(OperandKind::Decoration, rest.literals[0]);
    if (decoration != nullptr && usual_annotation(*decoration) == annotation.op) {
      head = grammar::name(*decoration);
      layout = grammar::operands(decoration->parameters);
      rest.literals = rest.literals.subspan(1);
    }
  }
  return " @" + std::string(head) + in_brackets(operands(layout, rest));
}

std::string Speller::attributes(Value value) const {
  const Inst& inst = module_[value];
  std::string text;
  for (const auto& [flag, decoration] : ir::kFlagDecorations) {
    if (!inst.flags.has(flag)) continue;
    text += " @" + enumerant(OperandKind::Decoration, static_cast<uint32_t>(decoration));
  }
  const Value spelt = spelt_name(module_, value);
  for (const Value first : {inst.names, inst.decorations}) {
    for (const Value item : module_.list(first)) {
      const Inst& annotation = module_[item];
      const bool has_own_line = ir::is_on_member(annotation.op) && inst.op == Op::TypeStruct &&
                                annotation.literal(0) < inst.operand_count;
      if (item != spelt && !has_own_line) text += attribute(annotation.spec());
    }
  }
  return text;
}

}  // namespace sinter::text
