#include "spirv/block_reader.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/placement.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/verifier.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

void cast_if_mistyped(Builder& builder, Value& pointer, Value wanted) {
  const Inst& inst = builder.module()[pointer];
  if (inst.type != wanted && inst.op != Op::Function &&
      may_cast(builder.module(), inst.type, wanted)) {
    pointer = builder.insert({kPointerCast, wanted, {pointer}});
  }
}

/// Accepts the arguments and the access chains of HLSL that is not yet legalised.
void cast_mistyped_pointers(Builder& builder, const InstSpec& spec, std::span<Value> operands) {
  Module& module = builder.module();
  if (spec.op == Op::FunctionCall && module[operands[0]].op == Op::Function) {
    const Values params = module[module[operands[0]].body()].params;
    for (size_t i = 0; i < std::min(params.size(), operands.size() - 1); ++i) {
      cast_if_mistyped(builder, operands[i + 1], module[params[i]].type);
    }
  } else if (spec.op == Op::AccessChain) {
    const Inst& base = module[module[operands[0]].type];
    const Inst& result = module[spec.type];
    if (base.op == Op::TypePointer && result.op == Op::TypePointer &&
        base.storage_class() != result.storage_class()) {
      cast_if_mistyped(builder, operands[0],
                       pointer_type(module, result.storage_class(), base.operand(0)));
    }
  }
}

}  // namespace

Value read_line(Module& module, Decoder& decoder, RawInst raw) {
  const InstSpec spec = decoder.decode(raw, Op::Line).spec;
  if (module[spec.operands[0]].op != Op::String) invalid("the file of an OpLine is not a string");
  return module.create(spec);
}

BlockReader::PhiRange BlockReader::collect_phis(const Block& block) {
  PhiRange range = {static_cast<uint32_t>(phis_.size()), 0};
  if (!block.has_phis) return range;
  for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
    if (raw.op() != Op::Phi) continue;
    const Value type = decoder_.mention(raw.word(0));
    if (!module_[type].has(Trait::Type)) invalid("bad OpPhi: its result type is not a type");
    const auto first = static_cast<uint32_t>(inputs_.size());
    for (size_t i = 2; i < raw.words().size(); i += 2) {
      inputs_.emplace_back(raw.word(i + 1), raw.word(i));
    }
    std::sort(inputs_.begin() + first, inputs_.end());
    phis_.push_back({raw.word(1), type, first, static_cast<uint32_t>(inputs_.size()) - first});
    ++range.count;
  }
  return range;
}

std::vector<Value> BlockReader::phi_inputs(PhiRange range, const Block& predecessor) {
  std::vector<Value> values;
  values.reserve(range.count);
  for (const Phi& phi : phis(range)) {
    const auto inputs = std::span(inputs_).subspan(phi.first_input, phi.input_count);
    const auto found =
        std::lower_bound(inputs.begin(), inputs.end(), std::pair(predecessor.id, 0U));
    if (found == inputs.end() || found->first != predecessor.id) {
      invalid("OpPhi ", phi.id, " has no input from block ", predecessor.id);
    }
    const Inst& input = module_[values.emplace_back(use(found->second))];
    if (input.type != phi.type || input.op == Op::Function) {
      invalid("an input of OpPhi ", phi.id, " has the wrong type");
    }
  }
  return values;
}

void BlockReader::bind_phis(PhiRange range, Values values) {
  for (size_t i = 0; i < range.count; ++i) {
    const uint32_t id = phis(range)[i].id;
    const Inst& annotated = module_[decoder_.claim(id)];
    const Value value = builder_.keeping_non_uniform(values[i], annotated.flags);
    if (value != values[i]) escapes_.note_definition(value);
    decoder_.alias(id, value);
  }
}

void BlockReader::adopt_phis(PhiRange range, RegionId label) {
  for (size_t i = 0; i < range.count; ++i) {
    const uint32_t id = phis(range)[i].id;
    const Inst& annotated = module_[decoder_.claim(id)];
    const Value param = module_[label].params[i];
    Inst& inst = module_.edit(param);
    inst.flags = annotated.flags;
    inst.decorations = annotated.decorations;
    inst.names = annotated.names;
    decoder_.alias(id, param);
    escapes_.note_definition(param);
  }
}

