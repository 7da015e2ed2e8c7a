#include "verify/specialization.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "verify/flatten.hpp"

namespace sinter::device {
namespace {

using reflection::SpecConstant;

/// Integers never grow past 3, as they often bound a loop over an array.
double vary(const reflection::Type& type, double value, std::uint32_t variant, std::uint32_t id) {
  if (type.kind == reflection::TypeKind::Float) return value * (0.25 + 0.4 * variant) + 0.125;
  if (type.kind == reflection::TypeKind::Bool) {
    const bool flip = variant == 1 || (variant + id) % 2 == 0;
    return flip == (value == 0) ? 1 : 0;
  }
  if (value >= 0 && value < kSpecializations) return std::fmod(value + variant, kSpecializations);
  return std::trunc(value / (variant + 1));
}

/// The last value for a constant counts.
const Specialization* find_frozen(const Frozen& frozen, const SpecConstant& constant) {
  const Specialization* found = nullptr;
  using Key = decltype(Specialization::constant);
  for (const Specialization& given : frozen.values) {
    if (given.constant == Key(constant.id) || given.constant == Key(constant.name)) found = &given;
  }
  return found;
}

std::uint64_t bits_of(const Field& field, double value) {
  std::uint64_t bits = 0;
  store(std::as_writable_bytes(std::span(&bits, 1)), field, value);
  return bits;
}

std::uint64_t bits_of(const Field& field, const Specialization& given) {
  const auto convert = [&]<class Value>(Value value) -> std::uint64_t {
    if constexpr (std::is_same_v<Value, Specialization::Bits>) {
      return value.bits;
    } else if (std::is_integral_v<Value> && field.is_integer()) {
      return static_cast<std::uint64_t>(value);
    } else {
      return bits_of(field, static_cast<double>(value));
    }
  };
  return std::visit(convert, given.value);
}

/// GLSL's `local_size_x_id` declares a constant again, with a default of 1. Where an id has several
/// defaults, an application sets it, and the largest is the one that the code was written for.
std::optional<std::uint64_t> agreed_default(const Stage& stage, const SpecConstant& constant) {
  std::set<std::uint64_t> defaults;
  for (const SpecConstant& other : stage.module().spec_constants) {
    if (other.id == constant.id) defaults.insert(other.default_value);
  }
  return defaults.size() > 1 ? std::optional(*defaults.rbegin()) : std::nullopt;
}

}  // namespace

std::vector<std::uint32_t> free_constants(const Program& program, const Frozen& frozen) {
  std::set<std::uint32_t> fixed;
  std::vector<std::uint32_t> ids;
  for (const Stage& stage : program) {
    for (const SpecConstant& constant : stage.module().spec_constants) {
      ids.push_back(constant.id);
      if (frozen.all || constant.sets_size || find_frozen(frozen, constant) != nullptr) {
        fixed.insert(constant.id);
      }
    }
  }
  std::erase_if(ids, [&](std::uint32_t id) { return fixed.contains(id); });
  return ids;
}

std::vector<Specialization> declared_by(const Binary& binary, const Frozen& frozen) {
  std::vector<Specialization> values;
  for (const SpecConstant& constant : binary.reflection.spec_constants) {
    if (const Specialization* given = find_frozen(frozen, constant)) values.push_back(*given);
  }
  return values;
}

SpecializationData make_specialization(const Program& program, const Frozen& frozen,
                                       std::uint32_t variant, const ChosenConstants& chosen) {
  const std::vector<std::uint32_t> free = free_constants(program, frozen);
  SpecializationData result;
  std::set<std::uint32_t> done;
  for (const Stage& stage : program) {
    for (const SpecConstant& constant : stage.module().spec_constants) {
      const Specialization* given = find_frozen(frozen, constant);
      const auto choice = std::find_if(chosen.rbegin(), chosen.rend(),
                                       [&](const auto& pair) { return pair.first == constant.id; });
      const bool varies = variant != 0 && std::ranges::count(free, constant.id) != 0;
      const auto agreed = frozen.all ? std::nullopt : agreed_default(stage, constant);
      if ((given == nullptr && choice == chosen.rend() && !varies && !agreed) ||
          !done.insert(constant.id).second) {
        continue;
      }
      const reflection::Type& type = stage.module().types[constant.type];
      // A boolean has no width of its own, and is given as a VkBool32.
      const Field field{.bits = static_cast<std::uint8_t>(type.bits == 0 ? 32 : type.bits),
                        .encoding = encoding_of(type)};
      const double usual = load(std::as_bytes(std::span(&constant.default_value, 1)), field);
      std::uint64_t bits =
          varies ? bits_of(field, vary(type, usual, variant, constant.id)) : agreed.value_or(0);
      if (choice != chosen.rend()) bits = bits_of(field, choice->second);
      if (given != nullptr) bits = bits_of(field, *given);
      result.entries.push_back({constant.id, count_of(result.data), field.bits / 8U});
      std::ranges::copy(std::as_bytes(std::span(&bits, 1)), std::back_inserter(result.data));
    }
  }
  return result;
}

}  // namespace sinter::device
