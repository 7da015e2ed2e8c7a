#include <array>
#include <csignal>
#include <exception>

#include "cli/command.hpp"
#include "cli/console.hpp"

int main(int argc, char** argv) {
  using namespace sinter::cli;

  // Past a file size limit, let the write fail, so that its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::array commands = {
        opt_command(),
        print_command(),
    };
    return dispatch(commands, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}
