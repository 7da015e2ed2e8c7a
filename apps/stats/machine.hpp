// What a driver says of the code that it makes for one pipeline.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "device/rig.hpp"
#include "stats/figures.hpp"
#include "verify/isolate.hpp"
#include "verify/plan.hpp"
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

/// Few applications draw to 32-bit floats, and the export of a colour depends on its format.
Layout with_half_colours(Layout layout);

/// The programs of each version, which must match stage for stage. Stages of the first that do not
/// fit together are taken apart in all. Throws `Unsupported`, as do the functions below.
std::vector<std::vector<Program>> find_programs(const std::vector<std::vector<Binary>>& versions);

/// Gets one program in every version, with the state that suits the first and the bindings of all.
using ProgramVisitor = std::function<void(Rig&, const Plan&, std::span<const Program>)>;
void for_each_program(const Context& context, const Versions& versions, const Frozen& constants,
                      const ProgramVisitor& visit);

std::vector<MachineCode> compile_versions(const Context& context, const Versions& versions,
                                          const Frozen& constants, const Reporter& report);

}  // namespace sinter::device
