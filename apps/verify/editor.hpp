// Writes a changed copy of a module. It shares no code with the writer under test.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "verify/code.hpp"

namespace sinter::device {

/// The words of a uniform buffer, by which one pipeline serves several kinds of run.
enum class Dial : std::uint32_t {
  /// Not zero if a minimum, maximum or clamp of a NaN is to give that NaN.
  PassesNans,
  /// A set bit rounds the operations that it stands for away from zero, and a clear one towards it.
  Rounding,
  /// The trips that an invocation's loops may make in all.
  Trips,
  Count,
};

/// The copy starts with the declarations, less debug instructions, and with no functions.
class Editor {
 public:
  /// The dials are in set 0, at `dials`.
  Editor(const Code& code, std::uint32_t dials);

  /// Must come first. `change` sees each declaration, and may declare what that is to use.
  void copy_globals(const std::function<void(Instruction&)>& change = {});
  /// Passes each instruction of each function to `write`, which adds it or its replacement.
  void copy_body(const std::function<void(Instruction)>& write);
  /// Makes the entry points of function `from` start at `to`.
  void move_entry_points(Id from, Id to);

  Id fresh() { return bound_++; }
  void decorate(Id target, spv::Decoration decoration, Words literals = {});
  /// Declares a type or a constant, unless there is an equal one.
  Id declare(spv::Op op, Id type, Words operands);
  /// Of an id that `declare` returned.
  Instruction declaration(Id id) const;
  Id uint_type(std::uint32_t lanes = 1) { return widen(declare(kInt, 0, {32, 0}), lanes); }
  Id bool_type(std::uint32_t lanes = 1) { return widen(declare(kBool, 0, {}), lanes); }
  /// An unsigned constant, with `value` in each lane.
  Id constant(std::uint32_t value, std::uint32_t lanes = 1);
  Id zero(Id type) { return declare(spv::Op::OpConstantNull, type, {}); }
  /// A private word that starts as zero.
  Id counter();
  /// A buffer in set 0, whose members are `words` words.
  Id buffer(std::uint32_t binding, std::uint32_t words, bool writable);

  void add(const Instruction& instruction);
  Id emit(spv::Op op, Id type, Words operands);
  /// Copies a scalar to each lane of `type`.
  Id splat(Id type, std::uint32_t lanes, Id scalar);
  /// Whether any lane of a condition holds.
  Id any(Id condition, std::uint32_t lanes);
  /// `value` if the scalar condition holds, and otherwise zero.
  Id word_if(Id condition, std::uint32_t value);
  /// A pointer to a word of a buffer.
  Id word_in(Id buffer, std::uint32_t index);
  Id read(Dial dial);
  /// Replaces a counter with the result of `op` on it and `operand`, and returns that.
  Id update(Id counter, spv::Op op, Id operand);

  Words finish() const;

 private:
  static constexpr spv::Op kInt = spv::Op::OpTypeInt;
  static constexpr spv::Op kBool = spv::Op::OpTypeBool;

  Id widen(Id scalar, std::uint32_t lanes);
  Id variable(spv::StorageClass storage, Id type, Words initialiser = {});

  const Code& code_;
  std::uint32_t dials_binding_;
  Id dials_ = 0;
  Id bound_;
  std::vector<Instruction> head_;
  Words globals_;
  Words body_;
  /// By opcode, type and operands.
  std::map<std::tuple<spv::Op, Id, Words>, Id> declared_;
  /// Of each variable that was added.
  std::map<Id, spv::StorageClass> storage_;
};

}  // namespace sinter::device
