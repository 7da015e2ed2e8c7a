#include "spirv/decoder.hpp"

#include <algorithm>

#include "grammar/layout.hpp"
#include "ir/decorations.hpp"

namespace sinter::spirv {
namespace {

using ir::Value;

/// Sorts the words of one instruction into ids and literals.
class WordSorter {
 public:
  WordSorter(Decoder& decoder, Op op, std::span<const uint32_t> words, Value* ids,
             uint32_t* literals)
      : decoder_(decoder), op_(op), words_(words), ids_(ids), literals_(literals) {}

  bool has_more(grammar::OperandKind /*kind*/) const { return at_ < words_.size(); }
  void id() { ids_[id_count_++] = decoder_.mention(take()); }
  uint32_t word(grammar::OperandKind /*kind*/) { return literal(); }
  void string() {
    const auto rest = words_.subspan(at_);
    const auto last = std::ranges::find_if(rest, ir::ends_string);
    uint32_t* out = std::copy(rest.begin(), last, literals_ + literal_count());
    at_ += static_cast<size_t>(last - rest.begin());
    *out = take();
  }
  void number() {
    do literal();
    while (at_ < words_.size());
  }

  size_t id_count() const { return id_count_; }
  size_t literal_count() const { return at_ - id_count_; }

 private:
  uint32_t take() {
    if (at_ == words_.size()) invalid("Op", grammar::name(op_), " has too few operands");
    return words_[at_++];
  }
  uint32_t literal() {
    const size_t index = literal_count();
    return literals_[index] = take();
  }

