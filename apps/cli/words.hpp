#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace sinter::cli {

inline bool starts_with_magic(std::string_view contents) {
  return contents.starts_with("\x03\x02\x23\x07") || contents.starts_with("\x07\x23\x02\x03");
}

/// The words of SPIR-V of either byte order, in the machine's. There must be at least one.
inline std::vector<std::uint32_t> to_words(std::span<const std::byte> spirv) {
  constexpr std::uint32_t kMagic = 0x07230203;
  std::vector<std::uint32_t> words(spirv.size() / 4);
  std::memcpy(words.data(), spirv.data(), 4 * words.size());
  if (words.at(0) != kMagic) {
    for (std::uint32_t& word : words) {
      word = std::rotl(word & 0xFF00FF00, 8) | std::rotr(word & 0x00FF00FF, 8);
    }
  }
  return words;
}

}  // namespace sinter::cli
