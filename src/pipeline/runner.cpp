#include "pipeline/runner.hpp"

#include <algorithm>
#include <utility>

#include "ir/compact.hpp"
#include "ir/verifier.hpp"
#include "pipeline/editor.hpp"
#include "pipeline/passes.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {

Runner::Runner(ir::Module& ir, const Options& options) : ir_(ir), options_(options) {
  listen_for_rules();
}

bool Runner::operator()(std::string_view name) {
  return (*this)(name, find_pass(name)->run, options_);
}

bool Runner::all(List<std::string_view> names) {
  bool changed = false;
  for (const std::string_view name : names) changed |= (*this)(name);
  return changed;
}

bool Runner::operator()(const CustomPass& pass) {
  return (*this)(pass.name, run_custom_pass, pass, !options_.strip_debug);
}

bool Runner::operator()(CustomPass::Place place) {
  bool changed = false;
  for (const CustomPass& pass : options_.custom_passes) {
    if (pass.place == place) changed |= (*this)(pass);
  }
  return changed;
}

bool Runner::disables_any(List<std::string_view> names) const {
  return std::ranges::find_first_of(options_.disabled_passes, names) !=
         options_.disabled_passes.end();
}

void Runner::compact() {
  constexpr uint32_t kWorthwhile = 32768;
  if (!may_compact || ir_.value_count() < std::max(kWorthwhile, compact_size_ + compact_size_ / 2))
    return;
  ir_ = ir::compact(ir_);
  listen_for_rules();
  compact_size_ = ir_.value_count();
}

// The user is told after the pass, which may leave the caller's thread in a deep module.
void Runner::listen_for_rules() {
  if (options_.after_rule)
    ir_.after_rule = [this](std::string_view name) { fired_.push_back(name); };
}

void Runner::finish(const PassReport& report) {
  for (const std::string_view rule : std::exchange(fired_, {})) options_.after_rule(rule);
  if (options_.verify_each) verify_after("the pass " + std::string(report.name), ir_);
  if (options_.after_pass && watched_ != nullptr) options_.after_pass(report, *watched_);
}

void verify_after(std::string_view step, const ir::Module& module) {
  try {
    ir::verify(module);
  } catch (const Failure& failure) {
    fail(ErrorKind::Internal, "the IR is broken after ", step, ": ", failure.what());
  }
}

}  // namespace sinter::pipeline
