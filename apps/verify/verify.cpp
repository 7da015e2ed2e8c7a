#include "verify/verify.hpp"

#include <optional>

#include "verify/interface.hpp"
#include "verify/state.hpp"
#include "verify/text.hpp"
#include "verify/trial.hpp"

namespace sinter::device {
namespace {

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
    const Case subject(context, before, after, options, state);
    Runner runner(context, subject);
    if (auto change = find_interface_change(before, after, subject.plan)) {
      return {Outcome::Different, std::move(*change)};
    }
    try {
      return hold_trial(runner, subject);
    } catch (const AfterRefused& failure) {
      return {Outcome::Different,
              concat("the driver takes BEFORE but not AFTER: ", failure.what())};
    }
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

Verdict verify_guarded(const Device& device, std::span<const Binary> before,
                       std::span<const Binary> after, VerifyOptions options) {
  options.is_guarded = false;
  Verdict with = verify(device, before, after, options);
  with.message = "with the given values, " + with.message;
  if (with.outcome == Outcome::Different || with.outcome == Outcome::Error) return with;
  options.frozen.misses_uniforms = true;
  Verdict without = verify(device, before, after, options);
  without.message = "with other values, " + without.message;
  if (without.outcome != Outcome::Same) return without;
  if (with.outcome == Outcome::Same) with.message += "; " + without.message;
  return with;
}

}  // namespace

Verdict verdict_of(const Error& error) {
  return {error.kind == ErrorKind::Unsupported ? Outcome::Inconclusive : Outcome::Error,
          error.message};
}

Verdict verify(const Device& device, std::span<const Binary> before, std::span<const Binary> after,
               const VerifyOptions& options) {
  if (options.is_guarded && !options.frozen.uniforms.empty())
    return verify_guarded(device, before, after, options);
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
