#include "pipeline/editor.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/memory.hpp"
#include "ir/decorations.hpp"
#include "ir/verifier.hpp"
#include "ir/walk.hpp"
#include "lower/conversion.hpp"
#include "pipeline/mistakes.hpp"

using namespace sinter;
using namespace sinter::ir;
using namespace sinter::pipeline;

namespace {

bool is_terminated(const ir::Module& module, RegionId region) {
  return module[module[region].last].has(Trait::Terminator);
}

bool may_be_in_buffer(const ir::Module& module, Value pointer) {
  const grammar::StorageClass storage = analysis::storage_of(module, pointer);
  return storage == grammar::StorageClass::StorageBuffer ||
         storage == grammar::StorageClass::Uniform;
}

/// As a signed or an unsigned integer, or a boolean.
bool fits(double number, uint32_t width) {
  const double limit = std::ldexp(1.0, static_cast<int>(width));
  return number == std::trunc(number) && number < limit && number >= -limit / 2;
}

}  // namespace

void SinterEditor::visit(const CustomPass& pass, Value function, Value instruction) {
  function_ = function;
  current_ = instruction;
  const size_t scope = builder_.open_scope();
  builder_.move_before(instruction);
  Editor editor(this);
  pass.visit(editor, instruction.index());
  if (error) fail(error->kind, error->message);
  if (!frames_.empty()) mistake("an if or a loop was never ended");
  if (const std::optional<Value> value = std::exchange(replacement_, std::nullopt)) {
    if (*value) {
      module_.replace(instruction,
                      builder_.keeping_non_uniform(*value, module_[instruction].flags));
    } else {
      module_.remove(instruction);
    }
  }
  builder_.close_scope(scope);
}

void SinterEditor::commit() {
  if (declarations_) declarations_->stage().commit();
}

Value SinterEditor::value_of(SinterValue number, bool may_be_none) const {
  if (number == 0 && may_be_none) return {};
  const Value value = number < module_.value_count() ? module_.resolve(Value(number)) : Value();
  if (!module_[value].parent) mistake(number, " is not a value");
  return value;
}

Value SinterEditor::type_named(SinterValue number) const {
  const Value type = value_of(number);
  if (!module_[type].has(Trait::Type)) mistake(number, " is not a type");
  return type;
}

Value SinterEditor::operand_of(SinterValue number) const {
  const Value value = value_of(number);
  if (value == current_)
    mistake("new code comes before the visited instruction, so it must use a copy");
  return value;
}

SinterInstruction SinterEditor::inspect(Value value) const {
  const Inst& inst = module_[value];
  if (inst.op == Op::Param) return {.type = inst.type.index()};
  const bool is_glsl = inst.has(Trait::Glsl);
  const uint32_t number = grammar::info(inst.op).number;
  return {.opcode = inst.has(grammar::kExtended) ? grammar::info(Op::ExtInst).number : number,
          .glsl_opcode = is_glsl ? number : 0,
          .type = inst.type.index(),
          .operands = reinterpret_cast<const SinterValue*>(inst.words),
          .operand_count = inst.operand_count,
          .literals = inst.literals().data(),
          .literal_count = inst.literal_count};
}

Value SinterEditor::build(const SinterInstruction& instruction) {
  const Op op = op_of(instruction);
  std::vector<Value> operands;
  for (const SinterValue number : std::span(instruction.operands, instruction.operand_count)) {
    operands.push_back(operand_of(number));
  }
  const Value type = grammar::has(op, Trait::HasType) ? value_of(instruction.type) : Value();
  InstSpec spec = {op, type, operands, {instruction.literals, instruction.literal_count}};
  check_layout(spec);
  check_types(module_, module_[module_.create(spec)]);
  check_sense(module_, spec);
  if (grammar::has(op, {Trait::Type, Trait::Constant}) || op == Op::Undef)
    return module_.intern(spec);

  check_open();
  if (grammar::has(op, Trait::Terminator) && frames_.empty())
    mistake(grammar::name(op), " can only end an arm of an if");
  // What stands for a precise instruction is precise too.
  if (grammar::has(op, Trait::Pure) && facts(module_, type).kind == ScalarKind::Float) {
    spec.flags = module_[current_].flags & Flag::NoContraction;
  }
  // The access that consumes a descriptor needs the mark, however the user rebuilt the way to it.
  const bool is_way_to_descriptor = is_pointer(module_[type]) || is_handle(module_[type]);
  for (const Value operand : operands) {
    if (is_way_to_descriptor) spec.flags |= module_[operand].flags & Flag::NonUniform;
  }
  // The builder takes a buffer that nothing has written so far to be constant.
  if (op == Op::Load && may_be_in_buffer(module_, operands[0])) return builder_.insert(spec);
  return builder_.build(spec);
}

