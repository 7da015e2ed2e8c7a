#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "common/split.hpp"

namespace sinter::dropin {

/// What SPIRV-Tools' validator objects to, on one line, or "".
inline std::string complaint_of(std::span<const std::uint32_t> module, spv_target_env env,
                                spv_const_validator_options options) {
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(spvContextCreate(env),
                                                                      spvContextDestroy);
  if (!context) return "the validator does not know the target environment";
  spv_const_binary_t binary = {module.data(), module.size()};
  spv_diagnostic made = nullptr;
  const spv_result_t result = spvValidateWithOptions(context.get(), options, &binary, &made);
  const std::unique_ptr<spv_diagnostic_t, void (*)(spv_diagnostic)> diagnostic(
      made, spvDiagnosticDestroy);
  if (result == SPV_SUCCESS) return "";
  std::string line;
  for (const std::string& word : split_words(diagnostic ? diagnostic->error : "")) {
    line.append(line.empty() ? "" : " ").append(word);
  }
  return line.empty() ? "the validator gives no reason" : line;
}

}  // namespace sinter::dropin
