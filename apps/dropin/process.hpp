// One module's way through a request, for the program and the library alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dropin/request.hpp"
#include "dropin/steps.hpp"

namespace sinter::dropin {

using Words = std::vector<std::uint32_t>;

/// What differs between the program and the library.
struct Host {
  /// What is wrong with a module, or "". If it `is_raw`, it is HLSL that is still to be legalised.
  /// Empty if there is to be no validation.
  std::function<std::string(const Words& module, bool is_raw)> validate;
  std::function<void(const std::string&)> warn;
  /// Starts each warning that is about the module.
  std::string subject;
  Printers print;
};

/// No words stand for the input itself.
Result<Words> process(std::span<const std::byte> input, const Request& request, const Host& host);

}  // namespace sinter::dropin
