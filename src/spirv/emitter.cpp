#include "spirv/emitter.hpp"

#include <algorithm>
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
  WordMerger(const Emitter& emitter, const InstSpec& spec, uint32_t* out)
      : emitter_(emitter), ids_(spec.operands), literals_(spec.literals), out_(out) {}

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

}  // namespace

void Stream::grow(size_t needed) {
  capacity_ = std::max<size_t>(2 * needed, 1024);
  auto larger = std::make_unique_for_overwrite<uint32_t[]>(capacity_);
  std::copy_n(words_.get(), size_, larger.get());
  words_ = std::move(larger);
}

void Emitter::encode(Stream& out, const InstSpec& spec, uint32_t result_id) {
  const grammar::Traits traits = grammar::info(spec.op).traits;
  const bool has_type = traits.has(Trait::HasType);
  const bool has_result = traits.has(Trait::HasResult);
  const bool is_glsl = traits.has(Trait::Glsl);
  const size_t leading = size_t{has_type} + size_t{has_result} + (is_glsl ? 2 : 0);
  uint32_t* words = out.start(is_glsl ? Op::ExtInst : spec.op,
                              leading + spec.operands.size() + spec.literals.size());
  if (has_type) *words++ = id(spec.type);
  if (has_result) *words++ = result_id;
  if (is_glsl) {
    if (glsl_import_id_ == 0) glsl_import_id_ = fresh_id();
    *words++ = glsl_import_id_;
    *words++ = grammar::info(spec.op).number;
  }
  write_operands(words, spec, grammar::layout_of(spec.op));
}

void Emitter::write_operands(uint32_t* words, const InstSpec& spec,
                             std::span<const grammar::Operand> layout) const {
  // Mostly the ids come first, and the grammar is not needed.
  if (spec.literals.empty() || spec.operands.empty() ||
      (spec.operands.size() <= grammar::info(spec.op).leading_ids &&
       layout.size() == grammar::layout_of(spec.op).size())) {
    for (const Value operand : spec.operands) *words++ = id(operand);
    for (const uint32_t literal : spec.literals) *words++ = literal;
    return;
  }
  WordMerger merger(*this, spec, words);
  if (spec.op == Op::SpecConstantOp) layout = grammar::layout_of(*grammar::core_op(merger.word()));
  grammar::walk_layout(layout, merger);
}

void Emitter::write_annotations(const Inst& inst, uint32_t target) {
  for (const auto& [first, out] :
       {std::pair(inst.names, &names_), std::pair(inst.decorations, &decorations_)}) {
    for (const Value annotation : module_.list(first)) {
      const InstSpec spec = module_[annotation].spec();
      uint32_t* words = out->start(spec.op, 1 + spec.operands.size() + spec.literals.size());
      *words = target;
      write_operands(words + 1, spec, grammar::layout_of(spec.op).subspan(1));
    }
  }
  if (inst.flags.empty()) return;
  for (const auto& [flag, decoration] : kFlagDecorations) {
    if (!inst.flags.has(flag)) continue;
    decorations_.add(Op::Decorate, {target, static_cast<uint32_t>(decoration)});
  }
}

void Emitter::set_line(Stream& out, Value line) {
  if (std::exchange(out.location.line, line) == line) return;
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
