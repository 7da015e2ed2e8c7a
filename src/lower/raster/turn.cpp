// What the shader reads of the framebuffer is turned back, and the directions that it names are
// turned forward. Texturing and Fwidth treat both axes and both signs alike, so they stay.

#include "lower/raster/turn.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "stage/accesses.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::StorageClass;

/// Along x and along y.
constexpr std::array<std::array<Op, 2>, 3> kStepOps = {
    {{Op::DPdx, Op::DPdy}, {Op::DPdxFine, Op::DPdyFine}, {Op::DPdxCoarse, Op::DPdyCoarse}}};

Term turn_back(const Turn& turn, const Term& point, const std::function<Term(uint32_t)>& extent) {
  std::array<Term, 2> lanes;
  for (uint32_t axis = 0; axis < 2; ++axis) {
    const Term real = point[axis];
    lanes[turn.other(axis)] = turn.negates[axis] ? extent(axis) - real : real;
  }
  return join({lanes[0], lanes[1]});
}

void turn_steps(Shader& shader, const Turn& turn) {
  ir::Module& module = shader.module();
  Builder& builder = shader.builder();
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::GlslInterpolateAtOffset) {
      shader.before(value, [&] {
        const Term offset = Term(builder, inst.operand(1)).to(kFloat);
        module.set_operand(value, 1, turn.apply_to(offset).value());
      });
    }
    if (!inst.has(Trait::Convergent)) return;
    for (const std::array<Op, 2>& ops : kStepOps) {
      if (inst.op != ops[0] && inst.op != ops[1]) continue;
      const uint32_t axis = turn.other(inst.op == ops[0] ? 0 : 1);
      if (!turn.swaps && !turn.negates[axis]) return;
      return shader.before(value, [&] {
        const Term step(builder,
                        builder.insert({ops[axis], inst.type, {inst.operand(0)}, {}, inst.flags}));
        module.replace(value, (turn.negates[axis] ? -step : step).value());
      });
    }
  });
}

void edit_integer_input(Shader& shader, BuiltIn which,
                        const std::function<Term(const Term&)>& edit) {
  const Value input = shader.built_in_variable(StorageClass::Input, which);
  if (!input) return;
  const Value copy = add_shadows(shader, {input}).front();
  shader.at_start([&] { shader.store({copy}, edit(shader.load({input}))); });
}

/// Bits 0 and 1 of a lane's number are its x and y within its quad.
Term swap_in_quad(const Turn& turn, const Term& lane) {
  if (!turn.swaps) return lane;
  const Term differ = ((lane >> 1) ^ lane) & 1;
  return lane ^ (differ * 3);
}

bool is_quad_op(const Inst& inst) {
  return inst.op == Op::GroupNonUniformQuadBroadcast || inst.op == Op::GroupNonUniformQuadSwap;
}

bool is_other_group_op(const Inst& inst) {
  const std::string_view name = grammar::name(inst.op);
  return (name.starts_with("Group") || name.starts_with("Subgroup")) &&
         !name.starts_with("GroupNonUniformQuad");
}

/// Renumbers the lanes of each quad. A shader that knows its own number, and might use that with
/// the whole subgroup, keeps the device's numbers throughout.
void turn_quads(Shader& shader, const Turn& turn) {
  ir::Module& module = shader.module();
  if (!module.may_have_any({Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap}) ||
      !any_inst(module, is_quad_op)) {
    return;
  }
  constexpr BuiltIn kLane = BuiltIn::SubgroupLocalInvocationId;
  if (shader.find_built_in(StorageClass::Input, kLane) && any_inst(module, is_other_group_op))
    return;
  const uint32_t negated = (turn.negates[0] ? 1 : 0) | (turn.negates[1] ? 2 : 0);
  edit_integer_input(shader, kLane,
                     [&](const Term& lane) { return swap_in_quad(turn, lane ^ negated); });
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    if (!is_quad_op(inst)) return;
    const Value given = inst.operand(2);
    if (module.is_global(given) && !known_index(module, given)) {
      unsupported("a quad operation on a specialisation constant: specialise it first");
    }
    shader.before(value, [&] {
      const Term number(shader.builder(), given);
      // A swap's direction is one less than the bits in which the two lanes differ.
      const Term turned = inst.op == Op::GroupNonUniformQuadSwap
                              ? swap_in_quad(turn, number + 1) - 1
                              : swap_in_quad(turn, number) ^ negated;
      module.set_operand(value, 2, turned.value());
    });
  });
}

}  // namespace

Term Turn::apply_to(const Term& vector) const {
  std::array<Term, 2> lanes;
  for (uint32_t axis = 0; axis < 2; ++axis) {
    const Term lane = vector[other(axis)];
    lanes[axis] = negates[axis] ? -lane : lane;
  }
  return join({lanes[0], lanes[1]});
}

void edit_input(Shader& shader, BuiltIn which, const std::function<Term(const Term&)>& edit) {
  if (const auto place = shader.find_built_in(StorageClass::Input, which)) {
    replace_reads(shader, *place,
                  [&](const Access& access) { return edit(access.read(shader, *place)); });
  }
}

void hide_turn(Shader& fragment, const Turn& turn, const std::function<Term(uint32_t)>& extent) {
  edit_input(fragment, BuiltIn::FragCoord, [&](const Term& p) {
    return join({turn_back(turn, p, extent), p.slice(2, 2)});
  });
  for (const BuiltIn which : {BuiltIn::PointCoord, BuiltIn::SamplePosition}) {
    edit_input(fragment, which, [&](const Term& p) {
      return turn_back(turn, p, [](uint32_t /*axis*/) { return Term(1); });
    });
  }
  turn_steps(fragment, turn);
  turn_quads(fragment, turn);
  if (!turn.swaps) return;
  edit_integer_input(fragment, BuiltIn::ShadingRateKHR, swap_shading_rate);
  edit_integer_input(fragment, BuiltIn::FragSizeEXT, [](const Term& size) {
    return size.swizzle({1, 0});
  });
}

Term swap_shading_rate(const Term& rate) {
  const Term horizontal = (rate >> 2) & 3;
  return horizontal | ((rate & 3) << 2);
}

}  // namespace sinter::lowering
