#include "verify/program.hpp"

#include <algorithm>
#include <tuple>

#include "sinter/stage.hpp"

namespace sinter::device {

Result<Binary> load_binary(std::span<const std::byte> spirv) {
  const auto module = Module::read(spirv);
  if (!module) return module.error();
  auto reflection = reflect(*module);
  if (!reflection) return reflection.error();
  Binary binary{std::vector<std::uint32_t>(spirv.size() / 4), *std::move(reflection)};
  const auto bytes = std::as_writable_bytes(std::span(binary.spirv));
  std::ranges::copy(spirv.first(bytes.size()), bytes.begin());
  if (binary.spirv.front() != spv::MagicNumber) {
    for (std::size_t at = 0; at < bytes.size(); at += 4) std::ranges::reverse(bytes.subspan(at, 4));
  }
  return binary;
}

spv::ExecutionModel Stage::model() const {
  return static_cast<spv::ExecutionModel>(entry_->execution_model);
}

std::string_view Stage::kind() const {
  for (const detail::StageNames& known : detail::kStages) {
    if (known.model == entry_->execution_model || known.vendor_model == entry_->execution_model) {
      return known.name;
    }
  }
  return model() == Model::Kernel ? "kernel" : "ray tracing";
}

VkShaderStageFlagBits Stage::flag() const {
  for (const detail::StageNames& known : detail::kStages) {
    if (known.model == entry_->execution_model)
      return static_cast<VkShaderStageFlagBits>(known.flag);
  }
  throw Unsupported("cannot run a " + std::string(kind()) + " stage");
}

Shader Stage::shader() const {
  constexpr spv::Capability kCooperativeMatrix{6022};  // Older SPIRV-Headers lack it.
  return {flag(), binary_->spirv, entry_->name,
          model() == Model::GLCompute && declares(kCooperativeMatrix)};
}

bool Stage::is_mesh_or_task() const {
  return model() == Model::MeshEXT || model() == Model::TaskEXT;
}

const reflection::ExecutionMode* Stage::find_mode(spv::ExecutionMode mode) const {
  const auto found = std::ranges::find(entry_->modes, static_cast<std::uint32_t>(mode),
                                       &reflection::ExecutionMode::execution_mode);
  return found == entry_->modes.end() ? nullptr : &*found;
}

bool Stage::uses(spv::BuiltIn built_in) const {
  const auto matches = [&](const reflection::Variable& variable) {
    return variable.used && is_built_in(variable, built_in);
  };
  return std::ranges::any_of(entry_->inputs, matches) ||
         std::ranges::any_of(entry_->outputs, matches);
}

bool Stage::declares(spv::Capability capability) const {
  return std::ranges::count(module().capabilities, static_cast<std::uint32_t>(capability),
                            &reflection::Capability::capability) != 0;
}

std::vector<Stage> stages_of(std::span<const Binary> binaries) {
  std::vector<Stage> stages;
  for (const Binary& binary : binaries) {
    for (const auto& entry : binary.reflection.entry_points) stages.emplace_back(binary, entry);
  }
  return stages;
}

std::vector<Shader> shaders_of(const Program& program) {
  std::vector<Shader> shaders;
  for (const Stage& stage : program) shaders.push_back(stage.shader());
  return shaders;
}

const Stage* find_stage(const Program& program, spv::ExecutionModel model) {
  const auto found = std::ranges::find(program, model, &Stage::model);
  return found == program.end() ? nullptr : &*found;
}

Result<std::vector<Program>> group_stages(std::span<const Binary> binaries) {
  std::vector<Stage> stages = stages_of(binaries);
  if (stages.empty()) return Error{ErrorKind::Unsupported, "there is no entry point"};
  std::ranges::stable_sort(stages, {}, [](const Stage& stage) {
    return std::tuple(!stage.is_mesh_or_task(), stage.model(),
                      std::string_view(stage.entry().name));
  });
  const auto twice = std::ranges::adjacent_find(stages, {}, &Stage::model);
  const bool apart = twice != stages.end();
  if (apart && binaries.size() > 1) {
    return Error{ErrorKind::InvalidInput, "there are two " + std::string(twice->kind()) +
                                              " stages; give the stages of one pipeline"};
  }
  std::vector<Program> programs;
  for (const Stage& stage : stages) {
    const bool is_alone = stage.model() >= Model::GLCompute && !stage.is_mesh_or_task();
    if (programs.empty() || apart || is_alone) programs.emplace_back();
    programs.back().push_back(stage);
  }
  return programs;
}

bool is_built_in(const reflection::Variable& variable, spv::BuiltIn built_in) {
  return variable.slot.built_in == static_cast<std::uint32_t>(built_in);
}

}  // namespace sinter::device
