// The shaders of one pipeline, before and after Sinter. Nothing here calls Vulkan.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "layer/settings.hpp"
#include "layer/vulkan.hpp"
#include "sinter/pipeline.hpp"

namespace sinter::layer {

using Words = std::vector<std::uint32_t>;

/// Binding numbers of one set that are kept free. Those from `binding` on move up by `size`.
struct Gap {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t size = 0;

  std::uint32_t moved(std::uint32_t number) const {
    return number >= binding ? number + size : number;
  }
};

struct Shader {
  VkShaderStageFlagBits stage;
  /// Empty if the program gave no SPIR-V.
  std::span<const std::byte> code;
  const char* entry_point = "main";
  const VkSpecializationInfo* specialization = nullptr;
  /// It declares a second source, which blending does not use and the device must not see.
  bool drops_second_source = false;
  /// For the descriptors that lowering adds. A shader may declare what its layout does not have.
  Gap gap;
};

/// Four bytes of the push constants.
struct BakedWord {
  std::uint32_t offset;
  std::uint32_t value;
  /// Of the uniform that it is part of, for the report.
  std::string name;
};

struct Job {
  /// As the report names it.
  std::string_view kind;
  /// Consecutive stages, which will only be used together.
  std::vector<Shader> shaders;
  PipelineLayout layout;
  /// The state to lower, and what kinds it is of.
  PipelineState state;
  Lowerings lowerings;
  /// Bit i is set if what the fragment shader writes at Location i goes nowhere.
  std::uint32_t idle_outputs = 0;
  /// If not empty, why the shaders must be left alone.
  std::string obstacle;
  /// If not empty, the job is a variant of a pipeline that exists.
  std::vector<BakedWord> baked;
};

struct Outcome {
  /// One for each shader, or none if they are unchanged.
  std::vector<Words> code;
  /// Why they are unchanged, or else why they are not linked.
  std::string reason;
  bool linked = false;
  LoweredState state;
  /// Where it was found, as the report names that. Empty if it was compiled afresh.
  std::string_view cache;
  std::chrono::nanoseconds time{};

  bool is_compiled() const { return !code.empty(); }
};

/// Drivers tolerate stages that do not quite fit together, so those are compiled apart.
Outcome compile(const Job& job, const Settings& settings);

/// The steps that the command line cannot take: choosing the entry point, giving the stage its own
/// constants, vectorising uniforms, dropping a second source, and opening its gap.
Result<Words> prepare(const Shader& shader, const Settings& settings);

/// The job's state and, if its stages are linked, an empty write mask for each idle output.
PipelineState state_to_lower(const Job& job, bool linked);

/// Empty if the entry does not lie within the data.
std::span<const std::byte> bytes_of(const VkSpecializationInfo& info,
                                    const VkSpecializationMapEntry& entry);

/// As glslang names it, such as "vert".
std::string_view short_name(VkShaderStageFlagBits stage);

}  // namespace sinter::layer
