#include "check.hpp"

#include <algorithm>
#include <sstream>
#include <utility>
#include <vector>

#include "interpreter/interpreter.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::random {
namespace {

struct Run {
  const char* label;
  Level level;
  /// Freezes the specialisation constants of the run before, as an engine does to make a variant.
  bool variant = false;
};

constexpr Run kRuns[] = {{"-O0: ", Level::None},
                         {"-Os: ", Level::Size},
                         {"-O: ", Level::Speed},
                         {"-O, then -O --freeze-spec: ", Level::Speed, true}};

struct Trial {
  Words buffer;
  InterpreterOptions options;
  const char* remark;
  Words expected = {};
};

Verdict check_output(const Words& output, const std::vector<Trial>& trials) {
  if (std::string error = test::validation_error(output); !error.empty()) {
    return {Fault::InvalidOutput, error};
  }
  for (const Trial& trial : trials) {
    const auto actual = interpret(output, trial.buffer, trial.options);
    if (!actual && actual.error().kind == ErrorKind::Unsupported) {
      return {Fault::Harness, actual.error().message};
    }
    if (const std::string wrong = difference(actual, trial.expected); !wrong.empty()) {
      return {Fault::WrongResult, wrong + trial.remark};
    }
  }
  return {};
}

}  // namespace

std::string_view describe(Fault fault) {
  switch (fault) {
    case Fault::None: return "passed";
    case Fault::Harness: return "harness fault";
    case Fault::Refused: return "refused";
    case Fault::InvalidOutput: return "invalid output";
    case Fault::WrongResult: return "wrong result";
    case Fault::Crash: return "crash or hang";
    case Fault::WrongOnDriver: return "wrong on the driver only";
    case Fault::DriverFault: break;
  }
  return "driver fault";
}

Result<Words> run_sinter(const Words& spirv, const Options& options) {
  return optimize(test::as_bytes(spirv), options);
}

Words initial_buffer(const Program& program) {
  Words buffer = program.input;
  buffer.resize(kBufferWords);
  return buffer;
}

std::string difference(const Result<Words>& actual, const Words& expected) {
  if (!actual) return actual.error().message;
  const auto [got, wanted] = std::mismatch(actual->begin(), actual->end(), expected.begin());
  if (got == actual->end()) return "";
  std::ostringstream text;
  text << "word " << got - actual->begin() << std::hex << " is 0x" << *got << ", not 0x" << *wanted;
  return text.str();
}

Verdict check_on_cpu(const Program& program, const Optimiser& optimiser, Control control) {
  const bool is_structured = control == Control::Structured;
  const std::string error = is_structured ? test::validation_error(program.spirv) : "";
  if (!error.empty()) return {Fault::Harness, "the program is invalid: " + error};
  // The second trial takes other paths, and shows a default that was mistaken for a constant.
  std::vector<Trial> trials = {{initial_buffer(program), {}, ""},
                               {initial_buffer(program),
                                {.invert_spec_constants = true},
                                ", with the buffer and the specialisation constants complemented"}};
  for (Word& word : trials[1].buffer) word = ~word;
  for (Trial& trial : trials) {
    auto expected = interpret(program.spirv, trial.buffer, trial.options);
    if (!expected) return {Fault::Harness, "in the program, " + expected.error().message};
    trial.expected = *std::move(expected);
  }
  Words checked = program.spirv;
  for (const auto& [label, level, variant] : kRuns) {
    if (variant) trials.pop_back();
    auto output = optimiser(variant ? checked : program.spirv, {.level = level,
                                                                .freeze_specialization = variant,
                                                                .verify_each = true,
                                                                .structurize = !is_structured});
    if (!output) return {Fault::Refused, label + output.error().message};
    if (*output == checked && (is_structured || checked != program.spirv)) continue;
    checked = *std::move(output);
    const Verdict verdict = check_output(checked, trials);
    if (verdict.fault != Fault::None) return {verdict.fault, label + verdict.detail};
  }
  return {};
}

}  // namespace sinter::random
