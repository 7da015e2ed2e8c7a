#include "spirv/block_reader.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/placement.hpp"
#include "ir/pointer_cast.hpp"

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
void cast_mistyped_pointers(Builder& builder, const Inst& inst) {
  Module& module = builder.module();
  const std::span<Value> operands(inst.words, inst.operand_count);
  if (inst.op == Op::FunctionCall && module[operands[0]].op == Op::Function) {
    const Values params = module[module[operands[0]].body()].params;
    for (size_t i = 0; i < std::min(params.size(), operands.size() - 1); ++i) {
      cast_if_mistyped(builder, operands[i + 1], module[params[i]].type);
    }
  } else if (inst.op == Op::AccessChain) {
    const Inst& base = module[module[operands[0]].type];
    const Inst& result = module[inst.type];
    if (base.op == Op::TypePointer && result.op == Op::TypePointer &&
        base.storage_class() != result.storage_class()) {
      cast_if_mistyped(builder, operands[0],
                       pointer_type(module, result.storage_class(), base.operand(0)));
    }
  }
}

}  // namespace

Value read_line(Module& module, Decoder& decoder, RawInst raw) {
  const Value line = decoder.define(raw, Op::Line);
  if (module[module[line].operand(0)].op != Op::String)
    invalid("the file of an OpLine is not a string");
  return line;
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
  if (range.count == 0) return values;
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

// Inlined into the loop below, as this is where reading spends its time.
[[gnu::always_inline]] inline void BlockReader::add_to_region(Value value, const Inst& inst) {
  for (Value& operand : std::span(inst.words, inst.operand_count)) operand = escapes_.use(operand);
  if (inst.op == Op::AccessChain || inst.op == Op::FunctionCall)
    cast_mistyped_pointers(builder_, inst);
  builder_.place(value);
  escapes_.note_definition(value);
  finish(value);
}

void BlockReader::read_code(const Block& block, LocationId inherited) {
  location_ = module_[inherited];
  builder_.set_location(inherited);
  for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
    const Op op = raw.op();
    if (op == Op::Load || op == Op::Store || (grammar::has(op, Trait::Pure) && op != Op::Undef)) {
      const Value value = decoder_.define(raw, op);
      add_to_region(value, module_[value]);
    } else if (is_line(op)) {
      set_location(&Location::line, op == Op::Line ? read_line(module_, decoder_, raw) : Value());
    } else if (op != Op::Nop && op != Op::Phi && op != Op::SelectionMerge && op != Op::LoopMerge) {
      read_instruction(raw, op);
    }
  }
}

void BlockReader::read_instruction(RawInst raw, Op op) {
  if (op != Op::Variable && op != Op::ExtInst && !may_stand_in_function(op))
    invalid("Op", grammar::name(op), " stands inside a function");
  if (op == Op::ExtInst && decoder_.skip_legacy_debug_info(raw)) return;
  const Value value = decoder_.define(raw, op);
  const Inst& inst = module_[value];
  if (inst.has(Trait::HasResult) && !inst.type) unsupported("Op", grammar::name(op));
  if (is_ext_inst(inst.op) && read_debug_instruction(raw, value)) return;
  if (op == Op::Undef) {
    if (!module_[inst.type].has(Trait::Type)) invalid("bad OpUndef: it has no type");
    return decoder_.alias(raw.result_id(), make_undef(module_, inst.type));
  }
  if (is_void_call(module_, inst.spec())) decoder_.disown(raw);
  add_to_region(value, inst);
  if (op == Op::Variable && inst.storage_class() != grammar::StorageClass::Function) {
    invalid("variable ", raw.result_id(), " is in a function but has another storage class");
  }
}

// Debug instructions name their operands directly. Carrying one out of its region would change the
// code.
bool BlockReader::read_debug_instruction(RawInst raw, Value value) {
  const Inst& inst = module_[value];
  if (module_[inst.operand(0)].op != Op::ExtInstImport) return false;
  const std::optional<DebugOp> op = debug_op(module_, inst.spec());
  if (!op || !(is_record(*op) || is_location(*op))) return false;
  const bool is_line = op == DebugOp::DebugLine || op == DebugOp::DebugNoLine;
  check_types(module_, inst);
  decoder_.disown(raw);
  if (is_record(*op)) {
    if (inst.operand_count <= debug_operand::kSubject) invalid("a debug record is too short");
    module_.edit(value).location = builder_.location();
    records_.push_back(value);
    return true;
  }
  bool clears = op == DebugOp::DebugNoLine || op == DebugOp::DebugNoScope;
  for (const Value operand : inst.operands()) {
    if (!module_[operand].parent) decoder_.reject_undefined(operand);
    // A location goes wherever its instruction does, where a local value may be out of scope.
    clears = clears || !module_.is_global(operand);
  }
  if (!clears &&
      inst.operand_count <= (is_line ? debug_operand::kLineStart : debug_operand::kScopeScope)) {
    invalid("a debug line or scope is too short");
  }
  set_location(is_line ? &Location::debug_line : &Location::debug_scope, clears ? Value() : value);
  return true;
}

void BlockReader::attach_records(Value value) {
  for (const Value record : records_) module_.attach_record(value, record);
  records_.clear();
}

void BlockReader::skip(const Block& block) {
  for (RawInst raw = block.first; raw != block.terminator; raw = raw.next()) {
    if (grammar::has(raw.op(), Trait::HasResult)) decoder_.discard(raw.result_id());
  }
}

}  // namespace sinter::spirv
