#include "spirv/emitter.hpp"

#include <utility>

#include "grammar/layout.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

/// Puts ids and literals back in SPIR-V's order.
class WordMerger {
 public:
  WordMerger(const Emitter& emitter, Values ids, Words literals, uint32_t* out)
      : emitter_(emitter), ids_(ids), literals_(literals), out_(out) {}

  bool has_more(grammar::OperandKind kind) const {
    return kind == grammar::OperandKind::Id ? !ids_.empty() : !literals_.empty();
  }
  void id() {
    *out_++ = emitter_.id(ids_.front());
    ids_ = ids_.subspan(1);
  }
  uint32_t word(grammar::OperandKind /*kind*/ = {}) {
    *out_ = literals_.front();
    literals_ = literals_.subspan(1);
    return *out_++;
  }
  void string() {
    while (!ends_string(word())) {
    }
  }
  void number() {
    while (!literals_.empty()) word();
  }

 private:
  const Emitter& emitter_;
  std::span<const Value> ids_;
  std::span<const uint32_t> literals_;
  uint32_t* out_;
};

[[gnu::noinline]] void merge_words(const Emitter& emitter, uint32_t* words, Op op, Values ids,
                                   Words literals, size_t skipped) {
  if (op == Op::TypePointer) {  // By far the commonest.
    words[0] = literals[0];
    words[1] = emitter.id(ids[0]);
    return;
  }
  WordMerger merger(emitter, ids, literals, words);
  if (op == Op::SpecConstantOp) op = *grammar::core_op(merger.word());
  grammar::walk_layout(grammar::layout_of(op).subspan(skipped), merger);
}

}  // namespace

[[gnu::always_inline]] inline void Emitter::write_operands(uint32_t* words, const InstSpec& spec,
                                                           size_t skipped) const {
  // Mostly the ids come first, and the grammar is not needed.
  if (spec.operands.size() + skipped > grammar::info(spec.op).leading_ids && !spec.literals.empty())
      [[unlikely]] {
    return merge_words(*this, words, spec.op, spec.operands, spec.literals, skipped);
  }
  for (const Value operand : spec.operands) *words++ = id(operand);
  for (const uint32_t literal : spec.literals) *words++ = literal;
}

[[gnu::always_inline]] inline void Emitter::write(Stream& out, const InstSpec& spec,
                                                  uint32_t result_id) {
  const grammar::Traits traits = grammar::info(spec.op).traits;
  const bool has_type = traits.has(Trait::HasType);
  const bool has_result = traits.has(Trait::HasResult);
  const bool is_extended = traits.has(grammar::kExtended);
  const size_t leading = size_t{has_type} + size_t{has_result} + (is_extended ? 2 : 0);
  uint32_t* words = out.start(is_extended ? Op::ExtInst : spec.op,
                              leading + spec.operands.size() + spec.literals.size());
  if (has_type) *words++ = id(spec.type);
  if (has_result) *words++ = result_id;
  if (is_extended) {
    uint32_t& set = imports_[traits.has(Trait::OpenCl) ? 1 : 0].id;
    if (set == 0) set = fresh_id();
    *words++ = set;
    *words++ = grammar::info(spec.op).number;
  }
  write_operands(words, spec, 0);
}

void Emitter::encode(Stream& out, const InstSpec& spec, uint32_t result_id) {
  write(out, spec, result_id);
}

void Emitter::emit(Stream& out, Value value) {
  write(out, module_[value].spec(), id(value));
  annotate(value);
}

void Emitter::write_annotations(const Inst& inst, uint32_t target) {
  const auto write_list = [&](Value first, Stream& out) {
    for (Value at = first; at; at = module_[at].next) {
      const InstSpec spec = module_[at].spec();
      uint32_t* words = out.start(spec.op, 1 + spec.operands.size() + spec.literals.size());
      *words = target;
      write_operands(words + 1, spec, 1);
    }
  };
  write_list(inst.names, names_);
  write_list(inst.decorations, decorations_);
  if (inst.flags.empty()) return;
  for (const auto& [flag, decoration] : kFlagDecorations) {
    if (!inst.flags.has(flag)) continue;
    decorations_.add(Op::Decorate, {target, static_cast<uint32_t>(decoration)});
  }
}

void Emitter::write_line(Stream& out, Value line) {
  out.location.line = line;
  encode(out, line ? module_[line].spec() : InstSpec{Op::NoLine}, 0);
}

void Emitter::set_location(Stream& out, const Location& location) {
  const auto update = [&](Value Location::*part, DebugOp clear) {
    const Value wanted = location.*part;
    const Value before = std::exchange(out.location.*part, wanted);
    if (before == wanted) return;
    if (wanted) return encode(out, module_[wanted].spec(), fresh_id());
    const Inst& old = module_[before];
    encode(out, {Op::ExtInst, old.type, {old.operand(0)}, {static_cast<uint32_t>(clear)}},
           fresh_id());
  };
  update(&Location::debug_scope, DebugOp::DebugNoScope);
  update(&Location::debug_line, DebugOp::DebugNoLine);
  set_line(out, location.line);
}

}  // namespace sinter::spirv
