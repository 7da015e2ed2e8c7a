// HLSL allows more in a shader's interface than Vulkan does, and glslang passes it on:
//
// - A boolean varying becomes an unsigned one that is 0 or 1, as DXC makes it.
// - A struct with nothing in it is no varying, and nothing needs to load or store it.
// - The counter of a buffer that is a parameter lacks its offset, which can only be 0.
// - Only a subpass input has the index of an attachment.

#include <algorithm>
#include <utility>
#include <vector>

#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/walk.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

class InterfaceMender {
 public:
  explicit InterfaceMender(Module& module) : module_(module) {}

  void run() {
    for (const Value value : module_.insts(Section::Globals)) {
      if (is_empty(module_[value])) empty_types_.insert(value);
    }
    for (const Value variable : declarations_of(module_, Op::Variable)) mend(variable);
    ir::rewrite(module_, [&](Value value, const Inst& inst) { visit(value, inst); });
  }

 private:
  bool is_empty(const Inst& type) const {
    if (type.op == Op::TypeArray) return empty_types_.contains(type.operand(0));
    return type.op == Op::TypeStruct && std::ranges::all_of(type.operands(), [&](Value member) {
             return empty_types_.contains(member);
           });
  }

  void mend(Value variable) {
    const StorageClass storage = module_[variable].storage_class();
    const Value element = innermost_element(module_, pointee_of(module_, variable));
    if (storage == StorageClass::Input || storage == StorageClass::Output) {
      if (facts(module_, element).kind == ScalarKind::Bool && !built_in_of(module_, variable) &&
          !module_[variable].initializer()) {
        make_unsigned(variable);
      }
    } else if (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer) {
      if (module_[element].op == Op::TypeStruct && module_[element].operand_count == 1 &&
          !has_decoration(module_, element, Decoration::Offset)) {
        decorate_member(module_, element, 0, Decoration::Offset, {0});
      }
    } else if (module_[element].op == Op::TypeImage &&
               ImageType{module_[element]}.dim() != grammar::Dim::SubpassData &&
               has_decoration(module_, variable, Decoration::InputAttachmentIndex)) {
      filter_decorations(module_, variable, [](const Inst& annotation) {
        return decoration_of(annotation.spec()) != Decoration::InputAttachmentIndex;
      });
    }
  }

  void make_unsigned(Value variable) {
    std::vector<Value> lengths;
    Value type = pointee_of(module_, variable);
    for (; is_array(module_[type]); type = module_[type].operand(0)) {
      if (!member_count(module_, type)) return;
      lengths.push_back(module_[type].array_length());
    }
    // Some of the new types may be declared already, but after the variable.
    std::vector<Value> parts = {int_type(module_, 32, /*is_signed=*/false)};
    parts.push_back(vector_type(module_, parts.back(), facts(module_, type).lanes));
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) {
      const Value array = module_.intern({Op::TypeArray, {}, {parts.back(), *length}});
      parts.insert(parts.end(), {module_[*length].type, *length, array});
    }
    parts.push_back(pointer_type(module_, module_[variable].storage_class(), parts.back()));
    const Region& globals = module_[Module::section(Section::Globals)];
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
      if (globals.first != *part) module_.hoist(*part, globals.first);
    }
    old_types_[variable] = std::exchange(module_.edit(variable).type, parts.back());
  }

  void visit(Value value, const Inst& inst) {
    if (inst.op == Op::Load && empty_types_.contains(inst.type)) {
      return module_.replace(value, make_undef(module_, inst.type));
    }
    if (inst.op == Op::Store && empty_types_.contains(module_[inst.stored_value()].type)) {
      return module_.remove(value);
    }
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Value old_type = old_types_.get(inst.operand(i));
      if (!old_type) continue;
      builder_.move_before(value);
      module_.set_operand(value, i, builder_.insert({kPointerCast, old_type, {inst.operand(i)}}));
    }
  }

  Module& module_;
  Builder builder_{module_};
  IdSet<Value> empty_types_;
  IdMap<Value, Value> old_types_;
};

}  // namespace

void mend_interface(Module& module) { InterfaceMender(module).run(); }

}  // namespace sinter::hlsl
