// A variable that transform feedback captures stays as it is, and a block is one variable. So where
// only some members are captured, each becomes a variable, with its own decorations and the
// block's, and the rest are then varyings like any other:
//
//     out B { xfb_offset = 4 vec2 a;  vec4 b; }     =>     xfb_offset = 4 out vec2 a;  out vec4 b;
//
// The fragment stage's block is split too, or it would tie the members together again.

#include <algorithm>
#include <vector>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "link/accesses.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::Decoration;

bool is_struct(const ir::Module& module, const Port& port) {
  return module[pointee_of(module, port.variable)].op == Op::TypeStruct;
}

bool is_partly_captured(const ir::Module& module, const Port& port) {
  if (!is_struct(module, port) || has_decoration(module, port.variable, Decoration::Offset)) {
    return false;
  }
  const Value type = pointee_of(module, port.variable);
  uint32_t captured = 0;
  for (uint32_t i = 0; i < module[type].operand_count; ++i) {
    captured += find_decoration(module, type, Decoration::Offset, i) ? 1 : 0;
  }
  return captured != 0 && captured != module[type].operand_count;
}

bool overlap(const Port& a, const Port& b) {
  return std::ranges::any_of(a.leaves, [&](const Leaf& leaf) {
    return std::ranges::count(b.leaves, leaf.slot, &Leaf::slot) != 0;
  });
}

class BlockSplitter {
 public:
  BlockSplitter(Stage& stage, const Port& port)
      : stage_(stage),
        module_(stage.module()),
        port_(port),
        type_(pointee_of(module_, port.variable)) {}

  /// Does nothing if some use cannot be rewritten.
  void run() {
    const Accesses accesses(module_, {&port_, 1});
    const auto is_simple = [&](const Access& access) {
      return access.part.type != type_ ||
             (!module_[access.inst].is_access_chain() && facts(module_, type_).is_data);
    };
    if (accesses.usage(0).escapes || module_[port_.variable].initializer() ||
        !std::ranges::all_of(accesses.all(), is_simple)) {
      return;
    }
    uint32_t leaf = 0;
    for (const Value member : module_[type_].operands()) {
      add_member(member, location_of(port_.leaves[leaf].slot));
      leaf += count_leaves(module_, member);
    }
    for (const Access& access : accesses.all()) {
      if (module_[access.inst].pointer() == port_.variable) rewrite(access.inst);
    }
    module_.remove(port_.variable);
    stage_.commit();
  }

 private:
  void add_member(Value type, uint32_t location) {
    const Inst& block = module_[port_.variable];
    const auto index = static_cast<uint32_t>(members_.size());
    const Value variable = stage_.add_variable(block.storage_class(), type, block.flags);
    members_.push_back(variable);

    decorate(module_, variable, Decoration::Location, {location});
    for (const Value value : module_.list(module_[type_].decorations)) {
      const Inst& annotation = module_[value];
      if (annotation.op != Op::MemberDecorate || annotation.literal(0) != index) continue;
      inherit(variable, annotation.literals().subspan(1));
    }
    for (const Value value : module_.list(block.decorations)) {
      if (module_[value].op == Op::Decorate) inherit(variable, module_[value].literals());
    }

    std::string name = name_of(module_, port_.variable);
    const std::string member = name_of(module_, type_, index);
    name.append(name.empty() || member.empty() ? "" : ".").append(member);
    stage_.name_variable(variable, name);
  }

  /// Takes a decoration of the block or its member. The first of each kind counts.
  void inherit(Value variable, Words words) {
    const Decoration decoration{words.front()};
    const bool is_for_members = decoration == Decoration::RowMajor ||
                                decoration == Decoration::ColMajor ||
                                decoration == Decoration::MatrixStride;
    if (is_for_members || has_decoration(module_, variable, decoration)) return;
    module_.annotate(variable, {Op::Decorate, {}, {}, words});
  }

  void rewrite(Value value) {
    const Inst& inst = module_[value];
    builder_.move_before(value);
    if (inst.is_access_chain()) {
      std::vector<Value> path(inst.indices().begin(), inst.indices().end());
      path[0] = members_[known_index(module_, path[0]).value_or(0)];
      module_.replace(value, path.size() == 1
                                 ? path[0]
                                 : builder_.insert({inst.op, inst.type, path, {}, inst.flags}));
    } else if (inst.op == Op::Load) {
      std::vector<Value> parts = members_;
      for (Value& part : parts) part = builder_.load(part);
      module_.replace(value, builder_.build(Op::CompositeConstruct, type_, parts));
    } else {
      const Value whole = module_.resolve(inst.stored_value());
      for (uint32_t i = 0; i < members_.size(); ++i) {
        builder_.store(members_[i], builder_.extract(whole, i));
      }
      module_.remove(value);
    }
  }

  Stage& stage_;
  ir::Module& module_;
  const Port& port_;
  Value type_;
  Builder builder_{module_};
  std::vector<Value> members_;
};

}  // namespace

void split_captured_blocks(Boundary& boundary) {
  if (boundary.consumer.kind() != ShaderStage::Fragment ||
      !boundary.producer.has_mode(grammar::ExecutionMode::Xfb) || boundary.has_unsized_port()) {
    return;
  }
  const ir::Module& consumer = boundary.consumer.module();
  for (const Port& output : boundary.outputs) {
    if (!is_partly_captured(boundary.producer.module(), output)) continue;
    BlockSplitter(boundary.producer, output).run();
    for (const Port& input : boundary.inputs) {
      if (consumer[input.variable].parent && is_struct(consumer, input) && overlap(input, output)) {
        BlockSplitter(boundary.consumer, input).run();
      }
    }
  }
  boundary.describe();
}

}  // namespace sinter::linker
