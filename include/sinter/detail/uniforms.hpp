// The definitions for the uniforms and the specialisations of sinter.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

/// `c` is a SinterNumber, or has its members.
void pair_number(ToC& /*copy*/, const UniformValue::Number& cpp, auto& c) {
  const auto set = [&]<class T>(const T* value, std::uint32_t kind, T& member) {
    if (value == nullptr) return;
    c.kind = kind;
    member = *value;
  };
  if (const auto* raw = std::get_if<Specialization::Bits>(&cpp)) c.value.natural = raw->bits;
  set(std::get_if<bool>(&cpp), SINTER_NUMBER_BOOLEAN, c.value.boolean);
  set(std::get_if<std::int64_t>(&cpp), SINTER_NUMBER_INTEGER, c.value.integer);
  set(std::get_if<std::uint64_t>(&cpp), SINTER_NUMBER_NATURAL, c.value.natural);
  set(std::get_if<double>(&cpp), SINTER_NUMBER_REAL, c.value.real);
}

void pair_number(FromC& copy, UniformValue::Number& cpp, const auto& c) {
  switch (c.kind) {
    case SINTER_NUMBER_BITS: cpp = Specialization::Bits{c.value.natural}; break;
    case SINTER_NUMBER_BOOLEAN: cpp = c.value.boolean; break;
    case SINTER_NUMBER_INTEGER: cpp = c.value.integer; break;
    case SINTER_NUMBER_NATURAL: cpp = c.value.natural; break;
    case SINTER_NUMBER_REAL: cpp = c.value.real; break;
    default: copy.problem = "a specialisation or a uniform has a number of an unknown kind";
  }
}

inline void pair_members(ToC& copy, const Specialization& cpp, SinterSpecialization& c) {
  if (const auto* id = std::get_if<std::uint32_t>(&cpp.constant)) c.id = *id;
  if (const auto* name = std::get_if<std::string>(&cpp.constant)) c.name = name->c_str();
  pair_number(copy, cpp.value, c);
}

inline void pair_members(FromC& copy, Specialization& cpp, const SinterSpecialization& c) {
  cpp.constant = c.id;
  if (c.name != nullptr) cpp.constant = c.name;
  pair_number(copy, cpp.value, c);
}

void pair_members(auto& copy, Is<UniformValue::Number> auto& cpp, Is<SinterNumber> auto& c) {
  pair_number(copy, cpp, c);
}

SINTER_TWINS(UniformPlace, SinterUniformPlace) {
  SINTER_SAME(push_constants, set, binding, element, offset);
}

SINTER_TWINS(UniformValue, SinterUniformValue) {
  SINTER_SAME(name, place);
  copy(cpp.numbers, c.numbers, c.number_count);
  if constexpr (kMakesC<decltype(copy)>) {
    c.bytes = cpp.bytes.data();
    c.byte_count = cpp.bytes.size();
  } else {
    copy(cpp.bytes, static_cast<const std::uint8_t*>(c.bytes), c.byte_count);
  }
}

SINTER_TWINS(UniformUse, SinterUniformUse) {
  SINTER_SAME(name, place, bytes, loops, branches, work);
}

}  // namespace detail

inline Result<std::vector<UniformValue>> locate_uniforms(std::span<const Module> stages,
                                                         const std::vector<UniformValue>& values,
                                                         bool ignore_missing) {
  std::vector<const SinterModule*> handles;
  handles.reserve(stages.size());
  for (const Module& stage : stages) handles.push_back(stage.handle());
  detail::ToC call;
  SinterUniformValues given = {};
  call(values, given.values, given.count);
  const SinterUniformValues* twin = nullptr;
  if (const SinterError* error = sinter_locate_uniforms(
          handles.data(), handles.size(), given.values, given.count, ignore_missing, &twin)) {
    return detail::take_error(error);
  }
  const detail::Freed<SinterUniformValues> owner(twin);
  std::vector<UniformValue> located;
  detail::FromC()(located, twin->values, twin->count);
  return located;
}

inline Result<std::vector<UniformUse>> rank_uniforms(const Module& module) {
  const SinterUniformUses* twin = nullptr;
  if (const SinterError* error = sinter_rank_uniforms(module.handle(), &twin))
    return detail::take_error(error);
  const detail::Freed<SinterUniformUses> owner(twin);
  std::vector<UniformUse> uses;
  detail::FromC()(uses, twin->uses, twin->count);
  return uses;
}

}  // namespace sinter
