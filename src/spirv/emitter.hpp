// Encodes single instructions, hands out ids, and collects the annotations of what is written.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "ir/module.hpp"
#include "spirv/binary.hpp"

namespace sinter::spirv {

/// A growing run of instructions.
class Stream {
 public:
  /// Returns the instruction's `operand_words`, for the caller to fill.
  uint32_t* start(Op op, size_t operand_words) {
    if (operand_words >= kMaxInstructionWords)
      unsupported("an Op", grammar::name(op), " too long to write");
    uint32_t* words = extend(1 + operand_words);
    *words = static_cast<uint32_t>(1 + operand_words) << 16 | grammar::info(op).number;
    return words + 1;
  }
  void add(Op op, ir::Words operands) {
    std::copy(operands.begin(), operands.end(), start(op, operands.size()));
  }
  void append(const Stream& other) {
    std::copy_n(other.words_.get(), other.size_, extend(other.size_));
  }
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  std::span<const uint32_t> words() const { return {words_.get(), size_}; }
  /// For mending a forward reference.
  uint32_t& operator[](size_t index) { return words_[index]; }

  /// What is in force at the end of the stream.
  ir::Location location;

 private:
  uint32_t* extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      grow(size_ + count);
    }
    size_ += count;
    return words_.get() + size_ - count;
  }
  void grow(size_t needed);

  std::unique_ptr<uint32_t[]> words_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

class Emitter {
 public:
  explicit Emitter(const ir::Module& module) : module_(module), ids_(module.value_count()) {}

  uint32_t fresh_id() { return next_id_++; }
  uint32_t id_bound() const { return next_id_; }
  /// Zero for a value that has no id at present.
  uint32_t id(ir::Value value) const { return ids_.get(value); }
  void set_id(ir::Value value, uint32_t id) { ids_[value] = id; }
  uint32_t give_id(ir::Value value) { return ids_[value] = fresh_id(); }

  /// Writes an instruction whose operands all have ids, and which has one if it has a result.
  void emit(Stream& out, ir::Value value) {
    const ir::Inst& inst = module_[value];
    encode(out, inst.spec(), id(value));
    annotate(value);
  }
  void encode(Stream& out, const ir::InstSpec& spec, uint32_t result_id);
  /// Writes the names, flags and decorations of a value that has been given an id.
  void annotate(ir::Value value) {
    const ir::Inst& inst = module_[value];
    if (inst.names || inst.decorations || !inst.flags.empty()) write_annotations(inst, id(value));
  }

  /// Brings the OpLine in force up to date.
  void set_line(Stream& out, ir::Value line);
  /// The same, with the debug line and scope, which may stand only among a block's code.
  void set_location(Stream& out, const ir::Location& location);

  const Stream& names() const { return names_; }
  const Stream& decorations() const { return decorations_; }
  /// Zero if nothing written uses GLSL.std.450.
  uint32_t glsl_import_id() const { return glsl_import_id_; }

 private:
  void write_annotations(const ir::Inst& inst, uint32_t target);
  void write_operands(uint32_t* words, const ir::InstSpec& spec,
                      std::span<const grammar::Operand> layout) const;

  const ir::Module& module_;
  IdMap<ir::Value, uint32_t> ids_;
  uint32_t next_id_ = 1;
  uint32_t glsl_import_id_ = 0;
  Stream names_;
  Stream decorations_;
};

}  // namespace sinter::spirv
