// Opening a device takes longer than most pipelines, so one child compiles as many as it can. It
// leaves a record of each in a file, and after a crash another child takes over from the next.
#include "stats/compile_pipelines.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <limits>
#include <memory>
#include <sstream>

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
      unsetenv(variable);
    }
  }
  setenv("VK_LOADER_DRIVERS_SELECT", "*radeon*", 1);
  setenv("RADV_FORCE_FAMILY", gpu.c_str(), 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

void write(std::ostream& out, const Compiled& compiled) {
  out << std::quoted(compiled ? "" : compiled.error().message) << ' ';
  if (!compiled) return;
  out << std::setprecision(std::numeric_limits<double>::max_digits10) << compiled->size() << ' ';
  for (const MachineCode& code : *compiled) {
    out << code.size() << ' ';
    for (const auto& [name, figures] : code) {
      out << std::quoted(name) << ' ' << figures.end() - figures.begin() << ' ';
      for (const auto& figure : figures) out << std::quoted(figure.name) << figure.value << ' ';
    }
  }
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

/// Runs in the child. The file gets the device's name, and then a record for each pipeline.
Verdict compile_to(std::FILE* file, const Target& target, std::span<const Versions> pipelines,
                   const OnStep& on_step) {
  const bool forced = !target.gpu.empty();
  if (forced) ask_for_radv(target.gpu);
  const auto device =
      Device::open({.name = forced ? "RADV" : target.device, .for_statistics = true});
  if (!device) return {Outcome::Error, device.error().message};
  std::ostringstream out;
  out << std::quoted(device->name() + ", " + device->driver());
  for (const Versions& versions : pipelines) {
    // Written before the driver can crash, and whole.
    if (std::fputs(out.str().c_str(), file) < 0 || std::fflush(file) != 0) break;
    out.str("");
    on_step(Side::Before);
    write(out, catch_unsupported([&] {
            return compile_versions(device->context(), versions, target.constants, on_step);
          }));
  }
  if (std::fputs(out.str().c_str(), file) < 0 || std::fflush(file) != 0 || std::ferror(file) != 0) {
    return {Outcome::Error, "cannot write a temporary file"};
  }
  return {Outcome::Same, ""};
}

std::string contents_of(std::FILE* file) {
  std::rewind(file);
  std::string contents;
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file)) {
    contents.append(buffer.data(), size);
  }
  return contents;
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
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
    if (!file) return Error{ErrorKind::Internal, "cannot make a temporary file"};
    const auto rest = pipelines.subspan(compiled.pipelines.size());
    const Verdict verdict = run_isolated(
        [&](const OnStep& on_step) { return compile_to(file.get(), target, rest, on_step); },
        kTimeLimit);
    std::istringstream in(contents_of(file.get()));
    if (!(in >> std::quoted(compiled.device))) return cannot_start(target, verdict.message);
    while (!(in >> std::ws).eof()) compiled.pipelines.push_back(read(in));
    if (compiled.pipelines.size() < pipelines.size()) {
      compiled.pipelines.emplace_back(Error{ErrorKind::Unsupported, verdict.message});
    }
  } while (compiled.pipelines.size() < pipelines.size());
  return compiled;
}

}  // namespace sinter::device
