// sinter info
#include <memory>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/info_report.hpp"
#include "cli/input.hpp"
#include "cli/optimizer_options.hpp"

namespace sinter::cli {
namespace {

struct InfoRequest {
  std::string input;
  bool json = false;
  StateOption state;
  InputOptions glsl;
};

/// Empty for a module that cannot be optimised, which can still be described.
std::vector<UniformUse> rank(Module& module) {
  const auto uses = module.optimize() ? rank_uniforms(module) : std::vector<UniformUse>();
  return uses ? *uses : std::vector<UniformUse>();
}

Result<std::string> inspect(const InfoRequest& request) {
  const auto input = load_input(request.input, request.glsl);
  if (!input) return input.error();
  auto module = input->to_module();
  if (!module) return module.error();
  // What is read, and so what must be bound, is as `opt` leaves it.
  if (request.state.get()) {
    if (const auto done = compile({&*module, 1}, request.state.with({})); !done)
      return done.error();
  }
  const Result<Reflection> reflection = reflect(*module);
  if (!reflection) return reflection.error();
  return (request.json ? info_json : info_text)(*reflection, rank(*module));
}

int run(const InfoRequest& request) {
  const Result<std::string> text = inspect(request);
  return text ? print_result(*text) : fail(request.input, text.error().message);
}

Action declare_info(Arguments& arguments) {
  const auto request = std::make_shared<InfoRequest>();
  arguments.required_text("INPUT", "", request->input, "SPIR-V, GLSL, HLSL or IR text; - is stdin");
  arguments.flag("--json", request->json, "Print JSON");
  request->state.declare(arguments);
  declare_input_options(arguments, request->glsl);
  return [request] { return run(*request); };
}

}  // namespace

Command info_command() {
  return {"info", "Say what a shader uses, and what the application must do for it",
          "  sinter info shader.spv --json\n"
          "  sinter info shader.frag --state blend.json",
          declare_info};
}

}  // namespace sinter::cli
