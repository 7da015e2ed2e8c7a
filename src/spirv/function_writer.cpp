#include "spirv/function_writer.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "ir/control.hpp"
#include "ir/debug_info.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

size_t ways_into(const Region& entry) {
  return entry.case_values.size() + (entry.is_default ? 1 : 0);
}

}  // namespace

FunctionWriter::FunctionWriter(const Module& module, Emitter& emitter, Stream& out, Value zero)
    : module_(module), emitter_(emitter), out_(out), zero_(zero), labels_(module.region_count()) {
  code_.reserve(size_t{6} * module.value_count());
}

void FunctionWriter::write(Value function) {
  function_ = function;
  const Inst& inst = module_[function];
  emitter_.set_line(out_, module_[inst.location].line);
  emitter_.emit(out_, function);
  for (const Value param : module_[inst.body()].params) {
    out_.add(Op::FunctionParameter, {emitter_.id(module_[param].type), emitter_.give_id(param)});
    emitter_.annotate(param);
  }
  if (module_[inst.body()].first) {
    entry_block_ = block_ = emitter_.fresh_id();
    block_is_plain_ = false;
    out_.add(Op::Label, {block_});
    code_.clear();
    write_region(inst.body());
    emitter_.set_line(out_, {});
    out_.append(code_);
  }
  out_.add(Op::FunctionEnd, {});
}

void FunctionWriter::write_region(RegionId region) {
  if (stack_is_low()) return on_fresh_stack([&] { write_region(region); });
  labels_[region].is_open = true;
  for (Value value = module_[region].first; value;) {
    const Inst& inst = module_[value];
    if (module_.has_records()) write_records(value);
    Value next = inst.step_forward();
    switch (inst.op) {
      case Op::Variable:
      case Op::UntypedVariableKHR: write_variable(value, inst); break;
      case Op::Jump: write_jump(value); break;
      case Op::Unreachable:
        if (block_ != 0) write_instruction(value, inst);
        break;
      case Op::Loop: write_loop(inst); break;
      case Op::Switch:
      case Op::Scope: write_switch(inst); break;
      case Op::If:
        if (const std::optional<ConditionalExit> exit = as_conditional_exit(module_, inst)) {
          if (write_conditional_exit(inst, *exit)) next = {};
        } else {
          write_if(inst);
        }
        break;
      default: write_instruction(value, inst);
    }
    value = next;
  }
  labels_[region].is_open = false;
}

inline void FunctionWriter::write_instruction(Value value, const Inst& inst) {
  if (is_deferred(inst)) {
    deferred_[value] = value;
    return;
  }
  const bool ends_block = inst.has(Trait::Terminator);
  if (ends_block) leave_header();
  locate(inst);
  bool lacks_id = false;
  inst.touch_operands([&](Value operand) { lacks_id |= emitter_.id(operand) == 0; });
  if (lacks_id) prepare_operands(inst);
  if (inst.type) emitter_.give_id(value);
  emitter_.emit(code_, value);
  if (ends_block) forget_block();
}

void FunctionWriter::write_variable(Value value, const Inst& inst) {
  emitter_.set_line(out_, module_[inst.location].line);
  InstSpec spec = inst.spec();
  // A nested variable may be reached again, and must start afresh each time.
  const bool is_nested = module_[inst.parent].kind != RegionKind::Function;
  const bool stores = inst.op == Op::Variable && inst.initializer() && is_nested;
  if (stores) spec.operands = {};
  emitter_.encode(out_, spec, emitter_.give_id(value));
  emitter_.annotate(value);
  if (!stores) return;
  locate(inst);
  code_.add(Op::Store, {emitter_.id(value), emitter_.id(inst.initializer())});
}

void FunctionWriter::write_records(Value before) {
  std::vector<Value> operands;
  for (const Value record : module_.list(module_.first_record(before))) {
    InstSpec spec = module_[record].spec();
    operands.assign(spec.operands.begin(), spec.operands.end());
    for (Value& operand : operands) operand = module_.resolve(operand);
    const Value subject = operands[debug_operand::kSubject];
    const Inst& described = module_[subject];
    bool holds = std::all_of(operands.begin(), operands.end(),
                             [&](Value operand) { return is_in_scope(operand); });
    if (DebugOp{spec.literals[0]} == DebugOp::DebugFunctionDefinition) {
      holds = holds && subject == function_ && block_ == entry_block_;
    } else if (DebugOp{spec.literals[0]} == DebugOp::DebugDeclare) {
      holds =
          holds && (described.op == Op::Variable ||
                    (described.op == Op::Param && module_[described.parent].owner == function_));
    }
    if (!holds) continue;
    spec.operands = operands;
    locate(module_[module_[record].location ? record : before]);
    emitter_.encode(code_, spec, emitter_.fresh_id());
  }
}

