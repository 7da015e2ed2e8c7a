// A valid module, decoded and laid out for interpretation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::random {

using Word = std::uint32_t;
using Id = Word;

struct Instruction {
  spv::Op op = spv::OpNop;
  Id type = 0;
  Id result = 0;
  /// Without the type and the result.
  std::span<const Word> operands;
};

/// Splits a module into its instructions.
std::vector<Instruction> decode(std::span<const Word> spirv);

/// Values and variables are flat runs of cells, one for each scalar or pointer.
struct Cell {
  std::uint64_t bits = 0;
  bool defined = false;
};

/// The interpreter throws an `Error` through these two, and returns it at the top.
[[noreturn]] void undefined_behaviour(const std::string& what);
[[noreturn]] void unsupported(const std::string& what);

class Code {
 public:
  struct Layout {
    Word cells = 1;
    /// Of the scalars in a scalar, vector or matrix.
    Word width = 1;
    /// A composite's parts, or a pointer's pointee.
    std::vector<Id> parts;
  };
  /// A part of a composite.
  struct Part {
    Id type;
    Word offset;
  };

  /// A runtime array is as long as `buffer_words` allows.
  Code(std::span<const Word> spirv, Word buffer_words);

  const Instruction& operator[](std::size_t position) const { return instructions_[position]; }
  Word position(Id id) const { return ids_[id].position; }
  const Instruction& definition(Id id) const { return instructions_[position(id)]; }
  const Layout& layout(Id type) const { return ids_[type].layout; }
  const Layout& layout_of(Id value) const { return layout(definition(value).type); }
  Part part(Part whole, std::uint64_t index) const;

  /// Where a value lies among one invocation's registers.
  Word slot(Id value) const { return ids_[value].slot; }
  Word register_cells() const { return register_cells_; }
  /// Where a variable lies in memory, which starts with the buffer.
  Word address(Id variable, Word invocation) const;
  Word memory_cells() const { return memory_cells_; }

  Word invocations() const { return invocations_; }
  Id entry_point() const { return entry_point_; }
  Id invocation_index() const { return invocation_index_; }

 private:
  struct IdInfo {
    Word position = 0;
    Word slot = 0;
    Word address = 0;
    Word stride = 0;
    Layout layout;
  };

  void declare(const Instruction& instruction, Word buffer_words);
  void allocate(const Instruction& variable);

  std::vector<Instruction> instructions_;
  std::vector<IdInfo> ids_;
  Word register_cells_ = 0;
  Word memory_cells_ = 0;
  Word invocations_ = 1;
  Id entry_point_ = 0;
  Id invocation_index_ = 0;
};

}  // namespace sinter::random
