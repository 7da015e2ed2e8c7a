// One invocation's values, and the instructions that touch nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "code.hpp"
#include "scalar.hpp"

namespace sinter::random {

class Registers {
 public:
  explicit Registers(const Code& code) : code_(&code), cells_(code.register_cells()) {}

  std::span<Cell> operator[](Id value) {
    return {cells_.data() + code_->slot(value), code_->layout_of(value).cells};
  }
  /// A scalar stands for itself in every lane.
  Scalar lane(Id value, std::size_t index);
  /// A scalar that decides an address or a branch, and so must be defined.
  std::uint64_t decisive(Id value);

  void compute(const Instruction& instruction);

 private:
  Code::Part locate(Id composite, std::span<const Word> path) const;
  void compute_lanes(const Instruction& instruction);
  void shuffle(const Instruction& instruction);
  void bitcast(const Instruction& instruction);
  void extended(const Instruction& instruction);
  void multiply(const Instruction& instruction, std::size_t inner);

  const Code* code_;
  std::vector<Cell> cells_;
};

}  // namespace sinter::random
