// Writes a module, or a changed copy of one. It shares no code with the writer under test.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "verify/code.hpp"

namespace sinter::device {

/// The words of a uniform buffer, by which one pipeline serves several kinds of run.
enum class Dial : std::uint32_t {
  /// Not zero if a minimum, maximum or clamp of a NaN is to give that NaN.
  PassesNans,
  /// Among the results that Vulkan allows: see `with_rounding` and `with_fixed_derivatives`.
  Choice,
  /// The trips that an invocation's loops may make in all.
  Trips,
  Count,
};

/// The copy starts with the declarations, less debug instructions, and with no functions.
class Editor {
 public:
  /// The dials are in set 0, at `dials`.
  explicit Editor(const Code& code, std::uint32_t dials = 0) : Editor(code, dials, false) {}

  /// For small changes: a whole copy, debug information included. `change` may alter each
  /// instruction, and add what is to go in front of it.
  static Words rewrite(const Code& code, const std::function<void(Editor&, Instruction&)>& change);

  /// Must come first. `change` sees each declaration, and may declare what that is to use.
  void copy_globals(const std::function<void(Instruction&)>& change = {});
  /// Passes each instruction of each function to `write`, which adds it or its replacement.
  /// `enter` gets the label of each block, at the first place where code may be put in it.
  void copy_body(const std::function<void(Instruction)>& write,
                 const std::function<void(Id)>& enter = {});
  /// Makes the entry points of function `from` start at `to`.
  void move_entry_points(Id from, Id to);

  void require(spv::Capability capability);
  void require_version(std::uint32_t version);

  Id fresh() { return bound_++; }
  void decorate(Id target, spv::Decoration decoration, Words literals = {});
  void decorate_member(Id structure, std::uint32_t member, spv::Decoration decoration,
                       Words literals = {});
  /// Puts the variable in set 0.
  void bind(Id variable, std::uint32_t binding);
  /// Declares a type or a constant, unless there is an equal one.
  Id declare(spv::Op op, Id type, Words operands);
  /// Of an id that `declare` returned.
  Instruction declaration(Id id) const;
  Id type(spv::Op op, Words operands = {}) { return declare(op, 0, std::move(operands)); }
  /// Always a new one, which can have decorations of its own.
  Id struct_type(Words members);
  /// One lane gives the scalar.
  Id vector_type(Id scalar, std::uint32_t lanes);
  Id pointer_type(spv::StorageClass storage, Id pointee);
  Id uint_type(std::uint32_t lanes = 1);
  Id bool_type(std::uint32_t lanes = 1) { return vector_type(type(spv::Op::OpTypeBool), lanes); }
  /// An unsigned constant, with `value` in each lane.
  Id constant(std::uint32_t value, std::uint32_t lanes = 1);
  Id zero(Id type) { return declare(spv::Op::OpConstantNull, type, {}); }
  Id variable(spv::StorageClass storage, Id type, Words initialiser = {});
  /// A private word that starts as zero.
  Id counter();
  /// A buffer in set 0, whose members are `words` words.
  Id buffer(std::uint32_t binding, std::uint32_t words, bool writable);

  void add(const Instruction& instruction);
  Id emit(spv::Op op, Id type, Words operands);
  void effect(spv::Op op, Words operands = {}) { add({op, 0, 0, std::move(operands)}); }
  /// These go around the one block of a function that takes and returns nothing.
  void begin_function(Id function);
  void end_function();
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

 protected:
  std::vector<Instruction>& head() { return head_; }

 private:
  Editor(const Code& code, std::uint32_t dials, bool keeps_debug);

  bool drops(const Instruction& instruction) const {
    return !keeps_debug_ && code_.is_debug(instruction);
  }

  const Code& code_;
  bool keeps_debug_;
  std::uint32_t dials_binding_;
  Id dials_ = 0;
  Id bound_;
  std::uint32_t version_;
  std::vector<Instruction> head_;
  Words globals_;
  Words body_;
  /// By opcode, type and operands.
  std::map<std::tuple<spv::Op, Id, Words>, Id> declared_;
  /// Of each variable that was added.
  std::map<Id, spv::StorageClass> storage_;
};

}  // namespace sinter::device