bool FunctionWriter::is_in_scope(Value value) const {
  const RegionId region = scope_of(module_, value);
  if (!region || emitter_.id(value) == 0 || deferred_.get(value)) return false;
  return module_.is_global(value) || labels_.get(region).is_open ||
         (is_loop_param(module_, module_[value]) && labels_.get(module_[region].next).is_open);
}

void FunctionWriter::write_jump(Value jump) {
  const RegionId target = module_[jump].target();
  if (may_continue_here(jump)) {
    labels_[target].id = block_;
    add_edge(jump);
    return;
  }
  locate(module_[jump]);
  end_block(Op::Branch, {add_edge(jump)});
}

/// Whether the current block, which `jump` ends, can itself be the loop's continue target.
bool FunctionWriter::may_continue_here(Value jump) const {
  const RegionId target = module_[jump].target();
  const Region& continuing = module_[target];
  if (continuing.kind != RegionKind::Continuing || edges_.count(target) != 0 ||
      module_[module_[jump].parent].next != target) {
    return false;
  }
  // Such a block is past the place for phis, and a NonUniform parameter may need one.
  for (const Value param : continuing.params) {
    if (module_[param].flags.has(Flag::NonUniform)) return false;
  }
  if (!writes_merge(module_[continuing.owner])) return true;
  if (header_of_ == nullptr) return block_is_plain_;
  // Drivers take a header that is its own continue target to be the whole loop.
  const Value test = loop_test_of(module_, target);
  for (const Value value : module_.insts(target)) {
    if (module_[value].is_construct() && value != test) return false;
  }
  return true;
}

/// Returns whether the jump that follows was written too.
bool FunctionWriter::write_conditional_exit(const Inst& inst, ConditionalExit exit) {
  locate(inst);
  const Inst& next = module_[inst.next];
  const bool takes_next = next.op == Op::Jump && next.target() != module_[exit.jump].target();
  const uint32_t leave = add_edge(exit.jump);
  const uint32_t stay = takes_next ? add_edge(inst.next) : emitter_.fresh_id();
  end_block(Op::BranchConditional,
            {emitter_.id(inst.condition()), exit.when ? leave : stay, exit.when ? stay : leave});
  if (takes_next) return true;
  start_block(stay);
  block_is_plain_ = true;
  return false;
}

void FunctionWriter::write_if(const Inst& inst) {
  start_selection(inst);
  const std::array<RegionId, 2> arms = {module_.first_region(inst), module_.second_region(inst)};
  std::array<RegionId, 2> shortcuts = {sole_jump_target(module_, arms[0]),
                                       sole_jump_target(module_, arms[1])};
  // A phi cannot tell two edges from one block apart.
  if (shortcuts[0] == shortcuts[1]) shortcuts[0] = {};
  InlineVector<uint32_t, 5> words;
  words.push_back(emitter_.id(inst.condition()));
  for (size_t i = 0; i < 2; ++i) {
    words.push_back(shortcuts[i] ? add_edge(module_[arms[i]].first) : emitter_.fresh_id());
  }
  for (const uint32_t weight : inst.literals().subspan(1)) words.push_back(weight);
  end_block(Op::BranchConditional, words);
  for (size_t i = 0; i < 2; ++i) {
    if (shortcuts[i]) continue;
    start_block(words[1 + i]);
    write_region(arms[i]);
  }
  start_merge(inst);
}

