// sinter print
#include <memory>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/input.hpp"

namespace sinter::cli {
namespace {

struct PrintRequest {
  std::string input;
  InputOptions glsl;
};

int run(const PrintRequest& request) {
  const auto input = load_input(request.input, request.glsl);
  if (!input) return fail(request.input, input.error().message);
  const auto module = input->to_module();
  if (!module) return fail(request.input, module.error().message);
  return print_result(module->print());
}

Action declare_print(Arguments& arguments) {
  const auto request = std::make_shared<PrintRequest>();
  arguments.required_text("INPUT", "", request->input, "SPIR-V, GLSL, HLSL or IR text; - is stdin");
  declare_input_options(arguments, request->glsl);
  return [request] { return run(*request); };
}

}  // namespace

Command print_command() {
  return {"print", "Print a shader as IR text",
          "  sinter print shader.spv > shader.sir\n"
          "  sinter opt shader.frag -o - | sinter print -",
          declare_print};
}

}  // namespace sinter::cli
