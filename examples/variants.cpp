// Optimises lighting.frag once, and makes a variant of it as an engine would for each pipeline:
//     variants < lighting.spv > variant.spv
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <sinter/state.hpp>

template <class T>
T check(sinter::Result<T> result) {
  if (!result) {
    std::cerr << result.error().message << '\n';
    std::exit(EXIT_FAILURE);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

int main() {
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  sinter::Module base = check(sinter::Module::read(std::as_bytes(std::span(input))));
  check(base.optimize());

  sinter::PipelineState state;
  state.color_output.logic_op_enable = true;
  state.color_output.logic_op = VK_LOGIC_OP_XOR;
  state.color_output.attachments[0] = {.format = VK_FORMAT_B8G8R8A8_UNORM,
                                       .destination = {{.set = 3}}};

  sinter::Module variant = check(base.copy());  // on any thread
  check(variant.optimize({.specializations = {{"GLOSS", 8.0}}, .freeze_specialization = true}));
  const sinter::LoweredState lowered = check(sinter::lower({&variant, 1}, state));
  const std::vector<std::uint32_t> words = check(variant.write());

  std::cerr << "input attachment " << *lowered.attachments[0]->input_attachment_index << '\n';
  std::cout.write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
}
