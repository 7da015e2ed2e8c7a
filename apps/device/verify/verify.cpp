#include "device/verify/verify.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "device/rig.hpp"
#include "device/verify/data.hpp"
#include "device/verify/interface.hpp"
#include "device/verify/pin.hpp"
#include "device/verify/preamble.hpp"
#include "device/verify/state.hpp"
#include "device/verify/text.hpp"

namespace sinter::device {
namespace {

Precision choose_precision(const Program& program, bool exact) {
  if (exact) return Precision::Exact;
  const bool halves = std::ranges::any_of(program, [](const Stage& stage) {
    return stage.declares(spv::Capability::Float16) ||
           stage.declares(spv::Capability::StorageInputOutput16);
  });
  return halves ? Precision::Half : Precision::Single;
}

/// A rig, and what must run on it before the program.
struct Bench {
  Bench(const Context& context, const Plan& plan, const Layout& layout) : rig(context, layout) {
    for (const Preparation& preparation : plan.preparations) {
      preparations.push_back({rig.compile({&preparation.shader, 1}), preparation.workgroups});
    }
  }

  Rig rig;
  std::vector<Launch> preparations;
};

/// The two sides of one program. They share a rig unless the plan has a layout for each.
class Trial {
 public:
  Trial(const Context& context, const Plan& plan, const Program& before, const Program& after,
        const VerifyOptions& options)
      : before_(before),
        after_(after),
        options_(options),
        precision_(choose_precision(before, options.exact)),
        plan_(plan),
        bench_(context, plan, plan.layout) {
    if (plan.after_layout) after_bench_.emplace(context, plan, *plan.after_layout);
    if (plan_.preamble_block && options.preamble_on_cpu) cpu_preamble_.emplace(*options.preamble);
  }

  Verdict decide() {
    std::map<Finding, std::uint32_t> counts;
    std::string instability;
    RunResult shown;
    for (std::uint32_t run = 0; run < options_.runs; ++run) {
      RunResult result = compare(run, Arithmetic::Plain);
      if (result.finding == Finding::Different && may_pin()) {
        result = compare(run, Arithmetic::Pinned);
      }
      ++counts[result.finding];
      if (result.finding == Finding::Different) {
        show(result);
        return {Outcome::Different, concat("run ", run + 1, ": ", result.detail)};
      }
      if (result.finding == Finding::Unstable && instability.empty()) instability = result.detail;
      if (shown.finding != Finding::Same && !result.after.empty()) shown = std::move(result);
    }
    show(shown);
    // A shader that races can agree with itself by luck, so one such run taints them all.
    if (!instability.empty()) {
      return {Outcome::Inconclusive, "BEFORE disagrees with itself: " + instability};
    }
    if (counts[Finding::Same] != 0) {
      return {Outcome::Same,
              concat(counts[Finding::Same], " of ", options_.runs, " runs were conclusive")};
    }
    if (counts[Finding::IllConditioned] != 0) {
      return {Outcome::Inconclusive,
              "the results differ, but only where rounding, a NaN or an unset value decides them"};
    }
    return {Outcome::Inconclusive, "BEFORE drew or wrote nothing, or nothing finite"};
  }

 private:
  Bench& bench(Side side) { return side == Side::After && after_bench_ ? *after_bench_ : bench_; }

  /// Pins that a side has of its own are part of what is checked, so none are added to them.
  bool may_pin() const {
    const auto is_pinned = [](const Stage& stage) { return has_pins(stage.binary().spirv); };
    return precision_ == Precision::Exact && std::ranges::none_of(before_, is_pinned) &&
           std::ranges::none_of(after_, is_pinned);
  }

  RunResult compare(std::uint32_t run, Arithmetic usual) {
    const Inputs initial = make_inputs(plan_, {options_.seed, run});
    Inputs nudged;
    std::uint32_t last_nudge = 0;
    return compare_run(plan_, initial, precision_, [&](Side side, Variation variation) {
      const std::uint32_t nudge = variation.nudge;
      const Arithmetic arithmetic =
          variation.arithmetic == Arithmetic::Plain ? usual : variation.arithmetic;
      if (nudge != 0 && nudge != last_nudge) {
        nudged = make_inputs(plan_, {options_.seed, run, nudge});
        last_nudge = nudge;
      }
      if (options_.on_step) options_.on_step(side);
      std::vector<Launch> launches = bench(side).preparations;
      const bool has_preamble = side == Side::After && plan_.preamble_block;
      if (has_preamble && !cpu_preamble_) launches.push_back({preamble(), {{1, 1, 1}}});
      Launch& launch = launches.emplace_back(plan_.launch);
      launch.pipeline = pipeline(side, run / kRunsPerRound % kSpecializations, arithmetic);
      launch.instance = run % (std::min(plan_.largest_index, 2U) + 1);
      const Inputs& inputs = nudge == 0 ? initial : nudged;
      if (!has_preamble || !cpu_preamble_) return bench(side).rig.run(inputs, launches);
      return bench(side).rig.run(cpu_preamble_->with_block(plan_, inputs), launches);
    });
  }

