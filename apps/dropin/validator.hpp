// SPIRV-Tools' validator, as sinter-opt uses it. Loading it takes longer than optimising a small
// shader, so it is a shared object that --skip-validation leaves closed. A build may lack it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sinter::dropin {

/// The two sides may each have their own C++ runtime, so no exception crosses.
struct Validator {
  /// What is wrong with `module`, or "". `env` and `relaxations` are as spirv-opt spells them.
  std::string (*complain)(std::span<const std::uint32_t> module, const std::string& env,
                          std::span<const std::string_view> relaxations) noexcept;
};

extern "C" const Validator sinter_validator;

}  // namespace sinter::dropin
