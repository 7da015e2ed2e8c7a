#include <array>

#include "bench/shared.hpp"

int main(int argc, char** argv) {
  using namespace sinter::bench;

  const std::array commands = {
      sets_command(),  speed_command(), scaling_command(), startup_command(), variants_command(),
      state_command(), link_command(),  machine_command(), create_command(),  check_command(),
      layer_command(), bake_command(),  flags_command()};
  return sinter::cli::dispatch("Sinter's benchmarks", commands, {argv, argv + argc});
}
