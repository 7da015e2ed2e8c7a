// spvtools::Optimizer. Registering a pass adds its flag to a request, as sinter-opt does.

#include <algorithm>
#include <optional>
#include <ostream>
#include <span>
#include <spirv-tools/optimizer.hpp>
#include <utility>

#include "dropin/complaint.hpp"
#include "dropin/library/options.hpp"
#include "dropin/library/pass_token.hpp"
#include "dropin/process.hpp"

namespace spvtools {

namespace dropin = sinter::dropin;

struct Optimizer::Impl {
  void report(spv_message_level_t level, const std::string& text) const {
    if (consumer) consumer(level, nullptr, {}, ("Sinter: " + text).c_str());
  }

  bool add_all(const std::vector<std::string>& flags, bool preserve_interface) {
    for (const std::string& flag : flags) {
      const std::size_t count = request.steps.size();
      if (const sinter::Result<void> done = dropin::add_flag(request, flag); !done) {
        report(SPV_MSG_ERROR, done.error().message);
        return false;
      }
      if (request.steps.size() != count)
        request.steps.back().preserve_interface = preserve_interface;
    }
    return true;
  }

  dropin::Host host(spv_const_validator_options rules) const {
    dropin::Host made;
    made.warn = [this](const std::string& text) { report(SPV_MSG_WARNING, text); };
    if (ir != nullptr) made.print.ir = [this](std::string_view text) { *ir << text; };
    if (times != nullptr) made.print.times = [this](std::string_view text) { *times << text; };
    if (rules == nullptr) return made;
    // Here it is the caller who loosens the rules for HLSL.
    made.validate = [this, rules](const dropin::Words& module, bool /*is_raw*/) {
      return dropin::complaint_of(module, env, rules);
    };
    return made;
  }

  sinter::Result<dropin::Words> run(std::span<const uint32_t> input,
                                    const dropin::RunOptions& options) const {
    if (refusal) return *refusal;
    dropin::Request whole = request;
    whole.max_id_bound = std::min<uint64_t>(whole.max_id_bound, options.max_id_bound);
    whole.preserve_bindings |= options.preserve_bindings;
    whole.preserve_spec_constants |= options.preserve_spec_constants;
    return dropin::process(std::as_bytes(input), whole, host(options.validator));
  }

  spv_target_env env;
  MessageConsumer consumer;
  dropin::Request request;
  /// For the first pass that cannot run.
  std::optional<sinter::Error> refusal;
  std::ostream* ir = nullptr;
  std::ostream* times = nullptr;
};

Optimizer::Optimizer(spv_target_env env) : impl_(std::make_unique<Impl>()) { impl_->env = env; }
Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
  impl_->consumer = std::move(consumer);
}
const MessageConsumer& Optimizer::consumer() const { return impl_->consumer; }
void Optimizer::SetTargetEnv(const spv_target_env env) { impl_->env = env; }

Optimizer& Optimizer::SetPrintAll(std::ostream* out) {
  impl_->ir = out;
  return *this;
}

Optimizer& Optimizer::SetTimeReport(std::ostream* out) {
  impl_->times = out;
  return *this;
}

Optimizer& Optimizer::SetValidateAfterAll(bool validate) {
  impl_->request.validate_after_all = validate;
  return *this;
}

Optimizer& Optimizer::RegisterPass(PassToken&& pass) {
  const PassToken token = std::move(pass);
  sinter::Result<dropin::Step>& step = token.impl_->step;
  if (step) {
    impl_->request.steps.push_back(*std::move(step));
  } else if (!impl_->refusal) {
    impl_->refusal = step.error();
  }
  return *this;
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag) {
  return impl_->add_all({flag}, false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags) {
  return impl_->add_all(flags, false);
}

Optimizer& Optimizer::RegisterPerformancePasses() {
  impl_->add_all({"-O"}, false);
  return *this;
}

Optimizer& Optimizer::RegisterSizePasses() {
  impl_->add_all({"-Os"}, false);
  return *this;
}

Optimizer& Optimizer::RegisterLegalizationPasses() {
  impl_->add_all({"--legalize-hlsl"}, false);
  return *this;
}

#if SINTER_HAS_PRESERVING_LEVELS
Optimizer& Optimizer::RegisterPerformancePasses(bool preserve_interface) {
  impl_->add_all({"-O"}, preserve_interface);
  return *this;
}

Optimizer& Optimizer::RegisterSizePasses(bool preserve_interface) {
  impl_->add_all({"-Os"}, preserve_interface);
  return *this;
}

Optimizer& Optimizer::RegisterLegalizationPasses(bool preserve_interface) {
  impl_->add_all({"--legalize-hlsl"}, preserve_interface);
  return *this;
}
#endif

#if SINTER_HAS_PRESERVING_FLAGS
bool Optimizer::RegisterPassFromFlag(const std::string& flag, bool preserve_interface) {
  return impl_->add_all({flag}, preserve_interface);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags,
                                        bool preserve_interface) {
  return impl_->add_all(flags, preserve_interface);
}
#endif

bool Optimizer::FlagHasValidForm(const std::string& flag) const {
  if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.starts_with("--"))) return true;
  impl_->report(SPV_MSG_ERROR, flag + " is not -O, -Os, --PASS or --PASS=VALUE");
  return false;
}

std::vector<const char*> Optimizer::GetPassNames() const {
  std::vector<const char*> names;
  for (const dropin::Step& step : impl_->request.steps) {
    // A flag's name is a whole literal.
    const std::string_view name = step.flag->name;
    names.push_back(name.substr(name.starts_with("--") ? 2 : 0).data());
  }
  return names;
}

bool Optimizer::Run(const uint32_t* original_binary, size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary) const {
  return Run(original_binary, original_binary_size, optimized_binary, OptimizerOptions());
}

bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary, const ValidatorOptions& options,
                    bool skip_validation) const {
  OptimizerOptions all;
  all.set_run_validator(!skip_validation);
  all.set_validator_options(options);
  return Run(original_binary, original_binary_size, optimized_binary, all);
}

// The input may be the output's own words, so the output is assigned last, and only on success.
bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary,
                    const spv_optimizer_options opt_options) const {
  const std::span input(original_binary, original_binary_size);
  sinter::Result<dropin::Words> words = impl_->run(input, dropin::read_options(opt_options));
  if (!words) {
    impl_->report(SPV_MSG_ERROR, words.error().message);
    return false;
  }
  *optimized_binary =
      words->empty() ? dropin::Words(input.begin(), input.end()) : *std::move(words);
  return true;
}

}  // namespace spvtools
