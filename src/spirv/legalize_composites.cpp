// Most OpenCL drivers read SPIR-V with llvm-spirv, whose older versions take only the moves that
// LLVM has. So a kernel gets no construct, no shuffle of two types, and no path that goes through
// an aggregate into a vector:
//
//     construct a, 1, b      =>   insert b, (insert a, (undef, 1, undef), 0), 2
//     extract s, 1 2         =>   extract (extract s, 1), 2

#include "spirv/legalize_composites.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/kernels.hpp"
#include "ir/walk.hpp"

namespace sinter::spirv {
namespace {

using namespace ir;

class MoveSpeller {
 public:
  explicit MoveSpeller(Module& module) : module_(module) {}

  void visit(Value value, const Inst& inst) {
    builder_.move_before(value);
    if (inst.op == Op::CompositeConstruct && member_count(module_, inst.type)) {
      module_.replace(value, spell_construct(inst));
    } else if (inst.op == Op::VectorShuffle) {
      match_operands(value, inst);
    } else if (inst.op == Op::CompositeExtract || inst.op == Op::CompositeInsert) {
      stop_at_vector(value, inst);
    }
  }

 private:
  static constexpr uint32_t kNoLane = UINT32_MAX;

  Value type_of(Value value) const { return module_[value].type; }
  bool is_vector(Value type) const { return module_[type].op == Op::TypeVector; }
  uint32_t lanes_of(Value type) const { return is_vector(type) ? module_[type].literal(0) : 1; }

  /// The first `count` lanes of two vectors, and then undefined ones.
  Value concatenate(Value type, Value first, Value second, uint32_t count) {
    std::vector<uint32_t> lanes(lanes_of(type), kNoLane);
    std::iota(lanes.begin(), lanes.begin() + count, 0U);
    return builder_.build(Op::VectorShuffle, type, {first, second}, lanes);
  }

  Value widen(Value vector, Value type) {
    return concatenate(type, vector, vector, lanes_of(type_of(vector)));
  }

  Value spell_construct(const Inst& inst) {
    const Value type = inst.type;
    const Values parts = inst.operands();
    const uint32_t count = member_count(module_, type).value_or(0);
    if (parts.size() == 2 && count > 2 && is_vector(type) && type_of(parts[0]) == type_of(parts[1]))
      return concatenate(type, parts[0], parts[1], count);
    if (is_vector(type) && parts.size() == count && count > 2 &&
        std::equal(parts.begin() + 1, parts.end(), parts.begin())) {
      const Value undefined = make_undef(module_, type);
      const Value one = builder_.build(Op::CompositeInsert, type, {parts[0], undefined}, {0});
      return builder_.build(Op::VectorShuffle, type, {one, one}, std::vector<uint32_t>(count));
    }

    Value whole = constant_parts(inst);
    uint32_t at = 0;
    for (const Value part : parts) {
      const uint32_t members = members_in(part, type);
      if (members > 1) {
        std::vector<uint32_t> lanes(count);
        std::iota(lanes.begin(), lanes.end(), 0U);
        std::iota(lanes.begin() + at, lanes.begin() + at + members, count);
        const Value wide = widen(part, type);
        whole = builder_.build(Op::VectorShuffle, type, {whole, wide}, lanes);
      } else if (!is_constant(module_[part]) && module_[part].op != Op::Undef) {
        whole = builder_.build(Op::CompositeInsert, type, {part, whole}, {at});
      }
      at += members;
    }
    return whole;
  }

  /// How many members of a `type` one operand of its construct fills.
  uint32_t members_in(Value part, Value type) const {
    return is_vector(type) ? lanes_of(type_of(part)) : 1;
  }

  /// A constant with each member of the construct that is one, and the others undefined.
  Value constant_parts(const Inst& inst) {
    const auto is_known = [&](Value part) {
      return is_constant(module_[part]) && members_in(part, inst.type) == 1;
    };
    if (std::ranges::none_of(inst.operands(), is_known)) return make_undef(module_, inst.type);
    std::vector<Value> members;
    for (const Value part : inst.operands()) {
      const Value type = member_type(module_, inst.type, members.size());
      members.insert(members.end(), members_in(part, inst.type),
                     is_known(part) ? part : make_undef(module_, type));
    }
    return module_.intern({Op::ConstantComposite, inst.type, members});
  }

  void match_operands(Value value, const Inst& inst) {
    Value first = inst.operand(0);
    Value second = inst.operand(1);
    const uint32_t first_lanes = lanes_of(type_of(first));
    const uint32_t second_lanes = lanes_of(type_of(second));
    if (first_lanes == second_lanes) return;
    std::vector<uint32_t> lanes(inst.literals().begin(), inst.literals().end());
    if (first_lanes > second_lanes) {
      second = widen(second, type_of(first));
    } else {
      first = widen(first, type_of(second));
      for (uint32_t& lane : lanes) {
        if (lane >= first_lanes && lane != kNoLane) lane += second_lanes - first_lanes;
      }
    }
    module_.define(value, {inst.op, inst.type, {first, second}, lanes});
  }

  void stop_at_vector(Value value, const Inst& inst) {
    if (inst.literal_count == 1) return;
    const Value whole = inst.operands().back();
    const Words path = inst.literals().first(inst.literal_count - 1);
    const uint32_t lane = inst.literals().back();
    const Value type = type_at(module_, type_of(whole), path);
    if (!is_vector(type)) return;
    const Value vector = builder_.build(Op::CompositeExtract, type, {whole}, path);
    if (inst.op == Op::CompositeExtract)
      return module_.define(value, {inst.op, inst.type, {vector}, {lane}});
    const Value changed = builder_.build(inst.op, type, {inst.inserted_part(), vector}, {lane});
    module_.define(value, {inst.op, inst.type, {changed, whole}, path});
  }

  Module& module_;
  Builder builder_{module_};
};

}  // namespace

void legalize_composites(Module& module) {
  if (!is_kernel(module)) return;
  MoveSpeller speller(module);
  rewrite(module, [&](Value value, const Inst& inst) {
    if (inst.has(Trait::Pure)) speller.visit(value, inst);
  });
}

}  // namespace sinter::spirv
