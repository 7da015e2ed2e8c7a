// The top of the tree: a program's types, globals and functions, and calls between them.
#include "program.hpp"

#include <algorithm>

#include "generator.hpp"
#include "gotos.hpp"

namespace sinter::random {

Program generate(const Recipe& recipe) {
  std::vector<Key> cut_points;
  const Node root = {mix(recipe.seed, 0), recipe.cuts, cut_points};
  if (recipe.control == Control::Gotos) return random_goto_program(root);
  Program program = Generator(recipe.has_uniforms).program(root);
  if (recipe.control == Control::Stripped)
    program = without_merges(std::move(program), root.aside(1));
  program.cut_points = std::move(cut_points);
  return program;
}

Program Generator::program(Node node) {
  temperament_ = node.bits();
  // Before 1.4 OpSelect takes no composites and the entry point lists fewer variables.
  minor_version_ = node.option(25) ? 3 : 6;
  invocations_ = node.option(30) ? 4 : 1;
  has_lines_ = node.option(15);
  is_mostly_copies_ = node.aside(0).chance(10);
  choose_types(node.child());
  declare_buffer(node.child());
  for (Word i = node.pick({0, 0, 1, 3}); i > 0; --i) declare_spec_constant(node.child());
  for (Word i = node.pick({0, 1, 1, 2}); i > 0; --i) declare_private(node.child());
  for (Word i = node.pick({0, 1, 1, 2}); i > 0; --i) {
    const Word size = node.between(2, 8);
    define_function(node.child(), size);
  }
  const Word size = node.chance(4) ? 60 : node.between(6, 26);
  const Id main = define_main(node.child(), size);

  Words input(kFirstOwnWord + invocations_ * kOwnWords);
  for (Word i = 0; i < input.size(); ++i) {
    if (i >= kInputWords && i < kFirstOwnWord) continue;
    input[i] = static_cast<Word>(node.chance(60) ? edge_bits(node, 32) : node.bits());
  }
  return {builder_.finish(main, invocations_, minor_version_), input, {}};
}

// A few types for each program, so that its values often meet.
void Generator::choose_types(Node node) {
  integers_ = {builder_.word(), builder_.integer(32, node.chance(70))};
  for (Word i = node.below(3); i > 0; --i) {
    const Word width = node.pick({8, 16, 64});
    integers_.push_back(builder_.integer(width, node.chance(50)));
  }
  std::vector<Type> scalars = integers_;
  scalars.push_back(builder_.boolean());
  if (node.chance(35)) {
    real_ = builder_.real(node.chance(85) ? 32 : 64);
    scalars.insert(scalars.end(), 2, real_);
  }
  types_ = scalars;
  for (Word i = node.below(4); i > 0; --i) {
    const Type scalar = node.pick(scalars);
    types_.push_back(builder_.vector(scalar, node.between(2, 4)));
  }
  if (real_ && node.chance(50)) {
    const Type column = builder_.vector(real_, node.between(2, 3));
    types_.insert(types_.end(), {column, builder_.matrix(column, node.between(2, 3))});
  }
  for (Word i = node.below(3); i > 0; --i) {
    // The latest type is often an aggregate itself.
    const Type part = node.chance(30) ? types_.back() : any_type(node);
    const Word length = part->parts.empty() ? node.between(1, 5) : 2;
    types_.push_back(node.chance(60) ? builder_.array(part, length)
                                     : builder_.structure({node.pick(scalars), part}));
  }
}

void Generator::declare_spec_constant(Node node) {
  if (node.cut()) return;
  const Type type = node.chance(30) ? builder_.boolean() : builder_.word();
  const Id type_id = builder_.id(type);
  const Value* earlier = node.elect(globals_, [&](const Value& v) { return v.type == type; });
  Id id = 0;
  if (type->kind == Kind::Int && earlier && node.chance(60)) {
    const spv::Op op = node.pick({spv::OpIAdd, spv::OpISub, spv::OpIMul, spv::OpBitwiseXor});
    id = builder_.define(spv::OpSpecConstantOp, type_id,
                         {op, *earlier, any_constant(node.child(), type)});
  } else {
    const spv::Op truth = node.pick({spv::OpSpecConstantTrue, spv::OpSpecConstantFalse});
    id = type->kind == Kind::Bool
             ? builder_.define(truth, type_id, {})
             : builder_.define(spv::OpSpecConstant, type_id, literal(type, edge_bits(node, 32)));
    builder_.decorate(id, spv::DecorationSpecId, {spec_ids_++});
  }
  globals_.push_back({id, type, node.key()});
}

void Generator::begin_function(Type result) {
  result_ = result;
  most_repeats_ = 1;
  block_ = entry_ = builder_.fresh();
  variables_.clear();
  code_.clear();
  scope_ = globals_;
}

Id Generator::end_function(const std::vector<Value>& parameters, Word control) {
  Words signature = {builder_.id(result_ ? result_ : builder_.void_type())};
  for (const Value& parameter : parameters) signature.push_back(builder_.id(parameter.type));
  const Id id = builder_.fresh();
  Words head;
  append(head, spv::OpFunction,
         {signature[0], id, control, builder_.declare(spv::OpTypeFunction, signature)});
  for (const Value& parameter : parameters) {
    append(head, spv::OpFunctionParameter, {builder_.id(parameter.type), parameter});
  }
  append(head, spv::OpLabel, {entry_});
  emit(spv::OpFunctionEnd, {});
  builder_.add_function(concat(concat(head, variables_), code_));
  return id;
}

void Generator::leave_function(Node node) {
  if (!result_) {
    const Type word = builder_.word();
    Value position = builder_.constant(kFirstChecksum);
    if (invocations_ > 1) position = emit(spv::OpIAdd, word, {position, invocation()});
    emit(spv::OpStore, {buffer_word(position), emit(spv::OpLoad, word, {checksum_})});
  }
  if (result_ && result_->kind != Kind::Void) {
    emit(spv::OpReturnValue, {expression(node, result_, 1)});
  } else {
    emit(spv::OpReturn, {});
  }
  block_ = 0;
}

void Generator::define_function(Node node, Word size) {
  if (node.cut()) return;
  begin_function(node.chance(25) ? builder_.void_type() : any_type(node));
  Function function = {node.key(), 0, result_, {}, 1};
  std::vector<Value> parameters;
  for (Word i = node.below(4); i > 0; --i) {
    Node parameter = node.child();
    if (parameter.cut()) continue;
    Type type = any_type(parameter);
    if (parameter.chance(40)) type = builder_.pointer(spv::StorageClassFunction, type);
    parameters.push_back(remember({builder_.fresh(), type}, parameter.key()));
    function.parameters.push_back(type);
    if (type->kind == Kind::Pointer) passable_.insert(parameters.back());
  }
  const Flow flow = invocations_ == 1 ? Flow::Uniform : Flow::Divergent;
  block(node.child(), {.size = size, .flow = flow, .may_return = true});
  if (block_ != 0) leave_function(node.child());
  const Word control = node.pick({spv::FunctionControlMaskNone, spv::FunctionControlMaskNone,
                                  spv::FunctionControlMaskNone, spv::FunctionControlInlineMask,
                                  spv::FunctionControlDontInlineMask});
  function.id = end_function(parameters, control);
  function.repeats = most_repeats_;
  functions_.push_back(function);
}

Id Generator::define_main(Node node, Word size) {
  begin_function(nullptr);
  for (const Value& variable : uninitialised_) {
    emit(spv::OpStore,
         {variable, builder_.constant(spv::OpConstantNull, variable.type->parts[0], {})});
  }
  for (Word i = 0; i < 2; ++i) {
    Node source = node.child();
    if (source.cut()) continue;
    Value value = input(source);
    if (invocations_ > 1) value = emit(spv::OpIAdd, value.type, {value, invocation()});
    remember(value, source.key());
  }
  for (Word i = 0; i < 2; ++i) {
    Node local = node.child();
    if (!local.cut()) declare_local(local, {});
  }
  // Several invocations stay together at first, and may return early only after that.
  const Word together = invocations_ == 1 ? 0 : size * 2 / 3;
  const Flow flow = invocations_ == 1 ? Flow::Uniform : Flow::Divergent;
  block(node.child(), {.size = together, .flow = Flow::Uniform});
  block(node.child(), {.size = size - together, .flow = flow, .may_return = node.chance(40)});
  if (block_ != 0) {
    observe_variables(node.child());
    leave_function(node.child());
  }
  const Id main = end_function({}, spv::FunctionControlMaskNone);
  builder_.name(main, "main");
  return main;
}

bool Generator::call(Node& node, const Context& context) {
  const Function* callee = node.elect(functions_, [&](const Function& function) {
    return function.repeats * context.repeats <= kMaxRepeats;
  });
  if (!callee) return false;
  most_repeats_ = std::max(most_repeats_, callee->repeats * context.repeats);
  const Node use = node.child();
  Words operands = {callee->id};
  for (const Type type : callee->parameters) {
    Node argument = node.child();
    if (type->kind != Kind::Pointer) {
      operands.push_back(expression(argument, type, 1));
      continue;
    }
    // Parameters may be assumed not to alias, so no variable is passed twice.
    const Value* existing = argument.elect(scope_, [&](const Value& value) {
      return value.type == type && passable_.contains(value) &&
             std::find(operands.begin(), operands.end(), value.id) == operands.end();
    });
    if (existing) {
      operands.push_back(*existing);
      continue;
    }
    const Value temporary = local_variable(type->parts[0]);
    emit(spv::OpStore, {temporary, expression(argument.child(), type->parts[0], 1)});
    operands.push_back(remember(temporary, argument.key()));
  }
  const Value result = emit(spv::OpFunctionCall, callee->result, operands);
  if (result.type->kind != Kind::Void) observe(use, remember(result, node.key()));
  return true;
}

}  // namespace sinter::random
