// Encodes single instructions, hands out ids, and collects the annotations of what is written.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ir/module.hpp"
#include "spirv/binary.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

/// A growing run of instructions.
class Stream {
 public:
  /// Returns the instruction's `operand_words`, for the caller to fill.
  uint32_t* start(Op op, size_t operand_words) {
    if (operand_words >= kMaxInstructionWords)
      unsupported("an Op", grammar::name(op), " too long to write");
    uint32_t* words = words_.extend(1 + operand_words);
    *words = static_cast<uint32_t>(1 + operand_words) << 16 | grammar::info(op).number;
    return words + 1;
  }
  void add(Op op, ir::Words operands) {
    uint32_t* words = start(op, operands.size());
    for (const uint32_t operand : operands) *words++ = operand;
  }
  void append(const Stream& other) { words_.append(other.words_); }
  void clear() { words_.clear(); }
  void reserve(size_t size) { words_.reserve(size); }

  size_t size() const { return words_.size(); }
  std::span<const uint32_t> words() const { return words_; }
  /// For mending a forward reference.
  uint32_t& operator[](size_t index) { return words_[index]; }

  /// What is in force at the end of the stream.
  ir::Location location;

 private:
  SmallVector<uint32_t, 1024> words_;
};

class Emitter {
 public:
  explicit Emitter(const ir::Module& module) : module_(module), ids_(module.value_count()) {}

  uint32_t fresh_id() { return next_id_++; }
  uint32_t id_bound() const { return next_id_; }
  /// Zero for a value that has no id at present.
  uint32_t id(ir::Value value) const { return ids_[value.index()]; }
  void set_id(ir::Value value, uint32_t id) { ids_[value.index()] = id; }
  uint32_t give_id(ir::Value value) { return ids_[value.index()] = fresh_id(); }

  /// Writes an instruction whose operands all have ids, and which has one if it has a result.
  void emit(Stream& out, ir::Value value);
  void encode(Stream& out, const ir::InstSpec& spec, uint32_t result_id);
  /// Writes the names, flags and decorations of a value that has been given an id.
  void annotate(ir::Value value) {
    const ir::Inst& inst = module_[value];
    if (inst.names || inst.decorations || !inst.flags.empty()) write_annotations(inst, id(value));
  }

  /// Brings the OpLine in force up to date.
  void set_line(Stream& out, ir::Value line) {
    if (out.location.line != line) write_line(out, line);
  }
  /// The same, with the debug line and scope, which may stand only among a block's code.
  void set_location(Stream& out, const ir::Location& location);

  const Stream& names() const { return names_; }
  const Stream& decorations() const { return decorations_; }

  struct Import {
    const char* name;
    /// Zero if nothing written uses the set.
    uint32_t id = 0;
  };
  std::span<const Import> imports() const { return imports_; }

 private:
  void write_annotations(const ir::Inst& inst, uint32_t target);
  void write_line(Stream& out, ir::Value line);
  void write(Stream& out, const ir::InstSpec& spec, uint32_t result_id);
  /// `skipped` is 1 for an annotation, which lacks its target.
  void write_operands(uint32_t* words, const ir::InstSpec& spec, size_t skipped) const;

  const ir::Module& module_;
  /// By a value's index. Nothing is added to the module meanwhile.
  SmallVector<uint32_t, 1024> ids_;
  uint32_t next_id_ = 1;
  std::array<Import, 2> imports_ = {{{"GLSL.std.450"}, {"OpenCL.std"}}};
  Stream names_;
  Stream decorations_;
};

}  // namespace sinter::spirv
