// Opening a device takes longer than most pipelines, so one child does as many as it can. It
// reports a record of each, and after a crash another child takes over from the next.
#include "stats/jobs.hpp"

#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "platform/system.hpp"

namespace sinter::device {
namespace {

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
}

Result<Device> open_target(const Target& target, Purpose purpose) {
  // The caches on disk of Mesa, NVIDIA and AMD.
  platform::set_variable("MESA_SHADER_CACHE_DISABLE", "true");
  platform::set_variable("__GL_SHADER_DISK_CACHE", "0");
  platform::set_variable("AMD_VK_USE_PIPELINE_CACHE", "0");
  // Lavapipe's times are far steadier on one thread.
  if (std::getenv("LP_NUM_THREADS") == nullptr) platform::set_variable("LP_NUM_THREADS", "0");
  if (!target.gpu.empty()) ask_for_radv(target.gpu);
  return Device::open({.name = target.gpu.empty() ? target.device : "RADV", .purpose = purpose});
}

template <class... Texts>
void note_quoted(const Reporter& report, const Texts&... texts) {
  std::ostringstream out;
  (out << ... << std::quoted(texts));
  report.note(out.str());
}

Error cannot_start(const Target& target, const std::string& cause) {
  if (target.gpu.empty()) return {ErrorKind::Unsupported, cause};
  return {ErrorKind::Unsupported, "cannot compile for '" + target.gpu +
                                      "', which needs Mesa's RADV and a family that it knows, such "
                                      "as navi21 or vega10: " +
                                      cause};
}

}  // namespace

Result<PerPipeline<std::string>> run_jobs(const Target& target, Purpose purpose, std::size_t count,
                                          const Job& job) {
  PerPipeline<std::string> done;
  // It notes the device's name, and then a problem and a result for each pipeline.
  const auto work = [&](const Reporter& report) -> Verdict {
    const auto device = open_target(target, purpose);
    if (!device) return {Outcome::Error, device.error().message};
    const std::string driver = device->driver();
    note_quoted(report, device->name() + (driver.empty() ? "" : ", " + driver));
    for (std::size_t i = done.pipelines.size(); i < count; ++i) {
      report(Side::Before);
      const auto text = catch_unsupported([&] { return job(device->context(), i, report); });
      note_quoted(report, text ? "" : text.error().message, text ? *text : "");
    }
    return {Outcome::Same, ""};
  };
  do {
    std::string notes;
    const Verdict verdict = run_isolated(work, kTimeLimit, &notes);
    std::istringstream in(notes);
    if (!(in >> std::quoted(done.device))) return cannot_start(target, verdict.message);
    for (std::string problem, text; in >> std::quoted(problem) >> std::quoted(text);) {
      done.pipelines.push_back(problem.empty() ? Result<std::string>(text)
                                               : Error{ErrorKind::Unsupported, problem});
    }
    if (done.pipelines.size() < count) {
      done.pipelines.emplace_back(Error{ErrorKind::Unsupported, verdict.message});
    }
  } while (done.pipelines.size() < count);
  return done;
}

}  // namespace sinter::device
