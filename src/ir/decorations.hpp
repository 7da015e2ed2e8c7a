// Reading and adding the annotations that hang from an instruction, and SPIR-V's strings.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/module.hpp"

namespace sinter::ir {

inline constexpr std::array<std::pair<Flag, grammar::Decoration>, 5> kFlagDecorations = {{
    {Flag::NoContraction, grammar::Decoration::NoContraction},
    {Flag::RelaxedPrecision, grammar::Decoration::RelaxedPrecision},
    {Flag::NonUniform, grammar::Decoration::NonUniform},
    {Flag::NoSignedWrap, grammar::Decoration::NoSignedWrap},
    {Flag::NoUnsignedWrap, grammar::Decoration::NoUnsignedWrap},
}};

inline Flags flag_for(grammar::Decoration decoration) {
  for (const auto& [flag, spelling] : kFlagDecorations) {
    if (spelling == decoration) return flag;
  }
  return {};
}

/// Whether `inst` means no more than its op and operands say, so that a pass may look through it.
inline bool is_transparent(const Inst& inst) {
  return !inst.decorations && !inst.flags.has(Flag::NonUniform);
}

/// The first literal of such an annotation is the member's index.
inline bool is_on_member(Op op) {
  return op == Op::MemberDecorate || op == Op::MemberDecorateString ||
         op == Op::MemberDecorateIdEXT || op == Op::MemberName;
}

/// A name or a decoration of one target.
inline bool is_annotation(Op op) {
  return op == Op::Name || op == Op::Decorate || op == Op::DecorateId || op == Op::DecorateString ||
         is_on_member(op);
}

inline grammar::Decoration decoration_of(const InstSpec& annotation) {
  return grammar::Decoration{annotation.literals[is_on_member(annotation.op) ? 1 : 0]};
}

/// Returns the literal parameters of a decoration on `target` or, if given, on its `member`.
std::optional<Words> find_decoration(const Module& module, Value target,
                                     grammar::Decoration decoration,
                                     std::optional<uint32_t> member = {});
/// The first of those parameters.
inline std::optional<uint32_t> decoration_value(const Module& module, Value target,
                                                grammar::Decoration decoration,
                                                std::optional<uint32_t> member = {}) {
  const std::optional<Words> words = find_decoration(module, target, decoration, member);
  return words && !words->empty() ? std::optional(words->front()) : std::nullopt;
}
inline std::optional<grammar::BuiltIn> built_in_of(const Module& module, Value target,
                                                   std::optional<uint32_t> member = {}) {
  const auto number = decoration_value(module, target, grammar::Decoration::BuiltIn, member);
  return number ? std::optional(grammar::BuiltIn{*number}) : std::nullopt;
}

/// Whether `target`, or any member of it, has `decoration`.
bool has_decoration(const Module& module, Value target, grammar::Decoration decoration);

/// Empty if there is none.
std::string name_of(const Module& module, Value target, std::optional<uint32_t> member = {});

/// The decoration's parameters must all be literals.
void decorate(Module& module, Value target, grammar::Decoration decoration, Words parameters = {});
void decorate_member(Module& module, Value type, uint32_t member, grammar::Decoration decoration,
                     Words parameters = {});
void give_name(Module& module, Value target, std::string_view name);
/// Asks `keep` once of each decoration. Copies of an instruction share a list, so any change makes
/// a new one.
void filter_decorations(Module& module, Value target, const std::function<bool(const Inst&)>& keep);

/// A string ends in the first word that has a zero byte.
inline bool ends_string(uint32_t word) { return ((word - 0x01010101) & ~word & 0x80808080) != 0; }
/// The string at the start of `words`, which takes `size() / 4 + 1` of them.
std::string decode_string(Words words);
void encode_string(std::string_view text, std::vector<uint32_t>& words);

}  // namespace sinter::ir
