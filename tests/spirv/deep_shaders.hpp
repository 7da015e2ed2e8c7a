// Shaders that nest as deep as SPIR-V allows, in each way that it allows.
#pragma once

#include <string>
#include <string_view>

#include "tests/support/spirv.hpp"

namespace sinter::test {

/// Assembly that may use the number `%x`, the uniform `%u` and the Private variable `%sum`.
struct DeepCode {
  std::string body;
  std::string globals;
  std::string functions;
};

/// `kinds` gives the construct of each level in turn: i(f), l(oop) or s(witch). With `%x` above
/// `depth`, every level runs.
DeepCode nested_constructs(std::string_view kinds, int depth);
/// Each function calls the one before inside an if, and returns early otherwise.
DeepCode nested_calls(int depth);
/// A variable and a constant of structs and arrays within each other.
DeepCode nested_types(int depth);
DeepCode expression_chain(int length);
/// `count` values are made `depth` loops deep, and used outside them all.
DeepCode far_values(int count, int depth);

/// Takes `%x` from word 0 of its buffer, and `%u` from word 1, and stores `%sum` in word 2.
Words as_compute(const DeepCode& code);
/// For "Vertex" or "Fragment": takes `%x` from an input, and writes `%sum` to an output.
Words as_stage(const DeepCode& code, const std::string& model);

}  // namespace sinter::test
