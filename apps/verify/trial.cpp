// Ordinary data comes first, then data that is steered to the code which that missed. The draws
// that reached new code are then varied, with other integers and with special floats.
#include "verify/trial.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "verify/pin.hpp"
#include "verify/steering.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

constexpr std::uint32_t kLeastPercent = 75;
constexpr std::uint32_t kGuessesPerRun = 8;
constexpr std::uint32_t kSpecialsPerRun = 3;
/// A guess may make this many, or four times as many as ordinary data did.
constexpr std::uint32_t kLoopTripsOfAGuess = 1 << 11;
/// A phase ends early once its invocations have made this many trips for each run that was asked
/// for. Unlike a limit on time, that gives the same verdict on any machine.
constexpr std::uint64_t kLoopTripsPerRun = 1 << 16;

Precision choose_precision(const Program& program, bool exact) {
  if (exact) return Precision::Exact;
  const bool halves = std::ranges::any_of(program, [](const Stage& stage) {
    return stage.declares(spv::Capability::Float16) ||
           stage.declares(spv::Capability::StorageInputOutput16);
  });
  return halves ? Precision::Half : Precision::Single;
}

/// The float constants that are divided by.
std::vector<double> find_divisors(const std::deque<Flow>& flows) {
  std::set<double> divisors;
  for (const Flow& flow : flows) {
    for (const Instruction& instruction : flow.code().body()) {
      if (instruction.op != spv::Op::OpFDiv && instruction.op != spv::Op::OpFMod) continue;
      const auto divisor = flow.code().number(instruction.operands[1]);
      if (divisor && std::isnormal(*divisor)) divisors.insert(*divisor);
    }
  }
  return {divisors.begin(), divisors.end()};
}

class Trial {
 public:
  Trial(Runner& runner, const Case& subject)
      : runner_(runner),
        plan_(subject.plan),
        options_(subject.options),
        precision_(choose_precision(subject.before, options_.exact)),
        divisors_(find_divisors(subject.flows)),
        coverage_(subject.flows),
        steering_(plan_, coverage_, free_constants(subject.before, options_.frozen),
                  options_.seed) {
    for (const Program* side : {&subject.before, &subject.after}) {
      for (const Stage& stage : *side) {
        const Code code(stage.binary().spirv);
        keeps_own_pins_ |= options_.exact && has_pins(code);
        // The CPU cannot be made to pass a NaN on.
        may_pass_nans_ |= !options_.exact && !options_.preamble_on_cpu && has_extremes(code);
      }
    }
  }

  Verdict decide() {
    runner_.compile();
    try_ordinary_data();
    steer();
    if (counts_[Finding::Same] != 0) {
      vary_integers();
      // The float contract does not bind the fixed function that state stands in for.
      if (options_.state == nullptr) vary_floats();
    }
    if (options_.on_pictures) options_.on_pictures(make_pictures(plan_, shown_, precision_));
    return conclude();
  }

 private:
  /// Calls `step` with up to `count` numbers, for as long as it returns true.
  template <class Step>
  void phase(std::uint64_t count, const Step& step) {
    trips_ = 0;
    for (std::uint32_t i = 0; i < count && shown_.finding != Finding::Different; ++i) {
      if (i >= kRunsPerRound && trips_ > kLoopTripsPerRun * options_.runs) return;
      if (!step(i)) return;
    }
  }

  void try_ordinary_data() {
    std::uint32_t most_trips = 0;
    phase(options_.runs, [&](std::uint32_t run) {
      const Draw draw{
          .seed = options_.seed, .run = run, .variant = run / kRunsPerRound % kSpecializations};
      const Reach reach = probe(draw);
      if (reach.is_safe()) most_trips = std::max(most_trips, reach.most_trips);
      judge(draw, reach);
      steering_.learn(draw, reach);
      return true;
    });
    trip_limit_ = std::clamp(4 * most_trips, kLoopTripsOfAGuess, kMostLoopTrips);
  }

