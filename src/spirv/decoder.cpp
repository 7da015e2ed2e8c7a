#include "spirv/decoder.hpp"

#include <algorithm>

#include "grammar/layout.hpp"
#include "ir/decorations.hpp"

namespace sinter::spirv {
namespace {

using ir::Value;

/// Checks the words of one instruction against its layout, and lists the places of its ids.
class IdFinder {
 public:
  IdFinder(Op op, std::span<const uint32_t> words)
      : op_(op), at_(words.data()), end_(at_ + words.size()) {}

  bool has_more(grammar::OperandKind /*kind*/ = {}) const { return at_ != end_; }
  uint32_t word(grammar::OperandKind /*kind*/ = {}) {
    if (at_ == end_) invalid("Op", grammar::name(op_), " has too few operands");
    return *at_++;
  }
  void id() {
    ids.push_back(at_);
    word();
  }
  void string() {
    const uint32_t* at = at_;
    while (at != end_ && !ir::ends_string(*at)) ++at;
    at_ = at;
    word();
  }
  void number() {
    word();
    at_ = end_;
  }

  SmallVector<const uint32_t*> ids;

 private:
  Op op_;
  const uint32_t* at_;
  const uint32_t* end_;
};

/// Whether `words` are just a name, or a decoration with one number, as most annotations are.
bool is_plain_annotation(Op op, std::span<const uint32_t> words) {
  if (op == Op::Name || op == Op::MemberName) {
    size_t length = 0;
    while (length != words.size() && !ir::ends_string(words[length])) ++length;
    return length + 1 == words.size();
  }
  if ((op != Op::Decorate && op != Op::MemberDecorate) || words.size() != 2) return false;
  const auto* known = grammar::find_enumerant(grammar::OperandKind::Decoration, words[0]);
  return known != nullptr && grammar::takes_one_number(*known);
}

}  // namespace

ir::InstSpec Decoder::sort_words(Op op, std::span<const grammar::Operand> layout,
                                 std::span<const uint32_t> words) {
  IdFinder finder(op, words);
  if (op == Op::SpecConstantOp) {
    const uint32_t opcode = finder.word();
    const std::optional<Op> inner = grammar::core_op(opcode);
    if (!inner) unsupported("unknown opcode ", opcode, " in OpSpecConstantOp");
    layout = grammar::layout_of(*inner);
  }
  grammar::walk_layout(layout, finder);
  if (finder.has_more()) invalid("Op", grammar::name(op), " has too many operands");
  if (finder.ids.empty()) return {op, {}, {}, words};

  operands_.clear();
  literals_.clear();
  const uint32_t* at = words.data();
  for (const uint32_t* id : finder.ids) {
    while (at != id) literals_.push_back(*at++);
    operands_.push_back(mention(*at++));
  }
  while (at != words.data() + words.size()) literals_.push_back(*at++);
  return {op, {}, operands_, literals_};
}

void Decoder::define_by_grammar(Value value, Op op, Value type, std::span<const uint32_t> words) {
  // Half of all declarations are a storage class, and then at most one id.
  if ((op == Op::TypePointer && words.size() == 2) || (op == Op::Variable && words.size() == 1)) {
    if (grammar::find_enumerant(grammar::OperandKind::StorageClass, words[0]) != nullptr) {
      Value* out = module_.lay_out(value, op, type, words.size() - 1, 1);
      if (words.size() == 2) *out++ = mention(words[1]);
      *out = Value(words[0]);
      return;
    }
  }
  // Every load and store of a kernel gives its alignment.
  const size_t ids = op == Op::Load ? 1 : 2;
  if ((op == Op::Load || op == Op::Store) && words.size() == ids + 2 &&
      grammar::MemoryAccess{words[ids]} == grammar::MemoryAccess::Aligned) {
    Value* out = module_.lay_out(value, op, type, ids, 2);
    for (size_t i = 0; i < words.size(); ++i)
      out[i] = i < ids ? mention(words[i]) : Value(words[i]);
    return;
  }
  ir::InstSpec spec = sort_words(op, grammar::layout_of(op), words);
  spec.type = type;
  module_.define(value, spec);
}

Op Decoder::find_extended_op(std::span<const uint32_t>& words) {
  if (words.size() < 2) return Op::ExtInst;
  const ir::Inst& import = module_[mention(words[0])];
  if (import.op != Op::ExtInstImport || !has_own_ops(ir::set_of(import))) return Op::ExtInst;
  const std::optional<Op> op = ir::set_of(import) == ir::ExtSet::Glsl
                                   ? grammar::glsl_op(words[1])
                                   : grammar::opencl_op(words[1]);
  if (!op) unsupported("unknown ", ir::decode_string(import.literals()), " instruction ", words[1]);
  words = words.subspan(2);
  return *op;
}

void Decoder::disown(RawInst raw) {
  ir::Inst& inst = module_.edit(mention(raw.result_id()));
  inst.flags = {};
  inst.names = inst.decorations = {};
  entries_[raw.result_id()] = kLabel + kNoBlock;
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
  if (!set || has_own_ops(*set) || set == ir::ExtSet::Opaque) return false;
  discard(raw.word(1));
  return true;
}

ir::InstSpec Decoder::decode_annotation(RawInst raw, Op op) {
  if (is_plain_annotation(op, raw.from(ir::is_on_member(op) ? 2 : 1)))
    return {op, {}, {}, raw.from(1)};
  return sort_words(op, grammar::layout_of(op).subspan(1), raw.from(1));
}

ir::Words Decoder::decode_control(RawInst raw, size_t labels) {
  return sort_words(raw.op(), grammar::layout_of(raw.op()).subspan(labels), raw.from(labels))
      .literals;
}

Value Decoder::mention_slowly(uint32_t id) {
  if (entries_[id] == kLabel + kNoBlock) {
    unsupported("a use of id ", id, ", the result of a void call or of a debug instruction");
  }
  if (entries_[id] != 0) invalid("id ", id, " is not a value");
  const Value value = module_.reserve();
  entries_[id] = value.index();
  early_.push_back(id);
  return value;
}

Value Decoder::claim_mentioned(uint32_t id) const {
  const uint32_t entry = entries_[id];
  if (entry >= kLabel || module_[Value(entry)].op != Op::Nop)
    invalid("id ", id, " is defined twice");
  return Value(entry);
}

void Decoder::define_label(uint32_t id, uint32_t block) {
  if (entry_of(id) != 0) claim_mentioned(id);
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
  const auto* const found = std::find(entries_.begin(), entries_.end(), value.index());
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
