// An entry point runs once an invocation, so a Private variable that no other function touches
// lives exactly as long as one of its locals would. Each entry point gets its own, and the global
// is left to die.
//
// The pointers into the variable change their storage class, so each must be used only by
// instructions that accept either.

#include "opt/localize_privates.hpp"

#include <utility>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using grammar::StorageClass;

class Localizer {
 public:
  explicit Localizer(Module& module) : module_(module) {}

  void run() {
    if (!find_candidates()) return;
    for (const Value entry : declarations_of(module_, Op::EntryPoint))
      entry_points_.insert(module_[entry].entry_function());
    for_each_function(module_, [&](Value function, const Inst& inst) {
      check_uses(inst.body(), entry_points_.contains(function));
    });
    if (calls_entry_point_) return;
    for (const auto& [user, body] : users_) localize(user, body);
  }

 private:
  bool find_candidates() {
    for (const Value value : module_.insts(Section::Globals)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Variable && inst.storage_class() == StorageClass::Private &&
          analysis::is_plain_variable(module_, inst) &&
          facts(module_, pointee_of(module_, value)).is_data) {
        roots_[value] = value;
      }
    }
    return !roots_.empty();
  }

  void check_uses(RegionId body, bool is_entry_point) {
    walk(module_, body, [&](Value value, const Inst& inst) {
      calls_entry_point_ |= inst.op == Op::FunctionCall && entry_points_.contains(inst.callee());
      if (!uses_candidate(inst)) return;
      if (is_entry_point) users_.emplace_back(value, body);
      const bool takes_pointer =
          inst.op == Op::Load || inst.op == Op::Store || inst.is_access_chain();
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Value root = roots_.get(inst.operand(i));
        if (!root) continue;
        const bool is_access = (takes_pointer && i == 0) || inst.op == Op::CopyMemory;
        if (!is_access || !is_entry_point) pinned_.insert(root);
        if (inst.is_access_chain()) roots_[value] = root;
      }
    });
  }

  bool uses_candidate(const Inst& inst) const {
    uint32_t roots = 0;
    inst.touch_operands([&](Value operand) { roots |= roots_.get(operand).index(); });
    return roots != 0;
  }

  void localize(Value value, RegionId body) {
    const Inst& inst = module_[value];
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Value operand = inst.operand(i);
      const Value root = roots_.get(operand);
      if (!root || pinned_.contains(root)) continue;
      if (operand == root) module_.set_operand(value, i, local_for(root, body));
      if (inst.is_access_chain()) {
        module_.edit(value).type =
            pointer_type(module_, StorageClass::Function, pointee_of(module_, value));
      }
    }
  }

  Value local_for(Value global, RegionId body) {
    if (module_[locals_.get(global)].parent == body) return locals_.get(global);
    const Inst& inst = module_[global];
    const Value type = pointer_type(module_, StorageClass::Function, pointee_of(module_, global));
    const Value local = module_.create({Op::Variable,
                                        type,
                                        inst.operands(),
                                        {static_cast<uint32_t>(StorageClass::Function)},
                                        inst.flags,
                                        inst.decorations});
    module_.edit(local).names = inst.names;
    module_.insert(body, module_[body].first, local);
    return locals_[global] = local;
  }

  Module& module_;
  IdSet<Value> entry_points_;
  bool calls_entry_point_ = false;
  /// The candidate that each pointer leads into.
  IdMap<Value, Value> roots_;
  /// What uses such a pointer in an entry point, with that entry point's body.
  std::vector<std::pair<Value, RegionId>> users_;
  IdSet<Value> pinned_;
  IdMap<Value, Value> locals_;
};

}  // namespace

void localize_privates(Module& module) { Localizer(module).run(); }

}  // namespace sinter::opt
