#include <utility>

#include "ir/control.hpp"
#include "ir/walk.hpp"
#include "stage/stage.hpp"
#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using namespace ir;

/// if c { return };  B;  return   =>   scope { if c { exit };  B;  exit };  return
Value join_returns(ir::Module& module, RegionId body, Values returns) {
  Value first;
  for (const Value value : module.insts(body)) {
    if (!module[value].is_construct()) continue;
    if (height_of(module, module[value]) >= kMaxNesting) return {};
    if (!first) first = value;
  }
  Builder builder(module);
  builder.move_before(first);
  const Inst& scope = module[builder.construct(Op::Scope)];
  module.splice(first, module.first_region(scope), {});
  for (const Value exit : returns) {
    module.edit(exit).op = Op::Jump;
    module.edit(exit).link = scope.merge().index();
  }
  builder.move_to_end(body);
  return builder.insert({Op::Return});
}

}  // namespace

bool Stage::find_exits() {
  if (exits_) return true;
  std::vector<Value> found;
  if (kind_ == ShaderStage::Geometry) {
    ir::rewrite(module(), [&](Value value, const Inst& inst) {
      if (inst.op == Op::EmitVertex || inst.op == Op::EmitStreamVertex) found.push_back(value);
    });
  } else {
    walk(module(), body(), [&](Value value, const Inst& inst) {
      if (inst.op == Op::Return) found.push_back(value);
    });
    if (found.size() > 1) found = {join_returns(module(), body(), found)};
    if (!found.empty() && !found.front()) return false;
  }
  exits_ = std::move(found);
  return true;
}

const std::vector<Value>& Stage::exits() {
  if (!find_exits()) unsupported("the code of ", description(), " is nested too deeply");
  return *exits_;
}

}  // namespace sinter::stage