void BlockReader::set_location(Value Location::*part, Value value) {
  location_.*part = value;
  builder_.set_location(module_.add_location(location_));
}

void BlockReader::read_code(const Block& block, LocationId inherited) {
  location_ = module_[inherited];
  builder_.set_location(inherited);
  for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
    switch (const Op op = raw.op()) {
      case Op::Line: set_location(&Location::line, read_line(module_, decoder_, raw)); break;
      case Op::NoLine: set_location(&Location::line, {}); break;
      case Op::Nop:
      case Op::Phi:
      case Op::SelectionMerge:
      case Op::LoopMerge: break;
      default: read_instruction(raw, op);
    }
  }
}

void BlockReader::read_instruction(RawInst raw, Op op) {
  if (!may_stand_in_function(op)) invalid("Op", grammar::name(op), " stands inside a function");
  if (op == Op::ExtInst && decoder_.skip_legacy_debug_info(raw)) return;
  Decoder::Decoded decoded = decoder_.decode(raw, op);
  if (decoded.result_id != 0 && !decoded.spec.type) unsupported("Op", grammar::name(op));
  if (is_ext_inst(decoded.spec.op) && read_debug_instruction(decoded)) return;
  if (op == Op::Undef) {
    if (!module_[decoded.spec.type].has(Trait::Type)) invalid("bad OpUndef: it has no type");
    decoder_.claim(decoded.result_id);
    return decoder_.alias(decoded.result_id, make_undef(module_, decoded.spec.type));
  }
  for (Value& operand : decoded.operands) operand = escapes_.use(operand);
  cast_mistyped_pointers(builder_, decoded.spec, decoded.operands);
  if (is_void_call(module_, decoded.spec)) decoder_.discard(std::exchange(decoded.result_id, 0));
  const Value value = decoder_.define(decoded);
  builder_.place(value);
  escapes_.note_definition(value);
  finish(value);
  if (op == Op::Variable && module_[value].storage_class() != grammar::StorageClass::Function) {
    invalid("variable ", decoded.result_id, " is in a function but has another storage class");
  }
}

// Debug instructions name their operands directly. Carrying one out of its region would change the
// code.
bool BlockReader::read_debug_instruction(const Decoder::Decoded& decoded) {
  if (module_[decoded.operands[0]].op != Op::ExtInstImport) return false;
  const std::optional<DebugOp> op = debug_op(module_, decoded.spec);
  if (!op || !(is_record(*op) || is_location(*op))) return false;
  const bool is_line = op == DebugOp::DebugLine || op == DebugOp::DebugNoLine;
  const Value value = module_.create(decoded.spec);
  check_types(module_, module_[value]);
  decoder_.discard(decoded.result_id);
  if (is_record(*op)) {
    if (decoded.operands.size() <= debug_operand::kSubject) invalid("a debug record is too short");
    module_.edit(value).location = builder_.location();
    records_.push_back(value);
    return true;
  }
  bool clears = op == DebugOp::DebugNoLine || op == DebugOp::DebugNoScope;
  for (const Value operand : decoded.operands) {
    if (!module_[operand].parent) decoder_.reject_undefined(operand);
    // A location goes wherever its instruction does, where a local value may be out of scope.
    clears = clears || !module_.is_global(operand);
  }
  if (!clears && decoded.operands.size() <=
                     (is_line ? debug_operand::kLineStart : debug_operand::kScopeScope)) {
    invalid("a debug line or scope is too short");
  }
  set_location(is_line ? &Location::debug_line : &Location::debug_scope, clears ? Value() : value);
  return true;
}

void BlockReader::finish(Value value) {
  check_types(module_, module_[value]);
  for (const Value record : records_) module_.attach_record(value, record);
  records_.clear();
}

void BlockReader::skip(const Block& block) {
  for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
    const Op op = raw.op();
    if (grammar::has(op, Trait::HasResult)) {
      decoder_.discard(raw.word(grammar::has(op, Trait::HasType) ? 1 : 0));
    }
  }
}

}  // namespace sinter::spirv
