// Only the last stage before the rasteriser gives it positions, point sizes and distances. In any
// earlier one they are for the next stage alone, so the stores of those that nobody reads can go.
// Their declarations stay, as the two stages' blocks of built-ins must still match.

#include <vector>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::StorageClass;

enum class Data : uint8_t {
  Position = 1 << 0,
  PointSize = 1 << 1,
  ClipDistance = 1 << 2,
  CullDistance = 1 << 3,
  Other = 1 << 4,
};
using DataSet = BitMask<Data>;

/// Empty if it is no built-in.
DataSet data_of(const ir::Module& module, Value target, std::optional<uint32_t> member = {}) {
  const auto number = decoration_value(module, target, grammar::Decoration::BuiltIn, member);
  if (!number) return {};
  switch (BuiltIn{*number}) {
    case BuiltIn::Position: return Data::Position;
    case BuiltIn::PointSize: return Data::PointSize;
    case BuiltIn::ClipDistance: return Data::ClipDistance;
    case BuiltIn::CullDistance: return Data::CullDistance;
    default: return Data::Other;
  }
}

/// What a stage does with its built-in inputs, or outputs.
class BuiltInUses {
 public:
  BuiltInUses(const Stage& stage, StorageClass storage) : module_(stage.module()) {
    for (const Value variable : stage.listed_variables()) {
      const Inst& inst = module_[variable];
      if (inst.op == Op::Variable && inst.storage_class() == storage) add_variable(variable);
    }
    for_each_function(module_, [&](Value /*value*/, const Inst& function) {
      walk(module_, function.body(), [&](Value value, const Inst& inst) { visit(value, inst); });
    });
  }

  /// With whatever is used in some unknown way.
  DataSet read() const { return read_; }
  const std::vector<Value>& stores() const { return stores_; }
  DataSet behind(Value pointer) const { return behind_.get(pointer); }

 private:
  void add_variable(Value variable) {
    DataSet data = data_of(module_, variable);
    Value type = pointee_of(module_, variable);
    if (module_[type].op == Op::TypeArray) type = module_[type].operand(0);
    if (module_[type].op == Op::TypeStruct &&
        has_decoration(module_, type, grammar::Decoration::BuiltIn)) {
      data = {Data::Position, Data::PointSize, Data::ClipDistance, Data::CullDistance, Data::Other};
    }
    behind_[variable] = data;
    // Such an input goes on to the rasteriser with no code to read it.
    constexpr auto kPassthrough = grammar::Decoration::PassthroughNV;
    if (has_decoration(module_, variable, kPassthrough) ||
        has_decoration(module_, type, kPassthrough)) {
      read_ |= data;
    }
  }

  void visit(Value value, const Inst& inst) {
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const DataSet data = behind(inst.operand(i));
      if (data == DataSet()) continue;
      if (i == 0 && inst.is_access_chain()) {
        behind_[value] = narrow(data, inst);
      } else if (i == 0 && inst.op == Op::Store) {
        stores_.push_back(value);
      } else {
        read_ |= data;
      }
    }
  }

  DataSet narrow(DataSet data, const Inst& chain) const {
    Value type = pointee_of(module_, chain.pointer());
    for (const Value index : chain.indices()) {
      const auto member = static_cast<uint32_t>(known_index(module_, index).value_or(0));
      if (module_[type].op == Op::TypeStruct) return data_of(module_, type, member);
      type = member_type(module_, type, member);
    }
    return data;
  }

  const ir::Module& module_;
  IdMap<Value, DataSet> behind_;
  DataSet read_;
  std::vector<Value> stores_;
};

}  // namespace

void remove_unread_built_ins(Boundary& boundary) {
  if (boundary.consumer.kind() == ShaderStage::Fragment ||
      boundary.producer.kind() == ShaderStage::Task ||
      boundary.producer.has_mode(grammar::ExecutionMode::Xfb)) {
    return;
  }
  ir::Module& module = boundary.producer.module();
  const BuiltInUses outputs(boundary.producer, StorageClass::Output);
  const DataSet needed =
      BuiltInUses(boundary.consumer, StorageClass::Input).read() | outputs.read() | Data::Other;
  for (const Value store : outputs.stores()) {
    if (!outputs.behind(module[store].pointer()).has(needed)) module.remove(store);
  }
}

}  // namespace sinter::linker