  void steer() {
    std::uint32_t failures = 0;
    phase(std::uint64_t{kGuessesPerRun} * options_.runs, [&](std::uint32_t /*guess*/) {
      const std::optional<Draw> draw = steering_.propose();
      if (!draw) return false;
      const Reach reach = probe(*draw);
      if (reach.is_safe() && coverage_.lacks(reach.blocks) && !judge(*draw, reach)) ++failures;
      steering_.learn(*draw, reach);
      return failures < 4 * options_.runs;
    });
  }

  /// One of the draws that reached new code, on other ordinary data.
  Draw variation(std::uint32_t number, Flavour flavour, std::uint32_t round) const {
    Draw draw = finds_.empty() ? Draw{.seed = options_.seed} : finds_[number % finds_.size()];
    // It may have got there by the kind of its parameters, so every other round keeps that.
    draw.run = round * kRunsPerRound + (round % 2 == 0 ? draw.run : round / 2) % kRunsPerRound;
    if (flavour != Flavour::Ordinary) draw.flavour = flavour;
    return draw;
  }

  void vary_integers() {
    const bool was_steered =
        std::ranges::any_of(finds_, [](const Draw& draw) { return !draw.edits.empty(); });
    if (!was_steered && !has_integers(plan_)) return;
    phase(options_.runs / kRunsPerRound * kRunsPerRound, [&](std::uint32_t i) {
      constexpr std::uint32_t kKinds = kIntegerFlavours + 1;
      const Draw draw = variation(i + i / kKinds, static_cast<Flavour>(i % kKinds), 8 + i / kKinds);
      judge(draw, probe(draw));
      return true;
    });
  }

  void vary_floats() {
    // Each specialisation would cost two more compilations, so the one with most finds is used.
    const auto alike = [&](const Draw& model) {
      return [&](const Draw& draw) {
        return draw.variant == model.variant && draw.constants == model.constants;
      };
    };
    if (!finds_.empty()) {
      const Draw model = std::ranges::max(
          finds_, {}, [&](const Draw& draw) { return std::ranges::count_if(finds_, alike(draw)); });
      std::erase_if(finds_, std::not_fn(alike(model)));
    }
    phase(std::uint64_t{kSpecialsPerRun} * (options_.runs / kFloatFlavours * kFloatFlavours),
          [&](std::uint32_t i) {
            const std::uint32_t round = i / kFloatFlavours;
            const auto flavour = static_cast<Flavour>(word_of(Flavour::Nans) + i % kFloatFlavours);
            // The CPU has a `sin` and a `dot` of its own, and Vulkan binds those only for modest
            // numbers.
            const bool is_modest = flavour == Flavour::Zeros || flavour == Flavour::Ends ||
                                   flavour == Flavour::Tiny || flavour == Flavour::Multiples;
            if (!is_modest && options_.preamble_on_cpu) return true;
            Draw draw = variation(i + round, flavour, round);
            if (!divisors_.empty() && round % 3 != 0)
              draw.divisor = divisors_[round % divisors_.size()];
            judge(draw, probe(draw));
            draw.passes_nans =
                may_pass_nans_ && (flavour <= Flavour::Zeros || flavour == Flavour::Mixture);
            if (draw.passes_nans && shown_.finding != Finding::Different) judge(draw, probe(draw));
            return true;
          });
  }

  Reach probe(const Draw& draw) {
    Reach reach = runner_.probe(draw, trip_limit_);
    // The probe is far quicker than the two sides.
    trips_ += reach.trips / 4;
    strayed_ += reach.has(Fault::Strays) ? 1 : 0;
    spun_ += reach.has(Fault::Spins) ? 1 : 0;
    return reach;
  }

  /// Compares the sides if that is safe, and returns whether the run was conclusive.
  bool judge(const Draw& draw, const Reach& reach) {
    if (!reach.is_safe()) return false;
    trips_ += reach.trips;
    RunResult result = compare(draw);
    if (result.disagrees() && !reach.is_defined()) result.finding = Finding::IllConditioned;
    const Finding finding = result.finding;
    ++counts_[finding];
    ++runs_;
    if (finding == Finding::Different) {
      const std::string_view flavour = describe(draw.flavour);
      result.detail = concat("run ", runs_, draw.edits.empty() ? "" : ", steered",
                             flavour.empty() ? "" : ", ", flavour, ": ", result.detail);
    }
    if (finding == Finding::Unstable && instability_.empty()) instability_ = result.detail;
    if (finding == Finding::Same && coverage_.lacks(reach.blocks)) {
      coverage_.add(reach.blocks);
      if (draw.flavour < Flavour::Nans) finds_.push_back(draw);
    }
    if (finding == Finding::Different ||
        (shown_.finding != Finding::Same && !result.after.empty())) {
      shown_ = std::move(result);
    }
    return finding == Finding::Same;
  }

