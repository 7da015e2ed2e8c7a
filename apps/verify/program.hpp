// One side of a comparison: shaders as the user gave them, with their reflection.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

#include "device/layout.hpp"
#include "sinter/reflection.hpp"

namespace sinter::device {

using Model = spv::ExecutionModel;

/// A module's words, which go to the driver untouched by Sinter's writer.
struct Binary {
  std::vector<std::uint32_t> spirv;
  Reflection reflection;
  /// For each binding that `separate_bindings` made, the number that the shader gave it.
  std::map<std::uint32_t, std::uint32_t> declared_bindings = {};
};

/// Takes SPIR-V of either byte order.
Result<Binary> load_binary(std::span<const std::byte> spirv);

inline Result<Binary> binary_of(std::span<const std::uint32_t> words) {
  return load_binary(std::as_bytes(words));
}

/// An entry point of a binary, which must outlive it.
class Stage {
 public:
  Stage(const Binary& binary, const reflection::EntryPoint& entry)
      : binary_(&binary), entry_(&entry) {}

  const Binary& binary() const { return *binary_; }
  const Reflection& module() const { return binary_->reflection; }
  const reflection::EntryPoint& entry() const { return *entry_; }
  spv::ExecutionModel model() const;
  std::string_view kind() const;
  bool is_mesh_or_task() const;
  /// Throws `Unsupported` for a stage that cannot be run.
  VkShaderStageFlagBits flag() const;
  Shader shader() const;

  const reflection::ExecutionMode* find_mode(spv::ExecutionMode mode) const;
  bool uses(spv::BuiltIn built_in) const;
  bool declares(spv::Capability capability) const;

 private:
  const Binary* binary_;
  const reflection::EntryPoint* entry_;
};

/// The stages that run together, in pipeline order.
using Program = std::vector<Stage>;

/// Every entry point, in no useful order.
std::vector<Stage> stages_of(std::span<const Binary> binaries);
std::vector<Shader> shaders_of(const Program& program);
const Stage* find_stage(const Program& program, spv::ExecutionModel model);

/// The graphics stages form one program, and each compute shader another. Entry points of a lone
/// module that cannot form one pipeline are each a program of their own.
Result<std::vector<Program>> group_stages(std::span<const Binary> binaries);

bool is_built_in(const reflection::Variable& variable, spv::BuiltIn built_in);

}  // namespace sinter::device
