// Invalid input is an error, as in spirv-opt, unless legalising makes it valid. So the verdict on
// the input may have to wait for the output.

#include "dropin/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "cli/words.hpp"
#include "dropin/mistake.hpp"

namespace sinter::dropin {
namespace {

constexpr std::size_t kBoundWord = 3;

/// The forms of control flow that decide whether a switch with only a default may be written.
struct Shapes {
  /// `module` has been read, so its instructions are whole.
  explicit Shapes(const Words& module) {
    constexpr std::uint32_t kBareSwitch = 3 << 16 | 251;
    constexpr std::uint32_t kReturn = 1 << 16 | 253;
    constexpr std::uint32_t kReturnValue = 2 << 16 | 254;
    constexpr std::uint32_t kFunctionEnd = 1 << 16 | 56;
    bool has_returned = false;
    for (std::size_t at = 5; at < module.size(); at += module[at] >> 16) {
      has_default_switch = has_default_switch || module[at] == kBareSwitch;
      returns_early = returns_early || (has_returned && module[at] != kFunctionEnd);
      has_returned = module[at] == kReturn || module[at] == kReturnValue;
    }
  }

  bool has_default_switch = false;
  bool returns_early = false;
};

class Processor {
 public:
  Processor(std::span<const std::byte> input, const Request& request, const Host& host)
      : input_(input), request_(request), host_(host) {}

  Result<Words> run(Result<Module> module) {
    if (!module && module.error().kind != ErrorKind::Unsupported) return module.error();
    const bool is_raw = has_step({"--legalize-hlsl"});
    const std::string fault = host_.validate ? host_.validate(cli::to_words(input_), is_raw) : "";
    const Error invalid = {ErrorKind::InvalidInput, "it is not valid: " + fault};

    Result<Words> output = transform(module);
    const bool is_beyond_sinter = !output && output.error().kind == ErrorKind::Unsupported;
    if (!fault.empty() && (is_beyond_sinter || (output && !has_legalized_))) return invalid;
    if (is_beyond_sinter && only_improves()) {
      host_.warn(host_.subject + output.error().message + "; copied unchanged");
      output = Words();
    }
    if (!output) return output;

    if (host_.validate && (is_raw || !fault.empty())) {
      const std::string left = host_.validate(*output, false);
      if (!left.empty() && !is_raw) return invalid;
      if (!left.empty()) return Error{invalid.kind, "legalising leaves it invalid: " + left};
      if (!is_raw)
        host_.warn(host_.subject + "legalising has mended it, but it was not valid: " + fault);
    }
    const std::uint32_t bound = output->empty()
                                    ? cli::to_words(input_.first(4 * (kBoundWord + 1))).back()
                                    : (*output)[kBoundWord];
    if (bound <= request_.max_id_bound) return output;
    return mistake("the output needs an id bound of {}, past --max-id-bound={}", bound,
                   request_.max_id_bound);
  }

 private:
  bool has_step(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(request_.steps, [&](const Step& step) {
      return std::ranges::count(names, step.flag->name) != 0;
    });
  }

  std::size_t count_steps(Action action) const {
    return std::ranges::count(request_.steps, action,
                              [](const Step& step) { return step.flag->action; });
  }

  bool only_improves() const { return count_steps(Action::Transform) == 0 && request_.avoid == 0; }

  Result<Words> transform(Result<Module>& module) {
    for (const Step& step : request_.steps) {
      if (step.flag->action != Action::Skip) continue;
      host_.warn(fmt::format("Sinter has no pass like {}, so it is skipped", step.flag->name));
    }
    if (only_improves() && count_steps(Action::Improve) == 0) return Words();
    if (!module) return module.error();
    const Result<bool> has_legalized = run_steps(*module, request_, host_.print);
    if (!has_legalized) return has_legalized.error();
    has_legalized_ = *has_legalized;
    Result<Words> words = write(*module, request_.avoid);
    if (!words || !Shapes(*words).has_default_switch || may_have_default_switch()) return words;
    return write(*module, kAvoidDefaultSwitch);
  }

  static Result<Words> write(Module& module, std::uint64_t avoid) {
    const Result<void> done = run_passes(module, {}, {.avoid = avoid});
    return done ? module.write() : done.error();
  }

  /// Engines leave out the flags with which spirv-opt merges returns, to keep such switches from
  /// drivers that fail on them.
  bool may_have_default_switch() const {
    const Shapes input(cli::to_words(input_));
    return input.has_default_switch ||
           (input.returns_early && has_step({"-O", "-Os", "--legalize-hlsl", "--merge-return"}));
  }

  std::span<const std::byte> input_;
  const Request& request_;
  const Host& host_;
  bool has_legalized_ = false;
};

}  // namespace

Result<Words> process(std::span<const std::byte> input, const Request& request, const Host& host) {
  Result<Module> module = Module::read(input);
  if (module || !request.structurize) return Processor(input, request, host).run(std::move(module));
  // The validator would refuse the input, so its structured form stands for it.
  const Result<Words> structured = optimize(input, {.level = Level::None, .structurize = true});
  if (!structured) return structured.error();
  const Result<Words> output = Processor(std::as_bytes(std::span(*structured)), request, host)
                                   .run(Module::read(input, {.structurize = true}));
  return output && output->empty() ? structured : output;
}

}  // namespace sinter::dropin
