// Turns SPIR-V ids into values, and single instructions into InstSpecs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/debug_info.hpp"
#include "ir/module.hpp"
#include "spirv/binary.hpp"

namespace sinter::spirv {

class Decoder {
 public:
  struct Decoded {
    ir::InstSpec spec;
    /// The operands of `spec`, for the caller to amend. One that is not defined yet is a Nop.
    std::span<ir::Value> operands;
    /// Zero if there is none.
    uint32_t result_id;
  };

  Decoder(ir::Module& module, uint32_t id_bound) : module_(module), entries_(id_bound) {}

  /// The result is good until the next call.
  Decoded decode(RawInst raw, Op op);
  /// Discards an OpExtInst, and returns true, if it is of a legacy debug set.
  bool skip_legacy_debug_info(RawInst raw);
  /// spirv-val lets lines and debug info stand in a function but outside its blocks, where they
  /// describe no code. Discards such an instruction, and returns whether `raw` was one.
  bool skip_stray_debug_info(RawInst raw);
  /// Decodes an annotation, without its target.
  ir::InstSpec decode_annotation(RawInst raw, Op op);

  /// The control mask of a merge instruction, with its parameters, after `labels` ids.
  ir::Words decode_control(RawInst raw, size_t labels);

  /// The value that `id` names, which is reserved if this is its first mention.
  ir::Value mention(uint32_t id) {
    const uint32_t entry = entry_of(id);
    // Unsigned wrap-around makes one test of "unseen" and "label".
    return entry - 1 < kLabel - 1 ? ir::Value(entry) : mention_slowly(id);
  }
  /// The reserved value, with any annotations, for an id that is now being defined.
  ir::Value claim(uint32_t id);
  /// Makes `id`, once claimed, another name for `value`.
  void alias(uint32_t id, ir::Value value) { entries_[id] = value.index(); }
  /// Makes the instruction, in no region.
  ir::Value define(const Decoded& decoded);
  /// Records that `id` is defined by something that has no place in the IR.
  void discard(uint32_t id) { define_label(id, kNoBlock); }

  void define_label(uint32_t id, uint32_t block);
  std::optional<uint32_t> block_of(uint32_t id) const;

  /// Fails with the id of `value`, which was used but is not defined.
  [[noreturn]] void reject_undefined(ir::Value value) const;
  /// Fails unless every id that was mentioned has been defined.
  void check_all_defined() const;

 private:
  // An entry is zero, a value's index, or kLabel plus a block's index.
  static constexpr uint32_t kLabel = uint32_t{1} << 31;
  static constexpr uint32_t kNoBlock = kLabel - 1;

  uint32_t entry_of(uint32_t id) const {
    if (id - 1 >= entries_.size() - 1) invalid("id ", id, " is outside the module's bound");
    return entries_[id];
  }
  ir::Value mention_slowly(uint32_t id);
  /// The set that an extended instruction names, unless that id is no import.
  std::optional<ir::ExtSet> ext_set_of(RawInst raw);
  void decode_operands(Op op, std::span<const grammar::Operand> layout,
                       std::span<const uint32_t> words, Decoded& decoded);
  std::span<ir::Value> operand_buffer(size_t size);
  void grow_buffers(size_t size);

  ir::Module& module_;
  std::vector<uint32_t> entries_;
  /// The ids that were mentioned before their definition.
  std::vector<uint32_t> early_;
  std::vector<ir::Value> operands_;
  std::vector<uint32_t> literals_;
};

}  // namespace sinter::spirv
