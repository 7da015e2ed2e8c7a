#include "layer/dump.hpp"

#include <unistd.h>

#include <atomic>
#include <fstream>
#include <nlohmann/json.hpp>

namespace sinter::layer {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// As `sinter link --layout` reads it.
Json describe(const PipelineLayout& layout) {
  Json json = {{"pushConstantRanges", Json::array()}};
  for (const auto& [stages, offset, size] : layout.push_constant_ranges) {
    json["pushConstantRanges"].push_back(
        {{"stageFlags", stages}, {"offset", offset}, {"size", size}});
  }
  return json;
}

Json describe(const state::Attachment& attachment) {
  if (!attachment.destination) {
    return {{"format", attachment.format}, {"colorWriteMask", attachment.color_write_mask}};
  }
  const state::Destination& destination = *attachment.destination;
  return {{"format", attachment.format},
          {"blendEnable", attachment.blend_enable},
          {"srcColorBlendFactor", attachment.src_color_blend_factor},
          {"dstColorBlendFactor", attachment.dst_color_blend_factor},
          {"colorBlendOp", attachment.color_blend_op},
          {"srcAlphaBlendFactor", attachment.src_alpha_blend_factor},
          {"dstAlphaBlendFactor", attachment.dst_alpha_blend_factor},
          {"alphaBlendOp", attachment.alpha_blend_op},
          {"colorWriteMask", attachment.color_write_mask},
          {"destination",
           {{"read", "inputAttachment"},
            {"set", destination.set},
            {"binding", destination.binding},
            {"inputAttachmentIndex", destination.input_attachment_index.value_or(0)}}}};
}

/// As `--state` reads it. This covers only what the layer itself sets.
Json describe(const PipelineState& state, const Lowerings& lowerings) {
  Json json = Json::object();
  if (lowerings.clip) json["clipping"] = {{"asVaryings", true}};
  const state::ColorOutput& output = state.color_output;
  for (std::size_t i = 0; i < output.attachments.size(); ++i) {
    if (output.attachments[i]) json["attachments"][i] = describe(*output.attachments[i]);
  }
  if (!lowerings.reads_destination()) return json;

  json.update({{"rasterizationSamples", output.rasterization_samples},
               {"sampleShadingEnable", output.sample_shading_enable},
               {"alphaToCoverageEnable", output.alpha_to_coverage_enable},
               {"alphaToOneEnable", output.alpha_to_one_enable},
               {"logicOpEnable", output.logic_op_enable},
               {"logicOp", output.logic_op},
               {"srcPremultiplied", output.src_premultiplied},
               {"dstPremultiplied", output.dst_premultiplied},
               {"blendOverlap", output.blend_overlap}});
  const state::Value& constants = output.blend_constants;
  if (constants.from == state::Value::From::UniformBuffer) {
    json["blendConstants"] = {
        {"from", "uniformBuffer"}, {"set", constants.set}, {"binding", constants.binding}};
  } else if (!constants.values.empty()) {
    json["blendConstants"] = constants.values;
  }
  return json;
}

void save(const fs::path& path, std::span<const std::byte> bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();
  if (!file) throw fs::filesystem_error("cannot write", path, {errno, std::generic_category()});
}

void save_json(const fs::path& path, const Json& json) {
  const std::string text = json.dump(2) + "\n";
  save(path, std::as_bytes(std::span(text)));
}

fs::path make_folder(const fs::path& parent) {
  static std::atomic<std::uint64_t> pipelines = 0;
  fs::create_directories(parent);
  // An earlier process may have had the same id.
  for (;;) {
    fs::path folder = parent / (std::to_string(getpid()) + "-" + std::to_string(++pipelines));
    if (fs::create_directory(folder)) return folder;
  }
}

void save_all(const fs::path& folder, const Job& job, const Outcome& outcome,
              const Settings& settings) {
  save_json(folder / "layout.json", describe(job.layout));
  save_json(folder / "state.json", describe(state_to_lower(job, outcome.linked), job.lowerings));
  for (std::size_t i = 0; i < job.shaders.size(); ++i) {
    const Shader& shader = job.shaders[i];
    if (shader.code.empty()) continue;
    const std::string name = "shader." + std::string(short_name(shader.stage)) + ".spv";
    save(folder / "before" / name, shader.code);
    save(folder / "after" / name,
         outcome.is_compiled() ? std::as_bytes(std::span(outcome.code[i])) : shader.code);
    Result<Module> module = prepare(shader, settings);
    const Result<Words> words = module ? module->write() : module.error();
    if (words) save(folder / "prepared" / name, std::as_bytes(std::span(*words)));
  }
}

}  // namespace

fs::path dump(const Job& job, const Outcome& outcome, const Settings& settings) {
  try {
    fs::path folder = make_folder(settings.dump);
    save_all(folder, job, outcome, settings);
    return folder;
  } catch (const fs::filesystem_error& error) {
    warn("SINTER_DUMP: cannot write " + error.path1().string() + ": " + error.code().message());
    return {};
  }
}

}  // namespace sinter::layer
