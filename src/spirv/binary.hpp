// The physical layout of a SPIR-V module.
#pragma once

#include <cstdint>
#include <span>

#include "grammar/grammar.hpp"
#include "support/failure.hpp"

namespace sinter::spirv {

using grammar::Op;
using grammar::Trait;

inline constexpr uint32_t kMagic = 0x07230203;
inline constexpr uint32_t kHeaderWords = 5;
inline constexpr uint32_t kNewestVersion = 0x10600;
/// SPIR-V's universal limit.
inline constexpr uint32_t kMaxIdBound = 0x3FFFFF;
inline constexpr uint32_t kMaxInstructionWords = 0xFFFF;

inline bool is_line(Op op) { return op == Op::Line || op == Op::NoLine; }

/// An instruction in a module whose framing has been checked.
class RawInst {
 public:
  RawInst() = default;
  explicit RawInst(const uint32_t* words) : words_(words) {}

  explicit operator bool() const { return words_ != nullptr; }
  bool operator==(const RawInst&) const = default;

  Op op() const {
    const std::optional<Op> known = grammar::core_op(*words_ & 0xFFFF);
    if (!known)
      unsupported("unknown opcode ", *words_ & 0xFFFF, ": newer than this build's grammar");
    return *known;
  }
  RawInst next() const { return RawInst(words_ + (*words_ >> 16)); }

  /// Every word after the first.
  std::span<const uint32_t> words() const { return {words_ + 1, (*words_ >> 16) - 1}; }
  uint32_t word(size_t index) const {
    if (index >= words().size()) too_short();
    return words_[1 + index];
  }
  /// Of an instruction that has one.
  uint32_t result_id() const { return word(grammar::has(op(), Trait::HasType) ? 1 : 0); }
  /// The words from `index` on.
  std::span<const uint32_t> from(size_t index) const {
    if (index > words().size()) too_short();
    return words().subspan(index);
  }

 private:
  [[noreturn]] void too_short() const {
    invalid("Op", grammar::name(op()), " has too few operands");
  }

  const uint32_t* words_ = nullptr;
};

}  // namespace sinter::spirv
