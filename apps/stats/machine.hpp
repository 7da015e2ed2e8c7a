// What a driver says of the code that it makes for one pipeline.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "stats/figures.hpp"
#include "verify/isolate.hpp"
#include "verify/program.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

/// One program of the GPU, which may hold several stages. The driver chooses all the names.
struct Executable {
  std::string name;
  Figures figures;
};

using MachineCode = std::vector<Executable>;

/// The modules of one pipeline, in each of several versions. The first version is BEFORE.
using Versions = std::vector<std::span<const Binary>>;

/// Compiles every version with the state that suits the first, and with the bindings of them all.
/// Throws `Unsupported`.
std::vector<MachineCode> compile_versions(const Context& context, const Versions& versions,
                                          const Frozen& constants, const Reporter& report);

}  // namespace sinter::device
