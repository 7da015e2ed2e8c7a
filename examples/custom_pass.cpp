// Direct3D says that an unsigned division by zero gives all ones, and SPIR-V leaves it undefined.
// This pass gives a shader Direct3D's rule:  custom_pass < IN.spv > OUT.spv
#include <iostream>
#include <iterator>
#include <sinter/sinter.hpp>
#include <spirv/unified1/spirv.hpp>

using sinter::Editor;

void guard_division(Editor& e, Editor::Value value) {
  const SinterInstruction division = e.inspect(value);
  if (division.opcode != spv::OpUDiv && division.opcode != spv::OpUMod) return;

  const SinterInstruction type = e.inspect(division.type);
  const std::uint32_t lanes = type.opcode == spv::OpTypeVector ? type.literals[0] : 1;
  const auto number = [&](int n) { return e.constant(division.type, n); };
  const auto is_zero = e.build(spv::OpIEqual, e.type(Editor::Scalar::Bool, lanes),
                               {division.operands[1], number(0)});
  // Where the divisor is a constant, all this folds away.
  const auto divisor =
      e.build(spv::OpSelect, division.type, {is_zero, number(1), division.operands[1]});
  const auto result = e.build(division.opcode, division.type, {division.operands[0], divisor});
  e.replace(e.build(spv::OpSelect, division.type, {is_zero, number(-1), result}));
}

int main() {
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  sinter::Options options;
  // First, as the optimiser may assume that no divisor is zero.
  options.custom_passes.push_back(
      {"guard-division", guard_division, sinter::CustomPass::Place::First});
  const auto words = sinter::optimize(std::as_bytes(std::span(input)), options);
  if (!words) {
    std::cerr << words.error().message << '\n';
    return 1;
  }
  std::cout.write(reinterpret_cast<const char*>(words->data()), 4 * std::ssize(*words));
}
