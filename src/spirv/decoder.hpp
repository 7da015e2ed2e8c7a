// Turns SPIR-V ids into values, and single instructions into InstSpecs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/debug_info.hpp"
#include "ir/module.hpp"
#include "spirv/binary.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

class Decoder {
 public:
  Decoder(ir::Module& module, uint32_t id_bound) : module_(module), entries_(id_bound) {}

  /// Makes the instruction, in no region, and gives it its id. An operand that is not defined yet
  /// is a Nop.
  ir::Value define(RawInst raw, Op op);
  /// Takes away the id of an instruction that nothing may use, with what that id brought.
  void disown(RawInst raw);
  /// The set that an extended instruction names, unless that id is no import.
  std::optional<ir::ExtSet> ext_set_of(RawInst raw);
  /// Discards an OpExtInst, and returns true, if it is of a legacy debug set.
  bool skip_legacy_debug_info(RawInst raw);
  /// spirv-val lets lines and debug info stand in a function but outside its blocks, where they
  /// describe no code. Discards such an instruction, and returns whether `raw` was one.
  bool skip_stray_debug_info(RawInst raw);
  /// Decodes an annotation, without its target. This and the next are good until the next call.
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
  ir::Value claim(uint32_t id) {
    if (entry_of(id) != 0) return claim_mentioned(id);
    const ir::Value value = module_.reserve();
    entries_[id] = value.index();
    return value;
  }
  /// Makes `id`, once claimed, another name for `value`.
  void alias(uint32_t id, ir::Value value) { entries_[id] = value.index(); }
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
    if (size_t{id} - 1 >= entries_.size() - 1) invalid("id ", id, " is outside the module's bound");
    return entries_[id];
  }
  ir::Value mention_slowly(uint32_t id);
  ir::Value claim_mentioned(uint32_t id) const;
  /// The op of an OpExtInst, and its operands, which for an op of its own lack the first two.
  Op find_extended_op(std::span<const uint32_t>& words);
  void define_by_grammar(ir::Value value, Op op, ir::Value type, std::span<const uint32_t> words);
  ir::InstSpec sort_words(Op op, std::span<const grammar::Operand> layout,
                          std::span<const uint32_t> words);

  ir::Module& module_;
  SmallVector<uint32_t, 1024> entries_;
  /// The ids that were mentioned before their definition.
  SmallVector<uint32_t> early_;
  SmallVector<ir::Value> operands_;
  SmallVector<uint32_t> literals_;
};

[[gnu::always_inline]] inline ir::Value Decoder::define(RawInst raw, Op op) {
  const bool has_type = grammar::has(op, Trait::HasType);
  const bool has_result = grammar::has(op, Trait::HasResult);
  std::span<const uint32_t> words = raw.from(size_t{has_type} + size_t{has_result});
  const ir::Value type = has_type ? mention(raw.words()[0]) : ir::Value();
  const ir::Value value = has_result ? claim(raw.words()[has_type]) : module_.reserve();
  if (op == Op::ExtInst) op = find_extended_op(words);

  const grammar::OpInfo& info = grammar::info(op);
  if (words.size() < info.min_operands || words.size() > info.plain_operands) {
    define_by_grammar(value, op, type, words);
    return value;
  }
  const size_t ids = std::min<size_t>(words.size(), info.leading_ids);
  ir::Value* out = module_.lay_out(value, op, type, ids, words.size() - ids);
  for (size_t i = 0; i < words.size(); ++i)
    out[i] = i < ids ? mention(words[i]) : ir::Value(words[i]);
  return value;
}

}  // namespace sinter::spirv
