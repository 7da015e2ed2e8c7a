// Links lighting.vert with lighting.frag, hoists what is the same for a whole draw, and computes
// that on the CPU. It replaces the two files, and prints the new block:
//     pipeline lighting.vert.spv lighting.frag.spv
#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sinter/pipeline.hpp>

template <class T>
T check(sinter::Result<T> result) {
  if (!result) {
    std::cerr << result.error().message << '\n';
    std::exit(EXIT_FAILURE);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

int main(int argc, char** argv) {
  const std::vector<std::string> paths(argv + 1, argv + argc);
  std::vector<sinter::Module> stages;
  for (const std::string& path : paths) {
    std::ifstream file(path, std::ios::binary);
    const std::string spirv(std::istreambuf_iterator<char>(file), {});
    stages.push_back(check(sinter::Module::read(std::as_bytes(std::span(spirv)))));
  }

  // Once for each pipeline. GLOSS goes to the stage that has it.
  const sinter::CompiledPipeline compiled =
      check(sinter::compile(stages, {.optimizer = {.specializations = {{"GLOSS", 8.0}}},
                                     .link = true,
                                     .preamble = {{.set = 0, .binding = 7, .for_cpu = true}}}));
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const std::vector<std::uint32_t> words = check(stages[i].write());
    std::ofstream(paths[i], std::ios::binary)
        .write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
  }
  if (!compiled.preamble) return EXIT_SUCCESS;  // Nothing was worth hoisting.

  // Whenever the uniforms change: the scene at binding 0, and the object's matrices at binding 2.
  std::array<float, 36> scene{};
  scene.fill(1);
  std::array<float, 32> object{};
  for (std::size_t i = 0; i < 16; i += 5) {
    object[i] = 2;       // model
    object[16 + i] = 3;  // view_projection
  }
  const std::vector<sinter::PreambleEvaluator::Buffer> buffers = {
      {.set = 0, .binding = 0, .bytes = std::as_bytes(std::span(scene))},
      {.set = 0, .binding = 2, .bytes = std::as_bytes(std::span(object))}};
  std::vector<float> block(compiled.preamble->block_bytes() / 4);
  check(compiled.preamble->evaluator->evaluate(buffers, /*push_constants=*/{},
                                               std::as_writable_bytes(std::span(block))));

  // An engine would copy this into a uniform buffer, and bind that at set 0, binding 7.
  for (const float word : block) std::cout << word << ' ';
  std::cout << '\n';
}
