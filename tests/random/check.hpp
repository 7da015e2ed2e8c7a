// Judges an optimiser by one program.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "generator/program.hpp"
#include "sinter/sinter.hpp"

namespace sinter::random {

enum class Fault {
  None,
  /// The program itself is invalid or undefined, or the interpreter lacks an instruction.
  Harness,
  /// The optimiser returned an error.
  Refused,
  InvalidOutput,
  /// In the interpreter, the output gives other words or has undefined behaviour.
  WrongResult,
  /// The optimiser crashed or hung.
  Crash,
  /// The driver gets the output wrong, or dies on it, but gets the original right.
  WrongOnDriver,
  /// The driver fails on the original too, which says nothing about the optimiser.
  DriverFault,
};

std::string_view describe(Fault fault);

struct Verdict {
  Fault fault = Fault::None;
  std::string detail = {};
};

using Optimiser = std::function<Result<Words>(const Words& spirv, const Options& options)>;

Result<Words> run_sinter(const Words& spirv, const Options& options);

/// The whole buffer before the program runs.
Words initial_buffer(const Program& program);

/// Describes the first difference, or gives "".
std::string difference(const Result<Words>& actual, const Words& expected);

/// Validates and interprets the program, its output at each level, and a frozen variant.
Verdict check_on_cpu(const Program& program, const Optimiser& optimiser,
                     Control control = Control::Structured);

}  // namespace sinter::random
