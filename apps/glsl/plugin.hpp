// The front end as a shared object, private to the program that it was built with.
#pragma once

#include "glsl/compiler.hpp"

namespace sinter::glsl {

/// The two sides may each have their own C++ runtime, so no exception crosses.
struct Plugin {
  decltype(&glsl::compile) compile;
  decltype(&glsl::preprocess) preprocess;
  decltype(&glsl::assemble) assemble;
  decltype(&glsl::disassemble) disassemble;
  decltype(&glsl::versions) versions;
};

extern "C" const Plugin sinter_glsl_plugin;

}  // namespace sinter::glsl