void FunctionWriter::write_switch(const Inst& inst) {
  if (inst.op == Op::Scope && !writes_merge(inst)) {
    write_region(module_.first_region(inst));
    return start_merge(inst);
  }
  start_selection(inst);
  const Value selector = inst.op == Op::Scope ? zero_ : inst.condition();
  const bool is_wide = facts_of(module_, selector).width == 64;
  std::vector<uint32_t> words = {emitter_.id(selector), 0};
  for (const RegionId region : module_.regions(inst)) {
    for (const uint64_t value : module_[region].case_values) {
      words.push_back(static_cast<uint32_t>(value));
      if (is_wide) words.push_back(static_cast<uint32_t>(value >> 32));
      words.push_back(0);
    }
  }
  const uint32_t header = block_;
  end_block(Op::Switch, words);
  const size_t default_operand = code_.size() - words.size() + 1;

  size_t operand = default_operand;
  Value direct_exit;
  for (const RegionId region : module_.regions(inst)) {
    const Region& entry = module_[region];
    const Values arguments = module_[entry.first].operands();
    const bool is_direct =
        sole_jump_target(module_, region) == inst.merge() && entry.params.empty() &&
        edges_.count(region) == 0 &&
        (!direct_exit || std::ranges::equal(arguments, module_[direct_exit].operands())) &&
        may_reach(inst.merge(), ways_into(entry) + (direct_exit ? 1 : 0));
    if (is_direct && !direct_exit) {
      direct_exit = entry.first;
      add_edge(inst.merge(), direct_exit, header);
    }
    const uint32_t target = is_direct ? label_id(inst.merge()) : write_case(region, header);
    if (entry.is_default || inst.op == Op::Scope) code_[default_operand] = target;
    for (size_t i = 0; i < entry.case_values.size(); ++i)
      code_[operand += is_wide ? 3 : 2] = target;
  }
  start_merge(inst);
}

/// Returns the block that the switch in `header` is to name.
uint32_t FunctionWriter::write_case(RegionId region, uint32_t header) {
  uint32_t target = 0;
  if (may_reach(region, ways_into(module_[region]))) {
    target = add_edge(region, {}, header);
  } else {
    start_block(target = emitter_.fresh_id());
    end_block(Op::Branch, {add_edge(region, {}, target)});
  }
  start_label(region);
  write_region(region);
  return target;
}

/// Whether one switch may name `label` that many times. A phi has an input for each block, which
/// llvm-spirv 15 takes for one edge.
bool FunctionWriter::may_reach(RegionId label, size_t times) const {
  return times <= 1 || !is_kernel(module_) || module_[label].params.empty();
}

void FunctionWriter::write_loop(const Inst& inst) {
  const RegionId body = module_.first_region(inst);
  const RegionId continuing = module_[body].next;
  locate(inst);
  const uint32_t entry = block_;
  end_block(Op::Branch, {label_id(body)});
  start_block(label_id(body));
  constexpr size_t kPhiWords = 7;
  const size_t first_phi = code_.size();
  for (const Value param : module_[body].params) {
    const Inst& phi = module_[param];
    code_.add(Op::Phi, {emitter_.id(phi.type), emitter_.give_id(param),
                        phi_input(phi.initializer()), entry, 0, 0});
    emitter_.annotate(param);
  }
  if (writes_merge(inst)) header_of_ = &inst;
  write_region(body);
  if (labels_[continuing].id != 0 && labels_[continuing].id == block_) {
    write_params(continuing);
  } else {
    start_label(continuing);
  }
  write_region(continuing);
  if (writes_merge(inst)) code_[labels_[body].continue_operand] = label_id(continuing);

  const Edge back_edge = *edges_.to(body);
  size_t phi_end = first_phi;
  for (const Value argument : module_[back_edge.jump].operands()) {
    phi_end += kPhiWords;
    code_[phi_end - 2] = phi_input(argument);
    code_[phi_end - 1] = back_edge.block;
  }
  start_merge(inst);
}

uint32_t FunctionWriter::label_id(RegionId label) {
  uint32_t& id = labels_[label].id;
  if (id == 0) id = emitter_.fresh_id();
  return id;
}

uint32_t FunctionWriter::add_edge(RegionId label, Value jump, uint32_t from) {
  edges_.add(label, {jump, from});
  return label_id(label);
}

void FunctionWriter::start_block(uint32_t id) {
  code_.add(Op::Label, {id});
  block_ = id;
  block_is_plain_ = false;
}

void FunctionWriter::start_label(RegionId label) {
  start_block(label_id(label));
  write_params(label);
}

