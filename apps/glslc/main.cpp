// sinter-glslc: Sinter behind the command line of glslc.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "cli/files.hpp"
#include "cli/glsl_plugin.hpp"
#include "glslc/build.hpp"
#include "glslc/command_line.hpp"
#include "glslc/reporter.hpp"
#include "platform/system.hpp"

namespace sinter::glslc {
namespace {

Result<bool> print(const std::string& text) {
  const Result<void> written = cli::write_file(std::string(cli::kStandardStream), text);
  if (!written) return written.error();
  return true;
}

/// False if a file failed, which has then been reported.
Result<bool> run(std::span<const std::string_view> arguments) {
  const Result<Request> request = parse_command_line(arguments);
  if (!request) return request.error();
  if (request->wants_help) return print(help());
  const Result<const glsl::Plugin*> front_end = cli::front_end();
  if (!front_end) return front_end.error();
  if (!request->wants_version) return build_all(*request, **front_end);
  return print(fmt::format("sinter-glslc {}\n{}\nTarget: SPIR-V 1.0\n", version(),
                           (*front_end)->versions()));
}

}  // namespace
}  // namespace sinter::glslc

int main(int argc, char** argv) {
  sinter::platform::prepare_program();
  const std::vector<std::string_view> arguments(argv + std::min(argc, 1), argv + argc);
  const sinter::Result<bool> done = sinter::glslc::run(arguments);
  if (!done) sinter::glslc::print_message("error", done.error().message);
  return done && *done ? 0 : 1;
}
