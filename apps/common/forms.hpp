// The words of --avoid.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/split.hpp"
#include "sinter/sinter.hpp"

namespace sinter {

/// The value for `Options::avoid` of a list with commas.
inline Result<std::uint64_t> parse_forms(std::string_view list) {
  struct Form {
    std::string_view name;
    std::uint64_t bit;
  };
  constexpr std::array<Form, 4> kForms = {{{"default-switch", kAvoidDefaultSwitch},
                                           {"undef", kAvoidUndef},
                                           {"struct-phi", kAvoidStructPhi},
                                           {"mixed-sign", kAvoidMixedSign}}};
  const auto mistake = [](std::string_view word) {
    return Error{
        ErrorKind::InvalidOption,
        '\'' + std::string(word) + "' is not default-switch, undef, struct-phi or mixed-sign"};
  };
  std::uint64_t bits = 0;
  for (const std::string& word : split_words(list, ", ")) {
    const auto form = std::ranges::find(kForms, word, &Form::name);
    if (form == kForms.end()) return mistake(word);
    bits |= form->bit;
  }
  if (bits == 0) return mistake(list);
  return bits;
}

}  // namespace sinter
