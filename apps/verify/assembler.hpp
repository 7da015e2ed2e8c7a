// Writes the small shaders that verification adds. It shares no code with the writer under test.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

#include "sinter/reflection.hpp"

namespace sinter::device {

/// Builds a SPIR-V 1.3 module whose one function, `main`, is a single block.
class Assembler {
 public:
  using Id = std::uint32_t;

  /// An id, a literal or an enumerant.
  struct Word {
    template <class T>
    Word(T operand) : value(static_cast<std::uint32_t>(operand)) {}
    std::uint32_t value;
  };
  using Words = std::vector<Word>;

  explicit Assembler(spv::ExecutionModel model);

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void set_mode(spv::ExecutionMode mode, Words operands = {});
  void decorate(Id target, spv::Decoration decoration, Words operands = {});
  void decorate_slot(Id variable, const reflection::Slot& slot);

  /// Equal operands give the same type.
  Id type(spv::Op op, const Words& operands = {});
  Id type(const Reflection& module, reflection::TypeIndex index);
  Id uint_type() { return type(spv::Op::OpTypeInt, {32, 0}); }
  Id float_type() { return type(spv::Op::OpTypeFloat, {32}); }
  Id vector_type(Id component, std::uint32_t length);
  Id pointer_type(spv::StorageClass storage, Id pointee);
  Id constant(Id type, std::uint32_t bits);
  Id uint_constant(std::uint32_t value) { return constant(uint_type(), value); }

  Id variable(spv::StorageClass storage, Id type);
  Id built_in(spv::StorageClass storage, Id type, spv::BuiltIn built_in);
  /// A storage buffer of words in set 0.
  Id word_buffer(std::uint32_t binding, bool read_only);

  /// Appends an instruction to `main`.
  Id value(spv::Op op, Id type, Words operands);
  void effect(spv::Op op, const Words& operands = {});
  /// A pointer to the word at `base + offset`.
  Id word_pointer(Id buffer, Id base, std::uint32_t offset);

  std::vector<std::uint32_t> finish();

 private:
  using Section = std::vector<std::uint32_t>;

  static void append(Section& section, spv::Op op, const Words& operands);
  Id struct_type(const Reflection& module, const reflection::Type& from);

  static constexpr Id kMain = 1;
  Id next_id_ = kMain + 1;
  spv::ExecutionModel model_;
  std::set<spv::Capability> capabilities_;
  Words interface_;
  Section modes_;
  Section decorations_;
  Section globals_;
  Section body_;
  std::map<Section, Id> interned_;
  std::map<const reflection::Type*, Id> structs_;
};

}  // namespace sinter::device
