#include "judge.hpp"

#include <sstream>
#include <utility>

#include "device/device.hpp"
#include "interpreter/interpreter.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::random {
namespace {

/// Compares the driver with the interpreter. Runs in the sandbox, which keeps the device open.
Verdict run_on_driver(const Program& program) {
  static const Result<device::Device> device = device::Device::open();
  if (!device) return {Fault::Harness, device.error().message};
  const Words buffer = initial_buffer(program);
  const std::string wrong =
      difference(device->run_compute(program.spirv, buffer), *interpret(program.spirv, buffer));
  return {wrong.empty() ? Fault::None : Fault::WrongOnDriver, wrong};
}

void write_words(std::ostream& out, const char* label, Words words) {
  while (!words.empty() && words.back() == 0) words.pop_back();
  out << "; " << label << std::hex << std::showbase;
  for (const Word word : words) out << ' ' << word;
  out << '\n';
}

}  // namespace

Judge::Judge(JudgeOptions options)
    : options_(std::move(options)),
      cpu_(
          [this](const Program& program) {
            return check_on_cpu(program, options_.optimiser, options_.control);
          },
          Fault::Crash, options_.time_limit),
      driver_(run_on_driver, Fault::WrongOnDriver, options_.time_limit) {}

Verdict Judge::check(const Program& program) {
  const Verdict verdict = cpu_.run(program);
  return verdict.fault == Fault::None && options_.use_driver ? check_on_driver(program) : verdict;
}

// The optimiser has just survived this program, so it can run here.
Verdict Judge::check_on_driver(const Program& program) {
  const bool structurize = options_.control != Control::Structured;
  const auto at = [&](Level level) -> Program {
    return {*options_.optimiser(program.spirv, {.level = level, .structurize = structurize}),
            program.input,
            {}};
  };
  Verdict verdict = driver_.run(at(Level::Speed));
  // No driver takes gotos, so every form in the output is of Sinter's choosing.
  if (verdict.fault != Fault::WrongOnDriver || options_.control == Control::Gotos) return verdict;
  const Verdict original = driver_.run(structurize ? at(Level::None) : program);
  if (original.fault == Fault::None) return {verdict.fault, "-O: " + verdict.detail};
  return {Fault::DriverFault, "unoptimised: " + original.detail};
}

Failure Judge::shrink(std::uint64_t seed, const Verdict& verdict) {
  const bool needs_driver =
      verdict.fault == Fault::WrongOnDriver || verdict.fault == Fault::DriverFault;
  Recipe recipe = {.seed = seed, .cuts = {}, .control = options_.control};
  Failure best = {generate(recipe), verdict};
  for (bool progress = true; progress;) {
    progress = false;
    for (std::size_t i = 0; i < best.program.cut_points.size();) {
      const Key point = best.program.cut_points[i];
      recipe.cuts.insert(point);
      Program candidate = generate(recipe);
      if (candidate.spirv.size() <= best.program.spirv.size()) {
        Verdict result = needs_driver ? check(candidate) : cpu_.run(candidate);
        if (result.fault == verdict.fault) {
          // The points before this one stay, and the next takes its place.
          best = {std::move(candidate), std::move(result)};
          progress = true;
          continue;
        }
      }
      recipe.cuts.erase(point);
      ++i;
    }
  }
  return best;
}

std::string format_case(const Failure& failure) {
  std::ostringstream out;
  write_words(out, "input:", failure.program.input);
  if (failure.verdict.fault != Fault::Harness) {
    write_words(out, "expect:", *interpret(failure.program.spirv, initial_buffer(failure.program)));
  }
  const std::string& detail = failure.verdict.detail;
  out << "; " << describe(failure.verdict.fault) << ": " << detail.substr(0, detail.find('\n'))
      << '\n'
      << test::disassemble(failure.program.spirv);
  return out.str();
}

}  // namespace sinter::random