  /// The shaders as they were given come first. What differs there may be the driver's doing, so it
  /// must show again with pins. The driver would hide a fault with special floats, so those always
  /// have pins. Under `exact`, pins that a side has of its own are part of what is checked.
  RunResult compare(Draw draw) {
    if (draw.flavour < Flavour::Nans) {
      RunResult plain =
          compare(draw, Arithmetic::Plain, keeps_own_pins_ ? Depth::Full : Depth::Quick);
      if (!plain.disagrees() || keeps_own_pins_) return plain;
    }
    RunResult pinned = compare(draw, Arithmetic::Pinned, Depth::Full);
    if (pinned.finding == Finding::Different || draw.flavour >= Flavour::Nans || !may_pass_nans_) {
      return pinned;
    }
    draw.passes_nans = true;
    RunResult passing = compare(draw, Arithmetic::Pinned, Depth::Full);
    return passing.finding == Finding::Different ? passing : pinned;
  }

  RunResult compare(const Draw& draw, Arithmetic usual, Depth depth) {
    const Inputs initial = runner_.inputs(draw);
    const auto execute = [&](Side side, Variation variation) {
      Draw nudged = draw;
      nudged.nudge = variation.nudge;
      return runner_.run(side, nudged,
                         variation.arithmetic == Arithmetic::Plain ? usual : variation.arithmetic,
                         variation.choice);
    };
    return compare_run(plan_, initial, precision_, execute, depth);
  }

  Verdict conclude() {
    if (shown_.finding == Finding::Different) return {Outcome::Different, shown_.detail};
    // A shader that races can agree with itself by luck, so one such run taints them all.
    if (!instability_.empty()) {
      return {Outcome::Inconclusive, "BEFORE disagrees with itself: " + instability_};
    }
    if (counts_[Finding::Same] == 0) return {Outcome::Inconclusive, explain_no_evidence()};
    const std::string summary =
        concat(counts_[Finding::Same], " of ", runs_, " runs were conclusive and covered ",
               coverage_.percent(), "% of the code");
    if (coverage_.percent() >= kLeastPercent) return {Outcome::Same, summary};
    return {Outcome::Inconclusive,
            concat("much of BEFORE was not compared: ", summary, "; the largest part left is ",
                   coverage_.describe_largest_gap())};
  }

  std::string explain_no_evidence() {
    if (counts_[Finding::IllConditioned] != 0) {
      return "the results differ, but only where rounding or an undefined or unset value decides";
    }
    if (strayed_ + spun_ <= runs_) return "BEFORE drew or wrote nothing, or nothing finite";
    return spun_ > strayed_ ? "BEFORE loops for too long on the data"
                            : "BEFORE indexes past the end of an array on the data";
  }

  Runner& runner_;
  const Plan& plan_;
  const VerifyOptions& options_;
  Precision precision_;
  bool keeps_own_pins_ = false;
  bool may_pass_nans_ = false;
  std::vector<double> divisors_;
  Coverage coverage_;
  Steering steering_;
  /// The conclusive draws that reached new code.
  std::vector<Draw> finds_;
  std::uint32_t trip_limit_ = kMostLoopTrips;
  /// In this phase.
  std::uint64_t trips_ = 0;

  /// Of the draws that were compared.
  std::uint32_t runs_ = 0;
  std::map<Finding, std::uint32_t> counts_;
  /// Of those that were not safe to.
  std::uint32_t strayed_ = 0;
  std::uint32_t spun_ = 0;
  std::string instability_;
  /// The run that differed, or else the first that passed, or else the last.
  RunResult shown_;
};

}  // namespace

Verdict hold_trial(Runner& runner, const Case& subject) { return Trial(runner, subject).decide(); }

}  // namespace sinter::device
