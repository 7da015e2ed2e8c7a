// sinter print
#include <memory>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/input.hpp"

namespace sinter::cli {
namespace {

struct Request {
  std::string input;
  glsl::Options glsl;
};

int run(const Request& request) {
  const auto input = load_input(request.input, request.glsl);
  if (!input) return fail(request.input, input.error().message);
  const auto module = input->to_module();
  if (!module) return fail(request.input, module.error().message);
  const std::string text = module->print();
  const auto written = write_file(std::string(kStandardStream), std::as_bytes(std::span(text)));
  return written ? kSuccess : fail("cannot write to stdout: " + written.error().message);
}

Action declare(Arguments& arguments) {
  const auto request = std::make_shared<Request>();
  arguments.required_text("INPUT", "", request->input, "SPIR-V, GLSL or IR text; - is stdin");
  declare_input_options(arguments, request->glsl);
  return [request] { return run(*request); };
}

}  // namespace

Command print_command() {
  return {"print", "Print a shader as IR text",
          "  sinter print shader.spv > shader.sir\n"
          "  sinter opt shader.frag -o - | sinter print -",
          declare};
}

}  // namespace sinter::cli
