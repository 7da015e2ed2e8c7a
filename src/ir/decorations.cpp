#include "ir/decorations.hpp"

#include <algorithm>
#include <bit>

namespace sinter::ir {
namespace {

/// The literals after the member's index, if the annotation is about the thing asked for.
std::optional<Words> if_about(const Inst& annotation, std::optional<uint32_t> member) {
  if (is_on_member(annotation.op) != member.has_value()) return std::nullopt;
  if (member && annotation.literal(0) != *member) return std::nullopt;
  return annotation.literals().subspan(member ? 1 : 0);
}

}  // namespace

std::optional<Words> find_decoration(const Module& module, Value target,
                                     grammar::Decoration decoration,
                                     std::optional<uint32_t> member) {
  for (const Value annotation : module.list(module[target].decorations)) {
    const std::optional<Words> words = if_about(module[annotation], member);
    if (words && grammar::Decoration{words->front()} == decoration) return words->subspan(1);
  }
  return std::nullopt;
}

bool has_decoration(const Module& module, Value target, grammar::Decoration decoration) {
  for (const Value annotation : module.list(module[target].decorations)) {
    if (decoration_of(module[annotation].spec()) == decoration) return true;
  }
  return false;
}

std::string name_of(const Module& module, Value target, std::optional<uint32_t> member) {
  for (const Value name : module.list(module[target].names)) {
    if (const std::optional<Words> words = if_about(module[name], member)) {
      return decode_string(*words);
    }
  }
  return {};
}

void decorate(Module& module, Value target, grammar::Decoration decoration, Words parameters) {
  std::vector<uint32_t> words = {static_cast<uint32_t>(decoration)};
  words.insert(words.end(), parameters.begin(), parameters.end());
  module.annotate(target, {Op::Decorate, {}, {}, words});
}

void decorate_member(Module& module, Value type, uint32_t member, grammar::Decoration decoration,
                     Words parameters) {
  std::vector<uint32_t> words = {member, static_cast<uint32_t>(decoration)};
  words.insert(words.end(), parameters.begin(), parameters.end());
  module.annotate(type, {Op::MemberDecorate, {}, {}, words});
}

void give_name(Module& module, Value target, std::string_view name) {
  std::vector<uint32_t> words;
  encode_string(name, words);
  module.annotate(target, {Op::Name, {}, {}, words});
}

void filter_decorations(Module& module, Value target,
                        const std::function<bool(const Inst&)>& keep) {
  std::vector<Value> kept;
  size_t count = 0;
  for (const Value annotation : module.list(module[target].decorations)) {
    ++count;
    if (keep(module[annotation])) kept.push_back(annotation);
  }
  if (kept.size() == count) return;
  module.edit(target).decorations = {};
  for (const Value annotation : kept) module.annotate(target, module[annotation].spec());
}

std::string decode_string(Words words) {
  std::string text;
  for (const uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) {
      const auto byte = static_cast<char>(word >> shift);
      if (byte == 0) return text;
      text += byte;
    }
  }
  return text;
}

void encode_string(std::string_view text, std::vector<uint32_t>& words) {
  const size_t first = words.size();
  words.resize(first + text.size() / 4 + 1);
  static_assert(std::endian::native == std::endian::little);
  std::ranges::copy(text, reinterpret_cast<char*>(&words[first]));
}

}  // namespace sinter::ir