  VkPipeline preamble() {
    if (preamble_ != VK_NULL_HANDLE) return preamble_;
    const Shader shader = {VK_SHADER_STAGE_COMPUTE_BIT, options_.preamble->spirv};
    return preamble_ = bench(Side::After).rig.compile({&shader, 1});
  }

  VkPipeline pipeline(Side side, std::uint32_t variant, Arithmetic arithmetic) {
    const SpecializationData specialization =
        make_specialization(before_, options_.frozen, variant);
    VkPipeline& compiled =
        pipelines_[{side, specialization.entries.empty() ? 0 : variant, arithmetic}];
    if (compiled != VK_NULL_HANDLE) return compiled;
    std::vector<Shader> shaders = plan_.partners;
    for (const Stage& stage : side == Side::Before ? before_ : after_) {
      Shader& shader = shaders.emplace_back(stage.shader());
      shader.spirv = with_arithmetic(shader.spirv, arithmetic);
    }
    std::ranges::sort(shaders, {}, &Shader::stage);
    return compiled = bench(side).rig.compile(shaders, specialization);
  }

  void show(const RunResult& result) const {
    if (options_.on_pictures) options_.on_pictures(make_pictures(plan_, result, precision_));
  }

  const Program& before_;
  const Program& after_;
  const VerifyOptions& options_;
  Precision precision_;
  const Plan& plan_;
  Bench bench_;
  std::optional<Bench> after_bench_;
  VkPipeline preamble_{};
  std::optional<CpuPreamble> cpu_preamble_;
  std::map<std::tuple<Side, std::uint32_t, Arithmetic>, VkPipeline> pipelines_;
};

std::string list_stages(const std::vector<Program>& programs) {
  std::string text;
  for (const Program& program : programs) {
    for (const Stage& stage : program) text.append(text.empty() ? "" : ", ").append(stage.kind());
  }
  return text;
}

Verdict verify_program(const Context& context, const Program& before, const Program& after,
                       const VerifyOptions& options, const DividedState* state = nullptr) {
  const auto verdict = catch_unsupported([&]() -> Verdict {
    Plan plan = make_plan(context, before, after, options.preamble);
    if (state != nullptr) plan_state(plan, *state);
    Trial trial(context, plan, before, after, options);
    if (auto change = find_interface_change(before, after, plan)) {
      return {Outcome::Different, std::move(*change)};
    }
    return trial.decide();
  });
  return verdict ? *verdict : verdict_of(verdict.error());
}

Verdict verify_with_state(const Context& context, std::span<const Binary> binaries,
                          const Program& before, const Program& after,
                          const VerifyOptions& options) {
  const Result<DividedState> state = divide_state(context, binaries, before, *options.state);
  if (!state) return verdict_of(state.error());
  // Lowering changes no entry point, so there is still one program.
  const auto lowered = group_stages(state->before);
  if (!lowered) return verdict_of(lowered.error());
  Verdict verdict = verify_program(context, lowered->front(), after, options, &*state);
  std::string& keys = verdict.lowered_on_both_sides;
  for (const std::string& key : state->lowered_keys) keys += keys.empty() ? key : ", " + key;
  return verdict;
}

}  // namespace

Verdict verdict_of(const Error& error) {
  return {error.kind == ErrorKind::Unsupported ? Outcome::Inconclusive : Outcome::Error,
          error.message};
}

Verdict verify(const Device& device, std::span<const Binary> before, std::span<const Binary> after,
               const VerifyOptions& options) {
  const auto sides = prepare_sides(before, after, options.frozen, options.preamble);
  if (!sides) return verdict_of(sides.error());
  before = sides->front();
  after = sides->back();
  const auto firsts = group_stages(before);
  if (!firsts) return verdict_of(firsts.error());
  const auto seconds = group_stages(after);
  if (!seconds) return verdict_of(seconds.error());
  if (list_stages(*firsts) != list_stages(*seconds) || firsts->size() != seconds->size()) {
    return {Outcome::Error, concat("the stages differ: ", list_stages(*firsts), " before; ",
                                   list_stages(*seconds), " after")};
  }
  if (options.state != nullptr) {
    if (firsts->size() != 1) return {Outcome::Error, "pipeline state needs exactly one pipeline"};
    return verify_with_state(device.context(), before, firsts->front(), seconds->front(), options);
  }
  // The verdict on several programs is the worst of theirs.
  std::optional<Verdict> worst;
  for (std::size_t i = 0; i < firsts->size(); ++i) {
    Verdict verdict = verify_program(device.context(), (*firsts)[i], (*seconds)[i], options);
    if (firsts->size() > 1 && verdict.outcome != Outcome::Same) {
      verdict.message =
          concat("entry point ", (*firsts)[i].front().entry().name, ": ", verdict.message);
    }
    if (verdict.outcome == Outcome::Different) return verdict;
    if (!worst || worst->outcome == Outcome::Same) worst = std::move(verdict);
  }
  return *worst;
}

}  // namespace sinter::device
