#include "spirv/structure/dispatch.hpp"

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace sinter::spirv {

using namespace ir;

Value Dispatch::choice(NodeId loop) {
  if (!choices_.get(loop)) {
    escapes_.stop_carrying();
    choices_[loop] = escapes_.add_variable(int_type(builder_.module(), 32, false));
  }
  return choices_.get(loop);
}

void Dispatch::choose(NodeId loop, NodeId target) {
  const Value variable = choice(loop);
  builder_.store(variable, make_uint(builder_.module(), target.index()));
}

Value Dispatch::is_chosen(NodeId loop, NodeId target) {
  ir::Module& module = builder_.module();
  const Value chosen = builder_.load(choice(loop));
  const Value wanted = make_uint(module, target.index());
  return builder_.build(Op::IEqual, bool_type(module), {chosen, wanted});
}

Value Dispatch::slot(Value type, std::map<Value, uint32_t>& taken) {
  Value& variable = slots_[{type, taken[type]++}];
  if (!variable) variable = escapes_.add_variable(type);
  return variable;
}

void Dispatch::send(Values inputs) {
  std::map<Value, uint32_t> taken;
  for (const Value input : inputs)
    builder_.store(slot(builder_.module()[input].type, taken), input);
}

std::vector<Value> Dispatch::receive(std::span<const BlockReader::Phi> phis) {
  std::map<Value, uint32_t> taken;
  std::vector<Value> inputs;
  inputs.reserve(phis.size());
  for (const BlockReader::Phi& phi : phis) inputs.push_back(builder_.load(slot(phi.type, taken)));
  return inputs;
}

}  // namespace sinter::spirv
