#include "cli/report/history.hpp"

namespace sinter::cli {
namespace {

/// 0 for a module that cannot be written, which the command then reports.
std::size_t written_bytes(const Module& module) {
  Result<Module> copy = module.copy();
  if (!copy) return 0;
  const auto words = copy->write();
  return words ? words->size() * sizeof(std::uint32_t) : 0;
}

}  // namespace

void History::note(const PassReport& pass, const Module& module) {
  add({.name = std::string(pass.name), .time = pass.time}, module);
}

void History::note(std::string name, const Module& module) {
  add({.name = std::move(name)}, module);
  if (steps_.back().text.empty()) steps_.pop_back();
}

void History::add(Step step, const Module& module) {
  std::string text = module.print();
  // The text leaves out unused types and constants, so the size may change without it.
  step.bytes = written_bytes(module);
  if (steps_.empty() || text != steps_[latest_].text) {
    step.text = std::move(text);
    latest_ = steps_.size();
  }
  steps_.push_back(std::move(step));
}

}  // namespace sinter::cli
