// sinter_digest FOLDER...: compiles each pipeline below the folders in several ways, and prints a
// line for each, with a hash of the output or the error. Every platform must print the same.
//
// NAME.vert.spv and NAME.frag.spv are stages of one pipeline.

#include <array>
#include <cstdio>
#include <map>

#include "sinter/pipeline.hpp"
#include "tests/support/files.hpp"

namespace sinter::test {
namespace {

using Binaries = std::vector<std::vector<std::uint32_t>>;

/// A different mixture for each number, so that a set of shaders meets most lowerings.
PipelineState some_state(std::uint32_t number) {
  constexpr std::uint32_t kFirstAdvancedOp = 1000148000;
  constexpr std::array kFormats = {"R8G8B8A8_UNORM", "R8G8B8A8_SRGB", "B10G11R11_UFLOAT_PACK32",
                                   "E5B9G9R9_UFLOAT_PACK32", "A2B10G10R10_UNORM_PACK32"};
  const std::uint32_t blend_op = number % 2 == 0 ? number % 5 : kFirstAdvancedOp + number / 2 % 46;
  PipelineState state;
  state.color_output.attachments[0] = {
      .format = *state::find_format(kFormats[number / 3 % 5]),
      .view_format = number % 3 == 0 ? *state::find_format("R32_UINT") : 0,
      .blend_enable = true,
      .src_color_blend_factor = number % 15,
      .dst_color_blend_factor = number % 13,
      .color_blend_op = blend_op,
      .src_alpha_blend_factor = number % 11,
      .dst_alpha_blend_factor = number % 7,
      .alpha_blend_op = blend_op,
      .destination = state::Destination{.set = 5}};
  state.color_output.blend_constants.values = {0.25F, 0.5F, 0.1F, 0.9F};
  state.color_output.logic_op_enable = number % 11 == 10;
  state.color_output.logic_op = number % 16;
  state.color_output.alpha_to_coverage_enable = number % 7 == 6;
  state.color_output.rasterization_samples = number % 7 == 6 ? 4 : 1;
  state.rasterization.negative_one_to_one = true;
  state.rasterization.clipping = {
      .enable_mask = number % 8,
      .planes = state::Value{.from = state::Value::From::UniformBuffer, .set = 6},
      .as_varyings = number % 4 < 2};
  return state;
}

/// FNV-1a.
class Hash {
 public:
  void add(std::span<const std::byte> bytes) {
    for (const std::byte byte : bytes) {
      value_ = (value_ ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
    }
  }
  std::string text() const { return std::to_string(value_); }

 private:
  std::uint64_t value_ = 0xCBF29CE484222325;
};

std::string outcome(const Binaries& binaries, const PipelineOptions& options) {
  std::vector<Module> modules;
  for (const auto& words : binaries) {
    Result<Module> module = Module::read(std::as_bytes(std::span(words)));
    if (!module) return "error: " + module.error().message;
    modules.push_back(*std::move(module));
  }
  Result<CompiledPipeline> compiled = compile(modules, options);
  if (!compiled) return "error: " + compiled.error().message;
  if (compiled->preamble) modules.push_back(std::move(compiled->preamble->shader));
  Hash hash;
  for (Module& module : modules) {
    const Result<std::vector<std::uint32_t>> words = module.write();
    if (!words) return "error: " + words.error().message;
    hash.add(std::as_bytes(std::span(*words)));
  }
  return hash.text();
}

/// A value for each uniform: a small integer if it decides a loop, and otherwise floats.
std::vector<UniformValue> some_uniforms(const std::vector<std::uint32_t>& words) {
  Result<Module> module = Module::read(std::as_bytes(std::span(words)));
  if (!module || !module->optimize()) return {};
  const Result<std::vector<UniformUse>> uses = rank_uniforms(*module);
  if (!uses) return {};
  std::vector<UniformValue> values;
  std::uint32_t bits = 0x3F000000;
  for (const UniformUse& use : *uses) {
    std::vector<std::uint32_t> lanes(use.bytes / 4);
    for (std::uint32_t& lane : lanes) lane = use.loops != 0 ? 3 : bits += 12345;
    if (lanes.empty()) continue;
    values.push_back(UniformValue::of_bytes(use.place, std::as_bytes(std::span(lanes))));
  }
  return values;
}

void print_digests(const std::string& name, const Binaries& stages, std::uint32_t number) {
  const auto print = [&](const char* way, const Binaries& binaries,
                         const PipelineOptions& options) {
    std::printf("%s %s %s\n", way, name.c_str(), outcome(binaries, options).c_str());
  };
  for (const auto& stage : stages) {
    print("speed", {stage}, {});
    print("size", {stage}, {.optimizer = {.level = Level::Size, .freeze_specialization = true}});
    print("bake", {stage},
          {.optimizer = {.uniforms = some_uniforms(stage), .guard_uniforms = number % 4 == 0}});
  }
  const bool is_linked = stages.size() > 1;
  print("preamble", stages, {.link = is_linked, .preamble = PreambleOptions{.set = 7}});
  if (!is_linked) return;
  print("link", stages, {.link = true, .layout = {.all = true}});
  print("state", stages, {.state = some_state(number), .link = true});
}

}  // namespace
}  // namespace sinter::test

int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  using namespace sinter::test;

  std::uint32_t number = 0;
  for (const char* const folder : std::span(argv + 1, argv + argc)) {
    std::map<std::string, Binaries> pipelines;
    for (const fs::path& file : find_files(folder, ".spv")) {
      fs::path name = file.lexically_relative(folder).replace_extension().replace_extension();
      pipelines[name.generic_string()].push_back(read_words(file));
    }
    for (const auto& [name, stages] : pipelines) print_digests(name, stages, number++);
  }
}
