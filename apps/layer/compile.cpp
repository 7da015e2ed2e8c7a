#include "layer/compile.hpp"

#include <algorithm>
#include <cstring>

#include "layer/declarations.hpp"

namespace sinter::layer {
namespace {

Result<Module> read_with_gap(std::span<const std::byte> code, const Gap& gap) {
  if (gap.size == 0) return Module::read(code);
  Words words(code.size() / 4);
  std::memcpy(words.data(), code.data(), std::span(words).size_bytes());
  for (const std::size_t at : binding_words(code, gap.set)) words[at] = gap.moved(words[at]);
  return Module::read(std::as_bytes(std::span(words)));
}

Result<Module> read_stage(const Shader& shader) {
  if (shader.code.empty()) return Error{ErrorKind::Unsupported, "it is not given as SPIR-V"};
  Result<Module> module = read_with_gap(shader.code, shader.gap);
  if (!module) return module;
  const Result<void> selected =
      select_entry_point(*module, shader.entry_point, detail::names_of_stage(shader.stage).model);
  if (!selected) return selected.error();
  return module;
}

Options optimizer_for(const Settings& settings) {
  return {.exact = settings.compiler.exact, .disabled_passes = settings.compiler.disabled_passes};
}

Result<StageOptions> options_for(const Shader& shader, const Settings& settings) {
  StageOptions options = {.label = std::string(short_name(shader.stage))};
  if (settings.compiler.vectorize_uniforms) options.passes.emplace_back(kVectorizeUniforms);
  if (shader.drops_second_source) options.passes.emplace_back("drop-second-source");
  // One that is never used may have an index that the layer gives to a colour attachment.
  if (shader.gap.size != 0 && declares_input_attachment(shader.code)) {
    options.passes.emplace_back("dead-code");
  }
  const VkSpecializationInfo* const info = shader.specialization;
  if (info == nullptr) return options;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    Specialization::Bits value = {0};
    // No constant is so large, so the entry is for one that the shader lacks.
    if (entry.size > sizeof value.bits) continue;
    const std::span<const std::byte> bytes = bytes_of(*info, entry);
    if (bytes.size() != entry.size) {
      return Error{ErrorKind::InvalidOption, "specialisation constant " +
                                                 std::to_string(entry.constantID) +
                                                 " has a wrong size or offset"};
    }
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(&value.bits));
    options.specializations.push_back({entry.constantID, value});
  }
  return options;
}

Error in_stage(const Shader& shader, Error error) {
  error.message.insert(0, std::string(short_name(shader.stage)) + ": ");
  return error;
}

Result<Outcome> compile_with(std::span<const Shader> shaders, const Settings& settings,
                             PipelineOptions options) {
  options.optimizer.freeze_specialization = true;
  std::vector<Module> modules;
  for (const Shader& shader : shaders) {
    Result<Module> module = read_stage(shader);
    Result<StageOptions> stage = module ? options_for(shader, settings) : module.error();
    if (!stage) return in_stage(shader, stage.error());
    modules.push_back(*std::move(module));
    options.stages.push_back(*std::move(stage));
  }
  const Result<CompiledPipeline> compiled = sinter::compile(modules, options);
  if (!compiled) return compiled.error();
  Outcome outcome = {.linked = options.link, .state = compiled->lowered};
  for (std::size_t i = 0; i < modules.size(); ++i) {
    Result<Words> words = modules[i].write();
    if (!words) return in_stage(shaders[i], words.error());
    outcome.code.push_back(*std::move(words));
  }
  return outcome;
}

Result<Outcome> try_compile(const Job& job, const Settings& settings, bool linked) {
  PipelineOptions options = {
      .optimizer = optimizer_for(settings), .link = linked, .layout = job.layout};
  options.optimizer.prune_unused = linked;
  for (const BakedWord& word : job.baked) {
    options.optimizer.uniforms.push_back(UniformValue::of_bytes(
        {.push_constants = true, .offset = word.offset}, std::as_bytes(std::span(&word.value, 1))));
  }
  if (job.lowerings.any() || (linked && job.idle_outputs != 0))
    options.state = state_to_lower(job, linked);
  return compile_with(job.shaders, settings, std::move(options));
}

}  // namespace

Outcome compile(const Job& job, const Settings& settings) {
  if (!job.obstacle.empty()) return {.reason = job.obstacle};
  std::string link_failure;
  if (settings.compiler.link && job.shaders.size() > 1) {
    Result<Outcome> linked = try_compile(job, settings, true);
    if (linked) return *std::move(linked);
    link_failure = linked.error().message;
  }
  Result<Outcome> apart = try_compile(job, settings, false);
  if (!apart) return {.reason = apart.error().message};
  apart->reason = link_failure;
  return *std::move(apart);
}

Result<Words> prepare(const Shader& shader, const Settings& settings) {
  PipelineOptions options = {.optimizer = optimizer_for(settings)};
  options.optimizer.level = Level::None;
  Result<Outcome> outcome = compile_with({&shader, 1}, settings, std::move(options));
  if (!outcome) return outcome.error();
  return std::move(outcome->code.front());
}

PipelineState state_to_lower(const Job& job, bool linked) {
  PipelineState state = job.state;
  for (std::uint32_t i = 0; linked && i < state::kMaxAttachments; ++i) {
    if ((job.idle_outputs >> i & 1) == 0) continue;
    // As nothing is written, any format will do.
    state.color_output.attachments[i] = {.format = VK_FORMAT_R8G8B8A8_UNORM, .color_write_mask = 0};
  }
  return state;
}

std::span<const std::byte> bytes_of(const VkSpecializationInfo& info,
                                    const VkSpecializationMapEntry& entry) {
  if (entry.offset > info.dataSize || entry.size > info.dataSize - entry.offset) return {};
  return {static_cast<const std::byte*>(info.pData) + entry.offset, entry.size};
}

std::string_view short_name(VkShaderStageFlagBits stage) {
  return detail::names_of_stage(stage).extension;
}

}  // namespace sinter::layer