void FunctionWriter::write_params(RegionId label) {
  const size_t edge_count = edges_.count(label);
  const Values params = module_[label].params;
  for (size_t i = 0; i < params.size(); ++i) {
    const Inst& param = module_[params[i]];
    const auto argument = [&](const Edge& edge) {
      return edge.jump ? module_[edge.jump].operand(i) : param.initializer();
    };
    if (edge_count == 0) {
      code_.add(Op::Undef, {emitter_.id(param.type), emitter_.give_id(params[i])});
      continue;
    }
    const Value any = argument(*edges_.to(label));
    bool is_trivial = !param.flags.without(module_[any].flags).has(Flag::NonUniform);
    for (const Edge edge : edges_.to(label))
      is_trivial = is_trivial && is_same(argument(edge), any);
    if (is_trivial) {
      const Value deferred = deferred_.get(any);
      if (deferred) deferred_[params[i]] = deferred;
      emitter_.set_id(params[i], deferred ? 0 : emitter_.id(any));
      continue;
    }
    uint32_t* words = code_.start(Op::Phi, 2 + 2 * edge_count);
    words[0] = emitter_.id(param.type);
    words[1] = emitter_.give_id(params[i]);
    words += 2 * edge_count;
    for (const Edge edge : edges_.to(label)) {
      words[0] = phi_input(argument(edge));
      words[1] = edge.block;
      words -= 2;
    }
    emitter_.annotate(params[i]);
  }
}

bool FunctionWriter::is_same(Value a, Value b) const {
  const Value deferred = deferred_.get(a);
  return deferred ? deferred == deferred_.get(b) : emitter_.id(a) == emitter_.id(b);
}

uint32_t FunctionWriter::phi_input(Value value) const {
  if (deferred_.get(value)) unsupported("a phi that chooses between images or samplers");
  return emitter_.id(value);
}

void FunctionWriter::end_block(Op op, Words operands) {
  if (const Inst* loop = std::exchange(header_of_, nullptr)) {
    uint32_t* words = code_.start(Op::LoopMerge, 2 + loop->literals().size());
    words[0] = label_id(loop->merge());
    std::ranges::copy(loop->literals(), words + 2);
    labels_[module_.first_region(*loop)].continue_operand = words + 1 - code_.words().data();
  }
  code_.add(op, operands);
  forget_block();
}

void FunctionWriter::forget_block() {
  code_.location = {};
  location_ = {};
  block_ = 0;
  for (const Value value : made_in_block_) emitter_.set_id(value, 0);
  made_in_block_.clear();
}

/// A loop's header can end only in a plain or a conditional branch.
void FunctionWriter::leave_header() {
  if (header_of_ == nullptr) return;
  const uint32_t next = emitter_.fresh_id();
  end_block(Op::Branch, {next});
  start_block(next);
}

inline bool FunctionWriter::writes_merge(const Inst& construct) const {
  return !is_kernel(module_) || (construct.op != Op::Scope && construct.literal(0) != 0);
}

/// A merge that nothing names, and that has no code, needs no block.
void FunctionWriter::start_merge(const Inst& construct) {
  if (writes_merge(construct) || edges_.count(construct.merge()) != 0 ||
      module_[construct.next].op != Op::Unreachable || module_.first_record(construct.next)) {
    start_label(construct.merge());
  }
}

void FunctionWriter::start_selection(const Inst& inst) {
  leave_header();
  locate(inst);
  if (!writes_merge(inst)) return;
  const uint32_t control = inst.op == Op::Scope ? 0 : inst.literal(0);
  code_.add(Op::SelectionMerge, {label_id(inst.merge()), control});
}

inline void FunctionWriter::locate(const Inst& inst) {
  if (std::exchange(location_, inst.location) == inst.location) return;
  emitter_.set_location(code_, module_[inst.location]);
}

inline bool FunctionWriter::is_deferred(const Inst& inst) const {
  if (inst.op == Op::CopyObject) {
    const Value original = deferred_.get(inst.operand(0));
    return original && module_[original].op != Op::CopyObject;
  }
  if (inst.op != Op::Load) return inst.op == Op::SampledImage;
  return is_handle(module_[inst.type]) && inst.literal_count == 0 &&
         module_[module_[inst.pointer()].type].storage_class() ==
             grammar::StorageClass::UniformConstant;
}

void FunctionWriter::prepare_operands(const Inst& inst) {
  for (const Value operand : inst.operands()) {
    if (emitter_.id(operand) == 0) prepare(operand);
  }
}

/// Gives a deferred handle an id in the current block.
void FunctionWriter::prepare(Value operand) {
  const Value handle = deferred_.get(operand);
  if (!handle) fail(ErrorKind::Internal, "a value is written before its definition");
  if (emitter_.id(handle) == 0) {
    prepare_operands(module_[handle]);
    emitter_.give_id(handle);
    emitter_.emit(code_, handle);
    made_in_block_.push_back(handle);
  }
  emitter_.set_id(operand, emitter_.id(handle));
  made_in_block_.push_back(operand);
}

}  // namespace sinter::spirv
