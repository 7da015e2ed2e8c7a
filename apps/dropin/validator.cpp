#include "dropin/validator.hpp"

#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <utility>

#include "dropin/complaint.hpp"

namespace sinter::dropin {
namespace {

using Setter = void (*)(spv_validator_options, bool);

constexpr auto kSetters = std::to_array<std::pair<std::string_view, Setter>>({
    {"--before-hlsl-legalization", spvValidatorOptionsSetBeforeHlslLegalization},
    {"--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout},
    {"--relax-logical-pointer", spvValidatorOptionsSetRelaxLogicalPointer},
    {"--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct},
    {"--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
    {"--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout},
    {"--workgroup-scalar-block-layout", spvValidatorOptionsSetWorkgroupScalarBlockLayout},
});

std::string complain(std::span<const std::uint32_t> module, const std::string& env_name,
                     std::span<const std::string_view> relaxations) noexcept {
  spv_target_env env{};
  // The one name that may be newer than SPIRV-Tools is vulkan1.4.
  if (!spvParseTargetEnv(env_name.c_str(), &env)) env = SPV_ENV_VULKAN_1_3;
  const spvtools::ValidatorOptions options;
  for (const auto& [flag, set] : kSetters) {
    if (std::ranges::count(relaxations, flag) != 0) set(options, true);
  }
  // Naming the ids takes a pass over the module, which only a message needs.
  spvValidatorOptionsSetFriendlyNames(options, false);
  if (complaint_of(module, env, options).empty()) return "";
  spvValidatorOptionsSetFriendlyNames(options, true);
  return complaint_of(module, env, options);
}

}  // namespace

const Validator sinter_validator = {complain};

}  // namespace sinter::dropin
