#include <utility>

#include "ir/restructure.hpp"
#include "ir/walk.hpp"
#include "stage/stage.hpp"
#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using namespace ir;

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
    if (found.size() > 1) found = {join_returns(module(), module()[function()])};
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
