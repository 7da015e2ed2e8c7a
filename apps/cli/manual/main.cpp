// Writes the manual page and the completions into the working folder, as a step of the build.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/manual/manual.hpp"

int main() {
  using namespace sinter::cli;

  const auto commands = all_commands();
  const std::pair<const char*, std::string> files[] = {{"sinter.1", man_page(commands)},
                                                       {"sinter.bash", bash_completion(commands)},
                                                       {"_sinter", zsh_completion(commands)},
                                                       {"sinter.fish", fish_completion(commands)}};
  for (const auto& [path, text] : files) {
    const auto written = write_file(path, text);
    if (!written) return fail(written.error().message);
  }
  return kSuccess;
}
