// The descriptors of a binding are numbered in one sequence, row by row:
//
//     var T : image[2][3];  T[i][j]     =>     var T : image[6];  T[3 * i + j]

#include <vector>

#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

[[noreturn]] void refuse(const Module& module, Value binding, const char* problem) {
  invalid("cannot legalise: the array of arrays '", printable(name_of(module, binding)), "' ",
          problem);
}

class Flattener {
 public:
  explicit Flattener(Module& module) : module_(module) {}

  void run() {
    for (const Value value : declarations_of(module_, Op::Variable)) {
      const Inst& type = module_[pointee_of(module_, value)];
      if (is_array(type) && is_array(module_[type.operand(0)]) &&
          has_decoration(module_, value, grammar::Decoration::Binding)) {
        retype(value);
      }
    }
    if (old_types_.empty()) return;
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      for (const Value operand : inst.operands()) {
        if (old_types_.get(operand)) return reindex(value, inst, operand);
      }
    });
  }

 private:
  void retype(Value binding) {
    const Value old_type = pointee_of(module_, binding);
    const bool is_unbounded = module_[old_type].op == Op::TypeRuntimeArray;
    Value element = is_unbounded ? module_[old_type].operand(0) : old_type;
    uint64_t length = 1;
    for (; is_array(module_[element]); element = module_[element].operand(0)) {
      length *= member_count(module_, element).value_or(0);
      if (length == 0 || length > UINT32_MAX) refuse(module_, binding, "has no fixed size");
    }
    const Value array =
        is_unbounded ? declare_before(binding, {Op::TypeRuntimeArray, {}, {element}})
                     : declare_before(binding, {Op::TypeArray, {}, {element, early_uint(length)}});
    const Value pointer =
        declare_before(binding, {Op::TypePointer, {}, {array}, module_[binding].literals()});
    module_.edit(binding).type = pointer;
    old_types_[binding] = old_type;
  }

  Value declare_before(Value user, const InstSpec& spec) {
    const Value value = module_.create(spec);
    module_.declare(Section::Globals, value);
    module_.hoist(value, user);
    return value;
  }

  /// A constant that comes before every other global.
  Value early_uint(uint64_t number) {
    const Value constant = make_uint(module_, static_cast<uint32_t>(number));
    const RegionId globals = Module::section(Section::Globals);
    for (const Value value : {constant, module_[constant].type}) {
      if (module_[globals].first != value) module_.hoist(value, module_[globals].first);
    }
    return constant;
  }

  void reindex(Value value, const Inst& chain, Value binding) {
    builder_.move_before(value);
    const Value uint = int_type(module_, 32, /*is_signed=*/false);
    Values indices = chain.is_access_chain() ? chain.indices() : Values();
    Value flat;
    for (Value type = old_types_.get(binding); is_array(module_[type]);
         type = module_[type].operand(0), indices = indices.subspan(1)) {
      if (indices.empty()) refuse(module_, binding, "is used other than element by element");
      Value index = indices[0];
      if (facts_of(module_, index).width != 32) index = builder_.build(Op::UConvert, uint, {index});
      if (flat) {
        const Value length = make_uint(module_, member_count(module_, type).value_or(0));
        flat = builder_.build(Op::IMul, uint, {flat, length});
      }
      flat = flat ? builder_.build(Op::IAdd, uint, {flat, index}) : index;
    }
    std::vector<Value> operands = {binding, flat};
    operands.insert(operands.end(), indices.begin(), indices.end());
    module_.define(value, {chain.op, chain.type, operands});
  }

  Module& module_;
  Builder builder_{module_};
  IdMap<Value, Value> old_types_;
};

}  // namespace

void flatten_resource_arrays(Module& module) { Flattener(module).run(); }

}  // namespace sinter::hlsl
