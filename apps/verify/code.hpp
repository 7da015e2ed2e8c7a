// A module as a list of instructions. It shares no code with the reader under test, so a fault in
// that cannot excuse itself.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sinter::device {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;
using Operands = std::span<const std::uint32_t>;

inline constexpr std::size_t kHeaderWords = 5;

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  /// Each is zero if the instruction has none.
  Id type = 0;
  Id id = 0;
  Words operands;

  /// The string that starts at this operand.
  std::string_view text(std::size_t operand) const;
  /// Encoded, in words.
  std::uint32_t size() const;
};

template <class Enum>
constexpr std::uint32_t word_of(Enum value) {
  return static_cast<std::uint32_t>(value);
}

/// A scalar or a vector. Any other type has no lanes.
struct Shape {
  std::uint32_t lanes = 0;
  std::uint32_t bits = 0;
  bool is_float = false;

  bool is_single() const { return is_float && bits == 32; }
};

class Code {
 public:
  /// `spirv` must be valid.
  explicit Code(std::span<const std::uint32_t> spirv);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  std::uint32_t version() const { return version_; }
  std::uint32_t generator() const { return generator_; }
  Id bound() const { return bound_; }
  std::span<const Instruction> all() const { return instructions_; }
  /// From the capabilities to the decorations.
  std::span<const Instruction> head() const { return all().first(globals_); }
  std::span<const Instruction> globals() const { return all().first(body_).subspan(globals_); }
  /// Every function.
  std::span<const Instruction> body() const { return all().subspan(body_); }

  /// The definition, or an OpNop.
  const Instruction& operator[](Id id) const;
  const Instruction& type_of(Id value) const { return (*this)[(*this)[value].type]; }
  /// Of a value that is a typed pointer. For any other they give `Max` and zero.
  spv::StorageClass storage(Id pointer) const;
  Id pointee(Id pointer) const;
  Words parameters(Id function) const;
  Shape shape(Id type) const;
  /// Of a plain scalar constant.
  std::optional<std::uint64_t> bits(Id constant) const;
  /// The value of a plain scalar constant, or the default of a specialisation constant.
  std::optional<double> number(Id constant) const;
  bool is_constant(Id id) const;
  /// The first literal of the decoration, or zero if it has none.
  std::optional<std::uint32_t> decoration(Id target, spv::Decoration kind,
                                          std::optional<std::uint32_t> member = {}) const;
  std::string_view name(Id id) const;
  bool has_capability(std::uint32_t capability) const;
  /// The number of a GLSL.std.450 instruction, or zero for any other.
  std::uint32_t glsl(const Instruction& instruction) const;
  /// Whether it is a line, or belongs to a set that has no effect.
  bool is_debug(const Instruction& instruction) const;
  /// The type of the part of `aggregate` that the constant or value `index` selects.
  Id part_of(Id aggregate, Id index) const;

 private:
  std::uint32_t version_;
  std::uint32_t generator_;
  Id bound_;
  std::vector<Instruction> instructions_;
  std::size_t globals_ = 0;
  std::size_t body_ = 0;
  std::unordered_map<Id, const Instruction*> definitions_;
  /// The names and decorations of each id.
  std::unordered_multimap<Id, const Instruction*> notes_;
};

bool is_access_chain(const Instruction& instruction);

}  // namespace sinter::device
