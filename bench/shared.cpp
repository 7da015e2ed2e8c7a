#include "bench/shared.hpp"

#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "tests/support/files.hpp"

#include "json/files.hpp"

namespace sinter::bench {

namespace fs = std::filesystem;

std::vector<Shader> load_shaders(const fs::path& path) {
  std::vector<Shader> shaders;
  for (const fs::path& file :
       fs::is_directory(path) ? test::find_files(path, ".spv") : std::vector{path}) {
    // What is not made of words is left empty, for the validator to refuse.
    shaders.push_back({file, fs::file_size(file) % 4 == 0 ? test::read_words(file) : Words{}});
  }
  if (shaders.empty()) throw std::runtime_error("no .spv file in " + path.string());
  return shaders;
}

std::optional<std::string> valid_env(const Words& words) {
  for (const std::string env :
       {"vulkan1.3", "vulkan1.4", "vulkan1.2", "vulkan1.1spv1.4", "vulkan1.1", "vulkan1.0"}) {
    if (env == "vulkan1.4" && test::spirv_tools_year() < 2025) continue;
    if (test::validation_error(words, env).empty()) return env;
  }
  return std::nullopt;
}

Words run_peer(const Words& input, Level level, bool is_robust) {
  return run_peer(input, [=](spvtools::Optimizer& optimizer) {
    if (is_robust) optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
    level == Level::Size ? optimizer.RegisterSizePasses() : optimizer.RegisterPerformancePasses();
    return true;
  });
}

Words run_peer(const Words& input, const std::function<bool(spvtools::Optimizer&)>& add_passes) {
  // An Optimizer gives up its passes as it runs them, so each module needs its own.
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer([](auto&&...) {});
  if (!add_passes(optimizer)) return {};
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words output;
  return optimizer.Run(input.data(), input.size(), &output, options) ? output : Words{};
}

PipelineState alpha_over() {
  return or_throw(json::parse_state(R"({"attachments": [{
  "format": "R8G8B8A8_UNORM", "blendEnable": true,
  "srcColorBlendFactor": "SRC_ALPHA", "dstColorBlendFactor": "ONE_MINUS_SRC_ALPHA",
  "srcAlphaBlendFactor": "ONE", "dstAlphaBlendFactor": "ZERO",
  "destination": {"read": "inputAttachment", "set": 3, "binding": 0}}]})"));
}

test::Finished run_or_throw(const std::vector<std::string>& arguments) {
  test::Finished finished = test::run_program(arguments);
  if (finished.status != 0) throw std::runtime_error(arguments[0] + " failed: " + finished.err);
  return finished;
}

}  // namespace sinter::bench
