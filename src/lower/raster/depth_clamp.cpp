// Position gets a z of 0, which the near and far planes never cut. The real z and w go to the
// fragment shader as a varying, and their quotient there is the depth that the rasteriser would
// have found, even for a primitive that reaches behind the eye. The shader maps that to the
// viewport's range, adds the bias, and writes it, clamped, as FragDepth.

#include <algorithm>

#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "lower/color/pixel_center.hpp"
#include "lower/raster/carrier.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/values.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::ExecutionMode;
using grammar::StorageClass;
using state::DepthClamp;

constexpr std::string_view kDepthClampKey = "depthClamp";

void remove_modes(Shader& shader, List<ExecutionMode> modes) {
  for (const Value value : declarations_of(shader.module(), Op::ExecutionMode)) {
    if (std::ranges::count(modes, ExecutionMode{shader.module()[value].literal(0)}) != 0) {
      shader.module().remove(value);
    }
  }
}

/// Whether the picture, or any memory, could show that the tests have moved after the shader.
bool needs_early_tests(const Shader& shader, const state::ColorOutput& colors) {
  const auto discards = [](const Inst& inst) {
    return inst.op == Op::Kill || inst.op == Op::TerminateInvocation ||
           inst.op == Op::DemoteToHelperInvocation;
  };
  const auto is_stored = [](const std::optional<state::Attachment>& attachment) {
    return attachment && attachment->destination &&
           attachment->destination->read == state::Destination::Read::StorageImage;
  };
  return any_inst(shader.module(), discards) || analysis::may_write_buffers(shader.module()) ||
         find_written(shader, BuiltIn::SampleMask) ||
         find_written(shader, BuiltIn::FragStencilRefEXT) ||
         shader.has_mode(ExecutionMode::PostDepthCoverage) || colors.alpha_test ||
         colors.alpha_to_coverage_enable || std::ranges::any_of(colors.attachments, is_stored);
}

void send_depth(Shader& shader, Carrier& carrier) {
  expect_exits(shader, kDepthClampKey);
  carrier.add_outputs(shader, "depth");
  if (has_decoration(shader.module(), loose_output(shader, BuiltIn::Position),
                     grammar::Decoration::Invariant)) {
    decorate(shader.module(), carrier.outputs().front().variable, grammar::Decoration::Invariant);
  }
  edit_position(shader, [&](const Term& p) {
    carrier.store(shader, {p[2], p[3]});
    return join({p.slice(0, 2), 0, p[3]});
  });
  for (const char* name : {"depthClampEnable", "depthBiasEnable"}) {
    shader.add_duty({.topic = Topic::SwitchOff, .name = name});
  }
}

class DepthBuilder {
 public:
  DepthBuilder(Shader& shader, const DepthClamp& state) : shader_(shader), state_(state) {}

  /// As FragCoord has it: biased, and not yet clamped.
  Term rasterized(const Term& z_and_w) const {
    const auto [from, to] = range();
    const Term z = z_and_w[0];
    const Term normalized = z / z_and_w[1];
    const Term depth = from + (to - from) * normalized;
    const bool has_bias = state_.depth_bias_constant_factor || state_.depth_bias_slope_factor;
    return has_bias ? depth + bias(depth) : depth;
  }

  Term clamped(const Term& depth) const {
    const auto [from, to] = range();
    const Term low = min(from, to);
    return clamp(depth, low, max(from, to));
  }

 private:
  Term load(const std::optional<state::Value>& value, std::string_view key, double absent) const {
    return value ? load_value(shader_, *value, key, 0, 1)
                 : constant(shader_.builder(), kFloat, {absent});
  }

  std::array<Term, 2> range() const {
    return {load(state_.min_depth, "depthClamp.minDepth", 0),
            load(state_.max_depth, "depthClamp.maxDepth", 1)};
  }