Value SinterEditor::constant(Value type, double number) {
  const TypeFacts scalar = module_[type].has(Trait::Type) ? facts(module_, type) : TypeFacts();
  if (scalar.kind == ScalarKind::None || !scalar.is_data)
    mistake("a constant needs the type of a number");
  if (scalar.kind != ScalarKind::Float && !fits(number, scalar.width))
    mistake("a constant does not fit its type");
  const std::vector<double> lanes(scalar.lanes, number);
  return stage::constant(builder_, stage::Number::of(scalar), lanes).value();
}

Value SinterEditor::encode(uint32_t format_id, uint32_t view_id, Value color) {
  using namespace lowering;
  const Format format = format_of(format_id, "format");
  const Format view = view_of(format, view_id, "view_format");
  if (module_[operand_of(color.index())].type != type_of(module_, format.number(), 4)) {
    mistake("the colour is not four 32-bit numbers of the kind that ", format.name(), " has");
  }
  check_open();
  return repack(format, view, lowering::encode(format, {builder_, color})).value();
}

Value SinterEditor::decode(uint32_t format_id, uint32_t view_id, Value bits) {
  using namespace lowering;
  const Format format = format_of(format_id, "format");
  const Format view = view_of(format, view_id, "view_format");
  if (module_[operand_of(bits.index())].type != type_of(module_, kUint, view.count)) {
    mistake("the bits are not a 32-bit unsigned number for each channel of ", view.name());
  }
  check_open();
  const Term codes = Term(builder_, bits) & full_codes(builder_, view);
  return lowering::decode(format, repack(view, format, codes)).value();
}

Declarations& SinterEditor::declarations() {
  return declarations_ ? *declarations_ : declarations_.emplace(module_, keeps_names_);
}

Value SinterEditor::pointer_to(const stage::Place& place) {
  check_open();
  std::vector<Value> indices;
  for (const uint32_t index : place.path) indices.push_back(make_uint(module_, index));
  return stage::address(builder_, place.variable, indices);
}

bool SinterEditor::is_exit() {
  const stage::Stage& whole = declarations().stage();
  const Op op = module_[current_].op;
  if (whole.kind() == ShaderStage::Geometry)
    return op == Op::EmitVertex || op == Op::EmitStreamVertex;
  if (op == Op::EmitMeshTasksEXT) return true;
  return op == Op::Return && module_[function_].body() == whole.body();
}

void SinterEditor::replace(Value value) {
  const Inst& inst = module_[current_];
  if (value == current_) return;
  if (inst.has(Trait::Terminator)) mistake("a terminator cannot be replaced");
  const bool has_result = inst.type && module_[inst.type].op != Op::TypeVoid;
  if (module_[value].type != (has_result ? inst.type : Value())) {
    mistake("the replacement for ", grammar::name(inst.op), " has another type");
  }
  replacement_ = has_result ? value : Value();
}

void SinterEditor::check_data(Value value) const {
  if (!facts_of(module_, operand_of(value.index())).is_data)
    mistake("only data can leave an if or a loop");
}

void SinterEditor::check_condition(Value value) const {
  const TypeFacts type = facts_of(module_, operand_of(value.index()));
  if (type.kind != ScalarKind::Bool || !type.is_scalar()) mistake("a condition is not one boolean");
  check_open();
}

void SinterEditor::check_open() const {
  if (!frames_.empty() && is_terminated(module_, builder_.region()))
    mistake("code follows a terminator");
}

void SinterEditor::open(Value construct) {
  if (frames_.size() == kMaxNesting) mistake("constructs nest too deeply");
  frames_.push_back({construct, builder_.open_scope()});
  builder_.move_to_end(module_.first_region(module_[construct]));
}

SinterEditor::Frame& SinterEditor::top(Op op, const char* problem) {
  if (frames_.empty() || module_[frames_.back().construct].op != op) mistake(problem);
  return frames_.back();
}

void SinterEditor::close() {
  const RegionId outer = module_[frames_.back().construct].parent;
  builder_.close_scope(frames_.back().scope);
  frames_.pop_back();
  frames_.empty() ? builder_.move_before(current_) : builder_.move_to_end(outer);
}

