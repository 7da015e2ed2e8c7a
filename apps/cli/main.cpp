#include <array>
#include <csignal>

#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace sinter::cli;

  // Past a file size limit, let the write fail, so that its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  const std::array commands = {opt_command(),   link_command(),   info_command(),
                               print_command(), verify_command(), stats_command()};
  return dispatch("Sinter, a SPIR-V shader compiler", commands, {argv, argv + argc});
}
