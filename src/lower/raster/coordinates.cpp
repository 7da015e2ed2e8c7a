// The last stage moves Position to Vulkan's clip space, and the fragment stage moves what it sees
// of the framebuffer back to the shader's own.

#include "ir/walk.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/values.hpp"
#include "stage/accesses.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;

void move_position(Shader& shader, const state::Rasterization& state) {
  expect_exits(shader, state.flip_y ? "flipY" : "negativeOneToOne");
  if (!find_written(shader, BuiltIn::Position)) return;
  const Value position = loose_output(shader, BuiltIn::Position);
  capture_apart(shader, position);
  edit_output(shader, {position}, [&](const Term& p) {
    const Term w = p[3];
    const Term y = state.flip_y ? -p[1] : p[1];
    const Term z = state.negative_one_to_one ? (p[2] + w) * 0.5 : p[2];
    return join({p[0], y, z, w});
  });
  if (state.negative_one_to_one)
    shader.add_duty({.topic = Topic::SwitchOff, .name = "negativeOneToOne"});
  if (state.flip_y) {
    shader.add_duty({.topic = Topic::FlipFrontFace});
    shader.add_duty({.topic = Topic::MirrorViewports});
  }
}

void edit_input(Shader& shader, BuiltIn which, const std::function<Term(const Term&)>& edit) {
  if (const auto place = shader.find_built_in(grammar::StorageClass::Input, which)) {
    replace_reads(shader, *place,
                  [&](const Access& access) { return edit(access.read(shader, *place)); });
  }
}

void move_frag_coord(Shader& shader, const state::Rasterization& state) {
  edit_input(shader, BuiltIn::FragCoord, [&](Term p) {
    if (state.flip_y) {
      const Term height = load_value(shader, *state.flip_y, "flipY", 0, 1);
      const Term y = height - p[1];
      p = join({p[0], y, p.slice(2, 2)});
    }
    if (!state.pixel_center_integer) return p;
    return p - constant(shader.builder(), kFloat, {0.5, 0.5, 0, 0});
  });
}

/// Negates each step along y. Texturing needs only the lengths of its gradients.
void flip_steps(Shader& shader) {
  ir::Module& module = shader.module();
  Builder& builder = shader.builder();
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::DPdy || inst.op == Op::DPdyFine || inst.op == Op::DPdyCoarse) {
      shader.before(value, [&] {
        const Value step = builder.insert(inst.spec());
        module.define(value, {Op::FNegate, inst.type, {step}, {}, inst.flags});
      });
    } else if (inst.op == Op::GlslInterpolateAtOffset) {
      shader.before(value, [&] {
        const Term offset = Term(builder, inst.operand(1)).to(kFloat);
        module.set_operand(value, 1, (offset * constant(builder, kFloat, {1, -1})).value());
      });
    }
  });
}

}  // namespace

void lower_coordinates(const Pipeline& pipeline, const state::Rasterization& state) {
  if (pipeline.last != nullptr && (state.flip_y || state.negative_one_to_one)) {
    move_position(*pipeline.last, state);
  }
  if (pipeline.fragment == nullptr) return;
  Shader& fragment = *pipeline.fragment;
  if (state.flip_y || state.pixel_center_integer) move_frag_coord(fragment, state);
  if (!state.flip_y) return;
  for (const BuiltIn which : {BuiltIn::PointCoord, BuiltIn::SamplePosition}) {
    edit_input(fragment, which, [](const Term& p) { return join({p[0], 1 - p[1]}); });
  }
  flip_steps(fragment);
}

}  // namespace sinter::lowering