void SinterEditor::begin_if(Value condition) {
  check_condition(condition);
  open(builder_.construct(Op::If, {condition}, {0}));
}

void SinterEditor::leave_arm(const Frame& frame, Value result) {
  if (is_terminated(module_, builder_.region())) return;
  const RegionId merge = module_[frame.construct].merge();
  const Inst& first_exit = module_[module_[module_.first_region(module_[frame.construct])].last];
  if (result) check_data(result);
  if (!frame.is_in_else || first_exit.op != Op::Jump) {
    if (result) module_.add_param(merge, module_[result].type);
  } else if (module_[first_exit.operand_count != 0 ? first_exit.operand(0) : Value()].type !=
             module_[result].type) {
    mistake("the arms of an if have results of different types");
  }
  builder_.jump(merge, Values(&result, result ? 1 : 0));
}

void SinterEditor::begin_else(Value result) {
  Frame& frame = top(Op::If, "an else has no if");
  if (frame.is_in_else) mistake("an if has a second else");
  leave_arm(frame, result);
  frame.is_in_else = true;
  builder_.close_scope(frame.scope);
  builder_.move_to_end(module_.second_region(module_[frame.construct]));
}

Value SinterEditor::end_if(Value result) {
  const Frame& frame = top(Op::If, "there is no if to end");
  if (!frame.is_in_else) begin_else({});
  leave_arm(frame, result);
  const Values results = module_[module_[frame.construct].merge()].params;
  close();
  return results.empty() ? Value() : results.front();
}

void SinterEditor::begin_loop(std::span<SinterValue> variables) {
  check_open();
  const Value loop = builder_.construct(Op::Loop, {}, {0});
  for (SinterValue& variable : variables) {
    const Value initial = value_of(variable);
    check_data(initial);
    module_.add_param(module_[loop].merge(), module_[initial].type);
    variable =
        module_.add_param(module_.first_region(module_[loop]), module_[initial].type, initial)
            .index();
  }
  open(loop);
}

void SinterEditor::break_if(Value condition) {
  check_condition(condition);
  const auto frame = std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& each) {
    return module_[each.construct].op == Op::Loop;
  });
  if (frame == frames_.rend()) mistake("a break is in no loop");
  const Inst& loop = module_[frame->construct];
  builder_.break_if(condition, loop.merge(), module_[module_.first_region(loop)].params);
}

void SinterEditor::end_loop(std::span<SinterValue> variables) {
  const Inst& loop = module_[top(Op::Loop, "there is no loop to end").construct];
  const Values results = module_[loop.merge()].params;
  if (variables.size() != results.size()) mistake("a loop ends with another number of variables");
  check_open();
  const RegionId continuing = module_.second_region(loop);
  std::vector<Value> next;
  for (size_t i = 0; i < variables.size(); ++i) {
    next.push_back(operand_of(std::exchange(variables[i], results[i].index())));
    if (module_[next[i]].type != module_[results[i]].type)
      mistake("a loop's variable changes its type");
    module_.add_param(continuing, module_[next[i]].type);
  }
  builder_.jump(continuing, next);
  builder_.move_to_end(continuing);
  builder_.jump(module_.first_region(loop), module_[continuing].params);
  close();
}

void pipeline::run_custom_pass(ir::Module& module, const CustomPass& pass, bool keeps_names) {
  const uint64_t revision = module.revision();
  SinterEditor editor(module, keeps_names);
  try {
    for_each_function(module, [&](Value owner, const Inst& function) {
      // Listed first, as a deep walk may leave the caller's thread.
      std::vector<Value> code;
      walk(module, function.body(),
           [&](Value value, const Inst& /*inst*/) { code.push_back(value); });
      for (const Value value : code) {
        module.resolve_operands(value);
        const Inst& inst = module[value];
        if (!inst.is_construct() && inst.op != Op::Jump && inst.op != Op::Param)
          editor.visit(pass, owner, value);
      }
    });
    if (module.revision() == revision) return;
    editor.commit();
    verify(module);
  } catch (const Failure& failure) {
    const bool is_internal = failure.error().kind == ErrorKind::Internal;
    fail(is_internal ? ErrorKind::Internal : ErrorKind::InvalidOption, "the pass ",
         printable(pass.name), ": ", failure.what());
  }
}