  Decoder& decoder_;
  Op op_;
  std::span<const uint32_t> words_;
  Value* ids_;
  uint32_t* literals_;
  size_t at_ = 0;
  size_t id_count_ = 0;
};

}  // namespace

std::span<Value> Decoder::operand_buffer(size_t size) {
  if (size >= operands_.size()) [[unlikely]]
    grow_buffers(size);
  return {operands_.data(), size};
}

[[gnu::noinline]] void Decoder::grow_buffers(size_t size) {
  operands_.resize(2 * size + 64);
  literals_.resize(operands_.size());
}

Decoder::Decoded Decoder::decode(RawInst raw, Op op) {
  Decoded decoded{};
  size_t at = 0;
  if (grammar::has(op, Trait::HasType)) decoded.spec.type = mention(raw.word(at++));
  if (grammar::has(op, Trait::HasResult)) {
    decoded.result_id = raw.word(at++);
    entry_of(decoded.result_id);
  }
  if (op == Op::ExtInst) {
    const ir::Inst& import = module_[mention(raw.word(at))];
    if (import.op == Op::ExtInstImport && ir::set_of(import) == ir::ExtSet::Glsl) {
      const std::optional<Op> glsl = grammar::glsl_op(raw.word(at + 1));
      if (!glsl) unsupported("unknown GLSL.std.450 instruction ", raw.word(at + 1));
      op = *glsl;
      at += 2;
    }
  }
  decoded.spec.op = op;
  const std::span<const uint32_t> words = raw.from(at);
  const grammar::OpInfo& info = grammar::info(op);
  if (words.size() >= info.min_operands && words.size() <= info.leading_ids) {
    decoded.operands = operand_buffer(words.size());
    for (size_t i = 0; i < words.size(); ++i) decoded.operands[i] = mention(words[i]);
    decoded.spec.operands = decoded.operands;
  } else {
    decode_operands(op, grammar::layout_of(op), words, decoded);
  }
  return decoded;
}

std::optional<ir::ExtSet> Decoder::ext_set_of(RawInst raw) {
  const ir::Inst& import = module_[mention(raw.word(2))];
  if (import.op != Op::ExtInstImport) return std::nullopt;
  return ir::set_of(import);
}

bool Decoder::skip_legacy_debug_info(RawInst raw) {
  if (ext_set_of(raw) != ir::ExtSet::LegacyDebugInfo) return false;
  discard(raw.word(1));
  return true;
}

bool Decoder::skip_stray_debug_info(RawInst raw) {
  if (!ir::is_ext_inst(raw.op())) return is_line(raw.op());
  const std::optional<ir::ExtSet> set = ext_set_of(raw);
  if (!set || set == ir::ExtSet::Glsl || set == ir::ExtSet::Opaque) return false;
  discard(raw.word(1));
  return true;
}

ir::InstSpec Decoder::decode_annotation(RawInst raw, Op op) {
  Decoded decoded{};
  decoded.spec.op = op;
  decode_operands(op, grammar::layout_of(op).subspan(1), raw.from(1), decoded);
  return decoded.spec;
}

ir::Words Decoder::decode_control(RawInst raw, size_t labels) {
  Decoded decoded{};
  decode_operands(raw.op(), grammar::layout_of(raw.op()).subspan(labels), raw.from(labels),
                  decoded);
  return decoded.spec.literals;
}

void Decoder::decode_operands(Op op, std::span<const grammar::Operand> layout,
                              std::span<const uint32_t> words, Decoded& decoded) {
  Value* ids = operand_buffer(words.size()).data();
  WordSorter sorter(*this, op, words, ids, literals_.data());
  if (op == Op::SpecConstantOp) {
    const uint32_t opcode = sorter.word(grammar::OperandKind::Literal);
    const std::optional<Op> inner = grammar::core_op(opcode);
    if (!inner) unsupported("unknown opcode ", opcode, " in OpSpecConstantOp");
    layout = grammar::layout_of(*inner);
  }
  grammar::walk_layout(layout, sorter);
  if (sorter.has_more({})) invalid("Op", grammar::name(op), " has too many operands");
  decoded.operands = {ids, sorter.id_count()};
  decoded.spec.operands = decoded.operands;
  decoded.spec.literals = {literals_.data(), sorter.literal_count()};
}

Value Decoder::mention_slowly(uint32_t id) {
  if (entries_[id] == kLabel + kNoBlock) {
    unsupported("a use of id ", id, ", the result of a void call or of a debug instruction");
  }
  if (entries_[id] != 0) invalid("id ", id, " is not a value");
  const Value value = module_.reserve();
  entries_[id] = value.index();
  if (early_.empty()) early_.reserve(64);
  early_.push_back(id);
  return value;
}

Value Decoder::claim(uint32_t id) {
  const uint32_t entry = entry_of(id);
  if (entry == 0) {
    const Value value = module_.reserve();
    entries_[id] = value.index();
    return value;
  }
  if (entry >= kLabel || module_[Value(entry)].op != Op::Nop)
    invalid("id ", id, " is defined twice");
  return Value(entry);
}

Value Decoder::define(const Decoded& decoded) {
  const Value value = decoded.result_id != 0 ? claim(decoded.result_id) : module_.reserve();
  module_.define(value, decoded.spec);
  return value;
}

void Decoder::define_label(uint32_t id, uint32_t block) {
  if (entry_of(id) != 0) claim(id);
  entries_[id] = kLabel + block;
}

std::optional<uint32_t> Decoder::block_of(uint32_t id) const {
  const uint32_t entry = entry_of(id);
  return entry >= kLabel ? std::optional(entry - kLabel) : std::nullopt;
}

void Decoder::reject_undefined(Value value) const {
  // A non-semantic instruction may name any id, even one that has no place in the IR.
  const Op op = module_[value].op;
  if (op == Op::ExtInstImport || op == Op::DecorationGroup) {
    unsupported("an Op", grammar::name(op), " as an operand");
  }
  const auto found = std::find(entries_.begin(), entries_.end(), value.index());
  if (found == entries_.end()) invalid("an operand is not a value");
  invalid("id ", found - entries_.begin(), " is used where it is not defined");
}

void Decoder::check_all_defined() const {
  for (const uint32_t id : early_) {
    if (entries_[id] < kLabel && module_[Value(entries_[id])].op == Op::Nop) {
      invalid("id ", id, " is never defined");
    }
  }
}

}  // namespace sinter::spirv
