// Adds fog to a pipeline whose shaders know nothing of it, rewriting both files:  fog VERT FRAG
#include <spirv/unified1/GLSL.std.450.h>
#include <fstream>
#include <iostream>
#include <sinter/link.hpp>
#include <spirv/unified1/spirv.hpp>

using sinter::Editor;
constexpr std::uint32_t kLocation = 15;

void add_fog(Editor& e, Editor::Value /*instruction*/) {
  if (!e.is_exit()) return;
  const auto real = e.type(Editor::Scalar::Float);
  const auto vec4 = e.type(Editor::Scalar::Float, 4);
  if (e.stage() == sinter::ShaderStage::Vertex) {
    const auto position = e.declare_built_in(spv::StorageClassOutput, spv::BuiltInPosition, vec4);
    const auto depth = e.build(spv::OpCompositeExtract, real, {e.load(position)}, {3});
    e.store(e.declare_output(kLocation, real, "fog_depth"), depth);
    return;
  }
  const auto depth = e.load(e.declare_input(kLocation, real, "fog_depth"));
  const auto density = e.load(e.declare_push_constant(64, real, "fog_density"));
  const auto fog = e.load(e.declare_uniform(1, 0, 0, vec4, "fog_color"));
  const auto least = e.declare_constant(100, real, 0, "least_visibility");
  const auto output = e.declare_output(0, vec4);

  const auto thickness = e.build(spv::OpFMul, real, {depth, density});
  auto seen = e.build_glsl(GLSLstd450Exp, real, {e.build(spv::OpFNegate, real, {thickness})});
  seen = e.build_glsl(GLSLstd450FMax, real, {seen, least});
  // Alpha stays as it is.
  seen = e.build(spv::OpCompositeConstruct, vec4, {seen, seen, seen, e.constant(real, 1)});
  e.store(output, e.build_glsl(GLSLstd450FMix, vec4, {fog, e.load(output), seen}));
}

int fail(const sinter::Error& error) {
  std::cerr << error.message << '\n';
  return 1;
}

int main(int argc, char** argv) {
  std::vector<sinter::Module> stages;
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    auto module = sinter::Module::read(std::as_bytes(std::span(bytes)));
    if (!module) return fail(module.error());
    stages.push_back(*std::move(module));
  }
  const auto linked = sinter::link(stages, {.optimizer = {.custom_passes = {{"fog", add_fog}}}});
  if (!linked) return fail(linked.error());
  for (int i = 1; i < argc; ++i) {
    const auto words = stages[i - 1].write();
    if (!words) return fail(words.error());
    std::ofstream(argv[i], std::ios::binary)
        .write(reinterpret_cast<const char*>(words->data()), 4 * std::ssize(*words));
  }
}
