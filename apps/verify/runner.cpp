#include "verify/runner.hpp"

#include <algorithm>
#include <cstring>

#include "verify/pin.hpp"
#include "verify/state.hpp"
#include "verify/uniforms.hpp"

namespace sinter::device {
namespace {

bool can_store(const Context& context, VkShaderStageFlagBits stage) {
  const VkPhysicalDeviceFeatures& features = context.features().core();
  if (stage == VK_SHADER_STAGE_FRAGMENT_BIT) return features.fragmentStoresAndAtomics != VK_FALSE;
  return stage > VK_SHADER_STAGE_FRAGMENT_BIT ||
         features.vertexPipelineStoresAndAtomics != VK_FALSE;
}

bool can_fix_derivatives(const Context& context, const Case& subject) {
  const Features& features = context.features();
  return subject.before.back().model() == Model::Fragment &&
         may_lose_quads(subject.flows.back().code()) &&
         features.allows(word_of(spv::Capability::GroupNonUniformBallot)) &&
         (features.subgroup_stages() & VK_SHADER_STAGE_FRAGMENT_BIT) != 0;
}

/// Which variables of the stage are interpolated between two stages of the program, and are not
/// also captured.
std::optional<spv::StorageClass> interpolated_side(const Program& program,
                                                   VkShaderStageFlagBits stage) {
  if (program.size() < 2 || program.back().model() != Model::Fragment) return std::nullopt;
  const Stage& producer = program[program.size() - 2];
  if (producer.find_mode(spv::ExecutionMode::Xfb) != nullptr) return std::nullopt;
  if (stage == producer.flag()) return spv::StorageClass::Output;
  if (stage == VK_SHADER_STAGE_FRAGMENT_BIT) return spv::StorageClass::Input;
  return std::nullopt;
}

}  // namespace

Case::Case(const Context& context, const Program& first, const Program& second,
           const VerifyOptions& given, const DividedState* state, std::uint32_t doublings)
    : before(first),
      after(second),
      options(given),
      plan(make_plan(context, before, after, options.preamble, doublings)) {
  VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT;  // For a preamble.
  const Frozen frozen = with_located_uniforms(before, options.frozen);
  pin_uniforms(plan, frozen);
  for (const Stage& stage : before) {
    flows.emplace_back(stage, frozen);
    stages |= stage.flag();
  }
  dials = plan.add_buffer({.stride = 16}, false);
  dials_binding = plan.free_binding();
  plan.bind(dials, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, stages);
  for (const Shader& shader : probe.emplace(context, flows, plan, dials_binding).shaders()) {
    if (!can_store(context, shader.stage)) {
      throw Unsupported("cannot record what runs, as the device has no stores in a stage");
    }
  }
  if (state != nullptr) plan_state(plan, *state);
}

std::vector<Launch> compile_preparations(Rig& rig, const Plan& plan) {
  std::vector<Launch> launches;
  launches.reserve(plan.preparations.size());
  for (const Preparation& preparation : plan.preparations) {
    launches.push_back({rig.compile({&preparation.shader, 1}), preparation.workgroups});
  }
  return launches;
}

Runner::Bench::Bench(const Context& context, const Plan& plan, const Layout& layout)
    : rig(context, layout), preparations(compile_preparations(rig, plan)) {}

Runner::Runner(const Context& context, const Case& subject)
    : case_(subject),
      can_clear_shared_(context.features().has("shaderZeroInitializeWorkgroupMemory")),
      can_fix_derivatives_(can_fix_derivatives(context, subject)),
      bench_(context, case_.plan, case_.plan.layout) {
  const Plan& plan = case_.plan;
  if (plan.after_layout) after_bench_.emplace(context, plan, *plan.after_layout);
  if (plan.preamble_block && case_.options.preamble_on_cpu)
    cpu_preamble_.emplace(*case_.options.preamble);
}

void Runner::compile() {
  for (const Side side : {Side::Before, Side::After}) {
    pipeline(side, build(side, Arithmetic::Plain), {});
  }
}

const Inputs& Runner::inputs(const Draw& draw) {
  if (drawn_ != draw) inputs_ = make_inputs(case_.plan, drawn_.emplace(draw));
  return inputs_;
}

Outputs Runner::run(Side side, const Draw& draw, Arithmetic arithmetic, std::uint32_t choice) {
  // The copy would be the same, and cost a compilation.
  if (arithmetic == Arithmetic::FixedDerivatives && !can_fix_derivatives_)
    arithmetic = Arithmetic::Pinned;
  inputs(draw);
  // The tainted copy always drops a NaN, as GPUs do, so that a rewrite may count on that.
  set(Dial::PassesNans, draw.passes_nans && arithmetic != Arithmetic::Tainting);
  set(Dial::Choice, choice);
  return launch(side, pipeline(side, build(side, arithmetic), draw), draw, arithmetic);
}

Reach Runner::probe(const Draw& draw, std::uint32_t trips) {
  const Probe& probe = *case_.probe;
  if (probe.shaders().empty()) return probe.read({});
  if (!probe_) probe_ = make_build(probe.shaders(), Arithmetic::Pinned);
  inputs(draw);
  set(Dial::PassesNans, draw.passes_nans);
  set(Dial::Trips, trips);
  return probe.read(
      launch(Side::Before, pipeline(Side::Before, *probe_, draw), draw, Arithmetic::Pinned));
}

Shader Runner::copy_of(Shader shader, Arithmetic arithmetic) const {
  const std::uint32_t dials = case_.dials_binding;
  Words& spirv = shader.spirv;
  if (arithmetic == Arithmetic::Rounded) spirv = with_rounding(Code(spirv), dials);
  if (arithmetic == Arithmetic::Tainting) {
    spirv = with_taint(Code(spirv));
    if (const auto side = interpolated_side(case_.before, shader.stage)) {
      spirv = with_interpolated_infinities(Code(spirv), *side);
    }
  }
  if (arithmetic == Arithmetic::FixedDerivatives && shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
    spirv = with_fixed_derivatives(Code(spirv), dials);
  }
  if (arithmetic != Arithmetic::Plain) spirv = with_pins(Code(spirv), dials, can_clear_shared_);
  return shader;
}

Runner::Build Runner::make_build(std::vector<Shader> stages, Arithmetic arithmetic) const {
  for (Shader& stage : stages) stage = copy_of(std::move(stage), arithmetic);
  return {case_.plan.complete(std::move(stages))};
}

Runner::Build& Runner::build(Side side, Arithmetic arithmetic) {
  const auto [entry, is_new] = builds_.try_emplace({side, arithmetic});
  if (is_new)
    entry->second =
        make_build(shaders_of(side == Side::Before ? case_.before : case_.after), arithmetic);
  return entry->second;
}

VkPipeline Runner::pipeline(Side side, Build& build, const Draw& draw) {
  const SpecializationData constants =
      make_specialization(case_.before, case_.options.frozen, draw.variant, draw.constants);
  Words ids;
  for (const auto& entry : constants.entries) ids.push_back(entry.constantID);
  VkPipeline& compiled = build.pipelines[{ids, constants.data}];
  if (compiled != VK_NULL_HANDLE) return compiled;
  if (case_.options.on_step) case_.options.on_step(side);
  try {
    return compiled = bench(side).rig.compile(build.shaders, constants);
  } catch (const Unsupported& failure) {
    if (side == Side::After) throw AfterRefused(failure.what());
    throw;
  }
}

VkPipeline Runner::preamble(Arithmetic arithmetic) {
  VkPipeline& compiled = preambles_[arithmetic];
  if (compiled != VK_NULL_HANDLE) return compiled;
  const Shader shader =
      copy_of({VK_SHADER_STAGE_COMPUTE_BIT, case_.options.preamble->spirv}, arithmetic);
  return compiled = bench(Side::After).rig.compile({&shader, 1});
}

void Runner::set(Dial dial, std::uint32_t value) {
  std::memcpy(&inputs_.resources[case_.dials][sizeof value * word_of(dial)], &value, sizeof value);
}

Outputs Runner::launch(Side side, VkPipeline pipeline, const Draw& draw, Arithmetic arithmetic) {
  if (case_.options.on_step) case_.options.on_step(side);
  std::vector<Launch> launches = bench(side).preparations;
  const bool has_preamble = side == Side::After && case_.plan.preamble_block;
  if (has_preamble && !cpu_preamble_) launches.push_back({preamble(arithmetic), {{1, 1, 1}}});
  Launch& last = launches.emplace_back(case_.plan.launch);
  last.pipeline = pipeline;
  last.instance = draw.run % (std::min(case_.plan.largest_index, 2U) + 1);
  if (!has_preamble || !cpu_preamble_) return bench(side).rig.run(inputs_, launches);
  return bench(side).rig.run(cpu_preamble_->with_block(case_.plan, inputs_), launches);
}

}  // namespace sinter::device
