#include "bench/pipelines.hpp"

#include <algorithm>

namespace sinter::bench {

std::vector<Module> read_all(const Stages& stages) {
  std::vector<Module> modules;
  for (const Words& words : stages)
    modules.push_back(or_throw(Module::read(test::as_bytes(words))));
  return modules;
}

std::vector<device::Binary> binaries_of(const Stages& stages) {
  std::vector<device::Binary> binaries;
  for (const Words& words : stages) {
    binaries.push_back(or_throw(device::load_binary(test::as_bytes(words))));
  }
  return binaries;
}

std::vector<device::Binary> binaries_of(std::span<Module> modules) {
  Stages stages;
  for (Module& module : modules) stages.push_back(or_throw(module.write()));
  return binaries_of(stages);
}

PreambleOptions place_preamble(std::span<const device::Binary> stages) {
  PreambleOptions options;
  for (const device::Binary& stage : stages) {
    for (const reflection::Binding& binding : stage.reflection.bindings) {
      if (binding.set == 0) options.binding = std::max(options.binding, binding.binding + 1);
    }
  }
  return options;
}

Measured sum_up(const std::string& name, std::span<const device::MachineCode> versions) {
  Measured measured{name, {}, {}};
  for (const device::MachineCode& code : versions) {
    device::Figures& whole = measured.whole.emplace_back();
    device::Figures& fragment = measured.fragment.emplace_back();
    for (const device::Executable& executable : code) {
      whole += executable.figures;
      if (executable.name.starts_with("Fragment")) fragment += executable.figures;
    }
  }
  return measured;
}

}  // namespace sinter::bench
