// Opening a device takes longer than most pipelines, so one child compiles as many as it can. It
// reports a record of each, and after a crash another child takes over from the next.
#include "stats/compile_pipelines.hpp"

#include <cstdlib>
#include <iomanip>
#include <limits>
#include <sstream>

#include "platform/system.hpp"

namespace sinter::device {
namespace {

using Compiled = Result<std::vector<MachineCode>>;

constexpr std::chrono::minutes kTimeLimit{5};

/// A choice of drivers that leaves out RADV is dropped, so that the loader looks in its own
/// folders.
void ask_for_radv(const std::string& gpu) {
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    const char* const files = std::getenv(variable);
    if (files != nullptr && std::string_view(files).find("radeon") == std::string_view::npos) {
      platform::unset_variable(variable);
    }
  }
  platform::set_variable("VK_LOADER_DRIVERS_SELECT", "*radeon*");
  platform::set_variable("RADV_FORCE_FAMILY", gpu);
  platform::set_variable("MESA_SHADER_CACHE_DISABLE", "true");
}

std::string record_of(const Compiled& compiled) {
  std::ostringstream out;
  out << std::quoted(compiled ? "" : compiled.error().message) << ' ';
  if (!compiled) return out.str();
  out << std::setprecision(std::numeric_limits<double>::max_digits10) << compiled->size() << ' ';
  for (const MachineCode& code : *compiled) {
    out << code.size() << ' ';
    for (const auto& [name, figures] : code) {
      out << std::quoted(name) << ' ' << figures.end() - figures.begin() << ' ';
      for (const auto& figure : figures) out << std::quoted(figure.name) << figure.value << ' ';
    }
  }
  return out.str();
}

std::size_t read_count(std::istream& in) {
  std::size_t count = 0;
  in >> count;
  return count;
}

Compiled read(std::istream& in) {
  std::string text;
  in >> std::quoted(text);
  if (!text.empty()) return Error{ErrorKind::Unsupported, text};
  std::vector<MachineCode> versions(read_count(in));
  for (MachineCode& code : versions) {
    code.resize(read_count(in));
    for (auto& [name, figures] : code) {
      in >> std::quoted(name);
      for (std::size_t count = read_count(in); count > 0; --count) {
        double value = 0;
        in >> std::quoted(text) >> value;
        figures.add(text, value);
      }
    }
  }
  return versions;
}

/// Runs in the child. It notes the device's name, and then a record for each pipeline.
Verdict compile_all(const Target& target, std::span<const Versions> pipelines,
                    const Reporter& report) {
  const bool forced = !target.gpu.empty();
  if (forced) ask_for_radv(target.gpu);
  const auto device =
      Device::open({.name = forced ? "RADV" : target.device, .for_statistics = true});
  if (!device) return {Outcome::Error, device.error().message};
  std::ostringstream out;
  out << std::quoted(device->name() + ", " + device->driver());
  report.note(out.str());
  for (const Versions& versions : pipelines) {
    report(Side::Before);
    report.note(record_of(catch_unsupported(
        [&] { return compile_versions(device->context(), versions, target.constants, report); })));
  }
  return {Outcome::Same, ""};
}

Error cannot_start(const Target& target, const std::string& cause) {
  if (target.gpu.empty()) return {ErrorKind::Unsupported, cause};
  return {ErrorKind::Unsupported, "cannot compile for '" + target.gpu +
                                      "', which needs Mesa's RADV and a family that it knows, such "
                                      "as navi21 or vega10: " +
                                      cause};
}

}  // namespace

Result<CompiledPipelines> compile_pipelines(const Target& target,
                                            std::span<const Versions> pipelines) {
  CompiledPipelines compiled;
  do {
    const auto rest = pipelines.subspan(compiled.pipelines.size());
    const auto work = [&](const Reporter& report) { return compile_all(target, rest, report); };
    std::string notes;
    const Verdict verdict = run_isolated(work, kTimeLimit, &notes);
    std::istringstream in(notes);
    if (!(in >> std::quoted(compiled.device))) return cannot_start(target, verdict.message);
    while (!(in >> std::ws).eof()) compiled.pipelines.push_back(read(in));
    if (compiled.pipelines.size() < pipelines.size()) {
      compiled.pipelines.emplace_back(Error{ErrorKind::Unsupported, verdict.message});
    }
  } while (compiled.pipelines.size() < pipelines.size());
  return compiled;
}

}  // namespace sinter::device
