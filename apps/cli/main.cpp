#include "cli/commands.hpp"
#include "platform/system.hpp"

int main(int argc, char** argv) {
  using namespace sinter::cli;

  sinter::platform::prepare_program();
  return dispatch(kSummary, all_commands(), {argv, argv + argc});
}
