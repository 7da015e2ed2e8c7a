// The options of every command that optimises.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {

class OptimizerOptions {
 public:
  void declare(Arguments& arguments);
  /// Once the arguments are parsed.
  Options get() const;

 private:
  std::string level_;
  std::string discard_;
  Options options_;
};

}  // namespace sinter::cli
