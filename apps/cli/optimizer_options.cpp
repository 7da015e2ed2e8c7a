#include "cli/optimizer_options.hpp"

namespace sinter::cli {

void OptimizerOptions::declare(Arguments& arguments) {
  arguments.level(level_, "Optimise for speed (the default); -Os for size, -O0 not at all");
  arguments.flag("--strip-debug", options_.strip_debug,
                 "Drop names, source text, lines and debug records");
  arguments.flag("--prune-unused", options_.prune_unused,
                 "Drop unused bindings, specialisation constants and inputs");
  arguments.repeated("--disable", "PASS", options_.disabled_passes, "Skip a pass", pass_names());
  arguments.flag("--verify-each", options_.verify_each, "Check the IR after every pass");
}

Options OptimizerOptions::get() const {
  Options options = options_;
  options.level = level_ == "0" ? Level::None : level_ == "s" ? Level::Size : Level::Speed;
  return options;
}

}  // namespace sinter::cli
