#include <csignal>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace sinter::cli;

  // Past a file size limit, let the write fail, so that its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  return dispatch(kSummary, all_commands(), {argv, argv + argc});
}
