#pragma once

#include <cstdint>
#include <type_traits>

namespace sinter {

/// A set of the single-bit enumerators of `Bit`.
template <class Bit>
class BitMask {
 public:
  using Bits = std::underlying_type_t<Bit>;

  constexpr BitMask() = default;
  template <class... Rest>
  constexpr BitMask(Bit first, Rest... rest)
      : bits_(static_cast<Bits>((static_cast<Bits>(first) | ... | static_cast<Bits>(rest)))) {}
  static constexpr BitMask from_bits(Bits bits) { return BitMask(static_cast<Bit>(bits)); }

  constexpr Bits bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  /// Whether any bit of `other` is set.
  constexpr bool has(BitMask other) const { return (bits_ & other.bits_) != 0; }
  constexpr BitMask without(BitMask other) const { return of(bits_ & ~other.bits_); }
  constexpr BitMask operator|(BitMask other) const { return of(bits_ | other.bits_); }
  constexpr BitMask operator&(BitMask other) const { return of(bits_ & other.bits_); }
  constexpr BitMask& operator|=(BitMask other) { return *this = *this | other; }
  constexpr bool operator==(const BitMask&) const = default;

 private:
  static constexpr BitMask of(auto promoted) { return from_bits(static_cast<Bits>(promoted)); }

  Bits bits_ = 0;
};

/// The word in which SPIR-V spells a mask of these enumerators.
template <class... Bits>
constexpr uint32_t mask_of(Bits... bits) {
  return (static_cast<uint32_t>(bits) | ...);
}

}  // namespace sinter
