#pragma once

#include <functional>
#include <string_view>

#include "dropin/request.hpp"
#include "sinter/sinter.hpp"

namespace sinter::dropin {

/// Where reports go. Either may be empty.
struct Printers {
  std::function<void(std::string_view)> ir;
  std::function<void(std::string_view)> times;
};

/// Runs the passes of each step in turn, and returns whether they legalised anything. An error
/// names the flag.
Result<bool> run_steps(Module& module, const Request& request, const Printers& print);

}  // namespace sinter::dropin
