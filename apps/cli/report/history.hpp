// What happened to one module, step by step.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sinter/sinter.hpp"

namespace sinter::cli {

class History {
 public:
  struct Step {
    std::string name;
    /// Absent for what is no pass.
    std::optional<std::chrono::nanoseconds> time;
    /// Of the module, were it written now.
    std::size_t bytes = 0;
    /// The IR after it. Empty if it changed nothing.
    std::string text;
  };

  explicit History(std::string title = {}) : title_(std::move(title)) {}

  void note(const PassReport& pass, const Module& module);
  /// For a step that is no pass. It is left out if it changed nothing.
  void note(std::string name, const Module& module);

  const std::string& title() const { return title_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  void add(Step step, const Module& module);

  std::string title_;
  std::vector<Step> steps_;
  /// The last step that has a text.
  std::size_t latest_ = 0;
};

}  // namespace sinter::cli