  Term bias(const Term& depth) const {
    Term offset = load(state_.depth_bias_constant_factor, "depthClamp.depthBiasConstantFactor", 0);
    if (state_.depth_bias_slope_factor) {
      const auto steepness = [&](Op step) { return apply(Op::GlslFAbs, {apply(step, {depth})}); };
      const Term slope = max({steepness(Op::DPdx), steepness(Op::DPdy)});
      offset = offset +
               slope * load(state_.depth_bias_slope_factor, "depthClamp.depthBiasSlopeFactor", 0);
    }
    const Term limit = load(state_.depth_bias_clamp, "depthClamp.depthBiasClamp", 0);
    const Term raised = select({limit < 0, max(offset, limit), offset});
    return select({limit > 0, min(offset, limit), raised});
  }

  Shader& shader_;
  const DepthClamp& state_;
};

/// Each sample has a depth of its own, which only an invocation of its own can write.
Qualifiers choose_depth_rate(Shader& shader, const state::ColorOutput& state, bool has_own_depth) {
  if (runs_per_sample(shader)) return Qualifier::Sample;
  if (state.rasterization_samples == 1 || (has_own_depth && !state.sample_shading_enable))
    return {};
  if (!state.sample_shading_enable) take_inputs_at_pixel_center(shader);
  shader.require_feature(grammar::Capability::SampleRateShading, "sampleRateShading");
  return Qualifier::Sample;
}

void receive_depth(Shader& shader, Carrier& carrier, const DepthClamp& state,
                   const state::ColorOutput& colors) {
  const std::optional<Place> own = find_written(shader, BuiltIn::FragDepth);
  carrier.add_inputs(shader, "depth", choose_depth_rate(shader, colors, own.has_value()));
  // These promise something of a depth that the rasteriser no longer has.
  remove_modes(shader, {ExecutionMode::DepthGreater, ExecutionMode::DepthLess,
                        ExecutionMode::DepthUnchanged});
  shader.add_mode(ExecutionMode::DepthReplacing);

  const DepthBuilder depths(shader, state);
  const Place output =
      shader.built_in(StorageClass::Output, BuiltIn::FragDepth, type_of(shader.module(), kFloat));
  if (own) edit_output(shader, output, [&](const Term& depth) { return depths.clamped(depth); });
  const Value position = shader.built_in_variable(StorageClass::Input, BuiltIn::FragCoord);
  const Value copy = position ? add_shadows(shader, {position}).front() : Value();
  shader.at_start([&] {
    const Term depth = depths.rasterized(shader.load(carrier.inputs().front()));
    if (!own) shader.store(output, depths.clamped(depth));
    if (!position) return;
    const Term p = shader.load({position});
    shader.store({copy}, join({p.slice(0, 2), depth, p[3]}));
  });
}

}  // namespace

void delay_tests_for_depth_clamp(const Pipeline& pipeline, const PipelineState& state) {
  if (!state.rasterization.depth_clamp || pipeline.fragment == nullptr) return;
  Shader& shader = *pipeline.fragment;
  if (!shader.has_mode(ExecutionMode::EarlyFragmentTests)) return;
  if (needs_early_tests(shader, state.color_output)) {
    bad_state(kDepthClampKey,
              "the fragment stage has effects or discards that must follow its early tests, which "
              "cannot see a depth that it writes");
  }
  remove_modes(shader, {ExecutionMode::EarlyFragmentTests});
  // What it wrote here had no effect, and must still have none.
  if (const Value ignored = loose_output(shader, BuiltIn::FragDepth)) {
    add_shadows(shader, {ignored});
    shader.module().remove(ignored);
  }
}

void lower_depth_clamp(const Pipeline& pipeline, const PipelineState& state) {
  const std::optional<DepthClamp>& depth = state.rasterization.depth_clamp;
  if (!depth) return;
  constexpr std::string_view kKey = "depthClamp.location";
  check_location(kKey, depth->location);
  Carrier carrier(pipeline, 2, kKey, depth->location);
  if (pipeline.last != nullptr) send_depth(*pipeline.last, carrier);
  if (pipeline.fragment != nullptr) {
    receive_depth(*pipeline.fragment, carrier, *depth, state.color_output);
  } else if (pipeline.last != nullptr) {
    pipeline.last->add_duty({.topic = Topic::LowerFragments, .name = "depthClamp"});
  }
}

}  // namespace sinter::lowering
