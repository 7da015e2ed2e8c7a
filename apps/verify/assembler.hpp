// Writes the small shaders that verification adds.
#pragma once

#include <cstdint>
#include <map>

#include "sinter/reflection.hpp"
#include "verify/editor.hpp"

namespace sinter::device {

/// Edits an empty SPIR-V 1.3 module, whose one function, `main`, is a single block.
class Assembler : public Editor {
 public:
  explicit Assembler(spv::ExecutionModel model);

  void set_mode(spv::ExecutionMode mode, Words operands = {});

  Id float_type() { return type(spv::Op::OpTypeFloat, {32}); }
  Id type_like(const Reflection& module, reflection::TypeIndex index);
  /// An input or an output.
  Id port(spv::StorageClass storage, Id type, const reflection::Slot& slot);
  Id load_built_in(Id type, spv::BuiltIn built_in);
  /// A storage buffer in set 0, of any number of words.
  Id word_buffer(std::uint32_t binding, bool read_only);

  /// Ends `main`, and returns the module.
  Words assemble();

 private:
  Id struct_like(const Reflection& module, const reflection::Type& from);

  Id main_;
  std::map<const reflection::Type*, Id> structs_;
};

}  // namespace sinter::device
