#include <string>

#include "analysis/memory.hpp"
#include "hlsl/steps.hpp"
#include "ir/control.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;
using grammar::StorageClass;

class Checker {
 public:
  Checker(const Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  void run() const {
    // A call that is left explains whatever else is.
    walk(module_, [&](Value /*value*/, const Inst& inst) {
      if (inst.op == Op::FunctionCall) check_call(inst);
    });
    for (const Value value : declarations_of(module_, Op::Variable))
      check_variable(value, module_[value]);
    for_each_function(module_, [&](Value value, const Inst& function) {
      walk(module_, function.body(), [&](Value at, const Inst& inst) { check(at, inst); });
      check_interlock(value, function.body());
    });
  }

 private:
  [[noreturn]] void refuse(const char* kind, Value subject, const char* problem) const {
    const std::string name = printable(name_of(module_, subject));
    invalid("cannot legalise: ", name.empty() ? "a " : "the ", kind, name.empty() ? "" : " ", name,
            " ", problem);
  }

  void check_call(const Inst& call) const {
    const auto is_legal = [&](Value argument) { return resources_.may_pass(argument); };
    if (resources_.are_in(call.type) || !std::ranges::all_of(call.call_arguments(), is_legal)) {
      refuse("function", call.callee(),
             "takes or returns a resource or a reference, and cannot be inlined");
    }
  }

  void check_variable(Value value, const Inst& variable) const {
    Value type = pointee_of(module_, value);
    if (!resources_.are_in(type)) return;
    if (is_unshared(variable.storage_class())) {
      refuse("variable", value,
             is_array(module_[type]) ? "holds resources, and its index is not known until run time"
                                     : "holds a resource that is not known until run time");
    }
    if (is_array(module_[type])) type = module_[type].operand(0);
    if (variable.storage_class() != StorageClass::UniformConstant ||
        module_[type].op == Op::TypeStruct) {
      refuse("global", value, "has resources as members, and each needs a binding of its own");
    }
  }

  void check(Value value, const Inst& inst) const {
    if (inst.op == Op::Variable) check_variable(value, inst);
    if (inst.op == kPointerCast) {
      refuse("variable", analysis::root_of(module_, inst.operand(0)),
             "is used through a pointer of the wrong storage class");
    }
    if (stage::is_interpolation(inst.op) &&
        analysis::storage_of(module_, inst.operand(0)) != StorageClass::Input) {
      invalid("cannot legalise: a value that is interpolated is not an input");
    }
    for (const Value operand : inst.operands()) {
      const Inst& source = module_[operand];
      if (!resources_.are_in(source.type)) continue;
      if (is_undefined(source)) invalid("cannot legalise: a resource is used but never assigned");
      if (is_phi(module_, source) || source.op == Op::Select || source.op == Op::CompositeExtract) {
        invalid("cannot legalise: which resource is used is not known until run time");
      }
    }
  }

  /// An interlock must begin and end exactly once. DXC puts one round each ordered access.
  void check_interlock(Value function, RegionId body) const {
    if (!module_.may_have(Op::BeginInvocationInterlockEXT)) return;
    int count = 0;
    walk(module_, body, [&](Value /*value*/, const Inst& inst) {
      if (inst.op == Op::BeginInvocationInterlockEXT && (++count > 1 || inst.parent != body)) {
        refuse("function", function, "has interlocks that would need merging into one");
      }
    });
  }

  const Module& module_;
  const Resources& resources_;
};

}  // namespace

void check_legal(Module& module, const Resources& resources) {
  Checker(module, resources).run();
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (is_undefined(inst) && resources.are_in(inst.type)) module.remove(value);
  }
}

}  // namespace sinter::hlsl
