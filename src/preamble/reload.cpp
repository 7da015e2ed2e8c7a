#include "preamble/reload.hpp"

#include <algorithm>

#include "analysis/layout.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "preamble/lanes.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

Value stored_type(ir::Module& module, Preamble::Word kind) {
  using enum Preamble::Word;
  return type_of(module, kind == Float ? stage::kFloat : kind == Int ? stage::kInt : stage::kUint);
}

Value declare_block(stage::Stage& stage, std::span<const BlockWord> words, Binding slot,
                    bool gives_names) {
  ir::Module& module = stage.module();
  std::vector<Value> members;
  for (const BlockWord& word : words) members.push_back(stored_type(module, word.kind));
  const Value type = module.create({Op::TypeStruct, {}, members});
  decorate(module, type, Decoration::Block);
  for (uint32_t i = 0; i < words.size(); ++i) {
    decorate_member(module, type, i, Decoration::Offset, {4 * words[i].index});
  }
  module.declare(Section::Globals, type);
  const Value variable = stage.add_variable(StorageClass::Uniform, type);
  bind_at(module, variable, slot);
  if (gives_names) {
    give_name(module, type, "Preamble");
    give_name(module, variable, "preamble");
  }
  return variable;
}

class Reloader {
 public:
  Reloader(ir::Module& module, const Twins& twins, std::span<const BlockWord> words, Value block)
      : module_(module), twins_(twins), words_(words), block_(block) {
    for (uint32_t i = 0; i < words.size(); ++i) members_[words[i].twin] = i + 1;
  }

  /// A stand-in may take its other lanes from the original, so only older code is redirected.
  void visit(RegionId body) {
    std::vector<Value> code;
    walk(module_, body, [&](Value value, const Inst& /*inst*/) { code.push_back(value); });
    start_ = code.front();
    loads_.assign(words_.size(), {});
    for (const Value value : code) {
      const Inst& inst = module_[value];
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Value other = stand_ins_.get(inst.operand(i));
        if (other) module_.set_operand(value, i, other);
      }
      if (inst.op == Op::Param) {
        replace(value, module_[inst.parent].first);
      } else if (inst.is_construct()) {
        for (const Value result : module_[inst.merge()].params) replace(result, inst.next);
      } else if (!analysis::moves_lanes(module_, inst.spec())) {
        replace(value, inst.next);
      }
    }
  }

 private:
  void replace(Value value, Value before) {
    const std::span<const Value> twins = twins_.of(value);
    if (std::ranges::none_of(twins, [&](Value twin) { return members_.get(twin) != 0; })) return;
    builder_.move_before(before);
    builder_.set_location(module_[value].location);
    Lanes lanes;
    for (const Value twin : twins) {
      const uint32_t member = members_.get(twin);
      lanes.push_back(member != 0 ? load(member - 1) : take_lane(builder_, value, lanes.size()));
    }
    stand_ins_[value] = join_lanes(builder_, module_[value].type, lanes);
  }

  /// Drivers join the loads that stand together, and move them down to their uses afterwards.
  Value load(uint32_t member) {
    if (loads_[member]) return loads_[member];
    Builder builder(module_);
    builder.move_before(start_);
    stage::Term word(builder,
                     builder.load(stage::address(builder, block_, {make_uint(module_, member)})));
    if (words_[member].kind == Preamble::Word::Bool) word = not_equal(word, 0);
    return loads_[member] = word.value();
  }

  ir::Module& module_;
  const Twins& twins_;
  std::span<const BlockWord> words_;
  Value block_;
  Builder builder_{module_};
  /// By twin, one more than the index of its member.
  IdMap<Value, uint32_t> members_;
  IdMap<Value, Value> stand_ins_;
  /// Of the current function: its first instruction, and its load of each member.
  Value start_;
  std::vector<Value> loads_;
};

}  // namespace

void reload(stage::Stage& stage, const Twins& twins, std::span<const BlockWord> words, Binding slot,
            bool gives_names) {
  Reloader reloader(stage.module(), twins, words, declare_block(stage, words, slot, gives_names));
  for_each_function(stage.module(), [&](Value /*value*/, const Inst& function) {
    reloader.visit(function.body());
  });
  stage.commit();
}

void extend_block(ir::Module& module, Binding slot, const BlockWord& last) {
  for (const Value variable : module.insts(Section::Globals)) {
    if (binding_of(module, variable) != slot) continue;
    const Value block = pointee_of(module, variable);
    if (analysis::layouts_of(module, block).back().offset == 4 * last.index) return;
    std::vector<Value> members(module[block].operands().begin(), module[block].operands().end());
    members.push_back(stored_type(module, last.kind));
    // The type may be new, and so stand after the block.
    const RegionId globals = ir::Module::section(Section::Globals);
    if (module[globals].first != members.back())
      module.hoist(members.back(), module[globals].first);
    decorate_member(module, block, module[block].operand_count, Decoration::Offset,
                    {4 * last.index});
    return module.define(block, {Op::TypeStruct, {}, members});
  }
}

}  // namespace sinter::preamble
