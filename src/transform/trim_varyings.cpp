// Dropping the end of a variable moves nothing that stays, and changes the type of no access chain
// that goes into it:
//
//     in vec4 weights[8];  ... weights[2]     =>     in vec4 weights[3];  ... weights[2]
//
// Arrays are trimmed only where the application is on the other side. A stage there might index
// its own at run time, and so never come to the same length.

#include "transform/trim_varyings.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "transform/members.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::ExecutionModel;
using grammar::StorageClass;

class VaryingTrimmer {
 public:
  VaryingTrimmer(Module& module, StorageClass storage) : module_(module), storage_(storage) {}

  /// In the stages from the vertex stage to `last`.
  void run(ExecutionModel last) {
    for (const Value entry_point : declarations_of(module_, Op::EntryPoint)) {
      const ExecutionModel model = module_[entry_point].execution_model();
      for (const Value variable : module_[entry_point].listed_variables())
        note_listing(variable, model, model <= last);
    }
    walk(module_, [&](Value /*value*/, const Inst& inst) {
      for (const Value operand : inst.operands()) note_use(operand, inst);
    });
    for (const Value variable : declarations_of(module_, Op::Variable)) {
      if (varyings_.get(variable).kept != 0) trim(variable);
    }
  }

 private:
  static constexpr uint64_t kAll = UINT32_MAX;

  struct Varying {
    /// How many parts must stay, or 0 for what is no varying.
    uint64_t kept = 0;
    /// Whether its first index picks a vertex.
    bool is_arrayed = false;
  };

  Value type_of_one(Value variable, bool is_arrayed) const {
    const Value type = pointee_of(module_, variable);
    return is_arrayed ? module_[type].operand(0) : type;
  }

  void note_listing(Value variable, ExecutionModel model, bool is_chosen) {
    const Inst& inst = module_[variable];
    if (inst.op != Op::Variable || inst.storage_class() != storage_) return;
    const bool is_arrayed = stage::is_per_vertex(module_, model, variable) &&
                            module_[pointee_of(module_, variable)].op == Op::TypeArray;
    const Op shape = module_[type_of_one(variable, is_arrayed)].op;
    const bool faces_application =
        model ==
        (storage_ == StorageClass::Input ? ExecutionModel::Vertex : ExecutionModel::Fragment);
    Varying& varying = varyings_[variable];
    const bool may_trim =
        is_chosen && !inst.initializer() &&
        (varying.kept == 0 || varying.is_arrayed == is_arrayed) &&
        (shape == Op::TypeStruct || (shape == Op::TypeArray && faces_application));
    varying = {std::max(varying.kept, may_trim ? 1 : kAll), is_arrayed};
  }

  void note_use(Value variable, const Inst& user) {
    if (varyings_.get(variable).kept == 0) return;
    Varying& varying = varyings_[variable];
    const size_t depth = varying.is_arrayed ? 1 : 0;
    std::optional<uint64_t> part;
    if (user.is_access_chain() && user.indices().size() > depth)
      part = known_index(module_, user.indices()[depth]);
    varying.kept = std::max(varying.kept, std::min(part.value_or(kAll), kAll) + 1);
  }

  void trim(Value variable) {
    const Varying varying = varyings_.get(variable);
    const Value old_type = type_of_one(variable, varying.is_arrayed);
    if (varying.kept >= member_count(module_, old_type).value_or(0)) return;
    // Debug info may name the variable, so it stays where it is, and its types go in front.
    const auto add = [&](Value value) {
      module_.declare(Section::Globals, value);
      module_.hoist(value, variable);
      return value;
    };
    const auto copy_with = [&](Value original, size_t index, Value operand) {
      const Value copy = module_.duplicate(module_[original]);
      module_.set_operand(copy, index, operand);
      return add(copy);
    };

    Value type;
    if (module_[old_type].op == Op::TypeArray) {
      const Value counter = module_[module_[old_type].array_length()].type;
      const auto digits = spelling_of(facts(module_, counter), varying.kept);
      type = copy_with(old_type, 1, add(module_.create({Op::Constant, counter, {}, digits})));
    } else {
      std::vector<uint32_t> numbers(module_[old_type].operand_count, kNoMember);
      std::iota(numbers.data(), numbers.data() + varying.kept, 0);
      type = module_.duplicate(module_[old_type]);
      renumber_members(module_, type, numbers);
      add(type);
    }
    if (varying.is_arrayed) type = copy_with(pointee_of(module_, variable), 0, type);
    const Value pointer = copy_with(module_[variable].type, 0, type);
    module_.edit(variable).type = pointer;
  }

  Module& module_;
  StorageClass storage_;
  IdMap<Value, Varying> varyings_;
};

}  // namespace

void trim_vertex_inputs(Module& module) {
  VaryingTrimmer(module, StorageClass::Input).run(ExecutionModel::Vertex);
}

void trim_inputs(Module& module) {
  VaryingTrimmer(module, StorageClass::Input).run(ExecutionModel::Fragment);
}

void trim_outputs(Module& module) {
  VaryingTrimmer(module, StorageClass::Output).run(ExecutionModel::Fragment);
}

}  // namespace sinter::transform
