// The program behind ./dev soak.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <array>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <new>
#include <string>
#include <thread>

#include "judge.hpp"
#include "tests/support/files.hpp"

namespace sinter::random {
namespace {

struct Settings {
  std::uint64_t count = 1000;
  std::uint64_t seed = 0;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  /// Of each kind of fault.
  unsigned shrink = 3;
  bool no_driver = false;
  Control control = Control::Structured;
  std::string out = "build/soak";
};

constexpr std::size_t kFaultKinds = static_cast<std::size_t>(Fault::DriverFault) + 1;

/// Lives in memory that the worker processes share.
struct Tally {
  std::atomic<std::uint64_t> started;
  std::array<std::atomic<std::uint64_t>, kFaultKinds> verdicts;

  std::atomic<std::uint64_t>& operator[](Fault fault) {
    return verdicts[static_cast<std::size_t>(fault)];
  }
};

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

std::string save(const Failure& failure, std::uint64_t seed, const Settings& settings) {
  const auto stem = std::filesystem::path(settings.out) / ("seed-" + std::to_string(seed));
  // The binary keeps the SPIR-V version, which the text does not.
  test::write_words(stem.string() + ".spv", failure.program.spirv);
  test::write_file(stem.string() + ".spvasm", format_case(failure));
  return stem.string() + ".spvasm";
}

void work(const Settings& settings, Tally& tally) {
  Judge judge({.use_driver = !settings.no_driver, .control = settings.control});
  for (std::uint64_t i = tally.started++; i < settings.count; i = tally.started++) {
    if (i % 1000 == 0 && i > 0) say(std::to_string(i) + " programs started");
    const std::uint64_t seed = settings.seed + i;
    const Verdict verdict =
        judge.check(generate({.seed = seed, .cuts = {}, .control = settings.control}));
    const std::uint64_t earlier = tally[verdict.fault]++;
    if (verdict.fault == Fault::None) continue;
    const std::string label = "seed " + std::to_string(seed) + ": ";
    say(label + std::string(describe(verdict.fault)) + ": " +
        verdict.detail.substr(0, verdict.detail.find('\n')));
    // A driver's own faults are worth the time only when asked for by seed.
    const bool wanted = verdict.fault != Fault::DriverFault || settings.count == 1;
    if (wanted && earlier < settings.shrink) {
      say(label + "shrunk to " + save(judge.shrink(seed, verdict), seed, settings));
    }
  }
}

int soak(const Settings& settings) {
  void* shared =
      mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  Tally& tally = *new (shared) Tally();
  for (unsigned job = 0; job < settings.jobs; ++job) {
    if (fork() != 0) continue;
    work(settings, tally);
    return 0;
  }
  bool finished = true;
  for (int status = 0; wait(&status) > 0;) finished = finished && status == 0;

  std::string summary = std::to_string(settings.count) + " programs";
  for (std::size_t kind = 0; kind < kFaultKinds; ++kind) {
    if (tally.verdicts[kind] == 0) continue;
    summary += "; " + std::string(describe(static_cast<Fault>(kind))) + ": " +
               std::to_string(tally.verdicts[kind]);
  }
  say(finished ? summary : summary + "; a worker died");
  return finished && tally[Fault::None] + tally[Fault::DriverFault] == settings.count ? 0 : 1;
}

}  // namespace
}  // namespace sinter::random

int main(int argc, char** argv) {
  sinter::random::Settings settings;
  CLI::App app("Check Sinter on random programs, and shrink those that fail.", "./dev soak");
  app.option_defaults()->always_capture_default();
  app.add_option("--count", settings.count, "How many programs")->check(CLI::PositiveNumber);
  app.add_option("--seed", settings.seed, "The first program's seed; the others follow it");
  app.add_option("-j", settings.jobs, "Worker processes")->check(CLI::PositiveNumber);
  app.add_option("--shrink", settings.shrink, "How many failures of each kind to shrink");
  app.add_flag("--no-driver", settings.no_driver, "Only validate and interpret");
  app.add_flag_callback(
      "--gotos", [&] { settings.control = sinter::random::Control::Gotos; },
      "Structurise arbitrary flow graphs");
  app.add_flag_callback(
      "--strip-merges", [&] { settings.control = sinter::random::Control::Stripped; },
      "Structurise the usual programs, less their merge instructions");
  app.add_option("--out", settings.out, "The folder for shrunk cases");
  CLI11_PARSE(app, argc, argv);
  return sinter::random::soak(settings);
}
