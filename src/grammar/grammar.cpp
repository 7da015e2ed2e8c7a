#include "grammar/grammar.hpp"

#include <algorithm>
#include <utility>

namespace sinter::grammar {
namespace {

std::pair<OperandKind, std::string_view> key_of(const tables::Alias& alias) {
  return {alias.kind, tables::kText + alias.name};
}

std::optional<uint32_t> find_alias(OperandKind kind, std::string_view name) {
  const std::span aliases(tables::kAliases, tables::kAliasesSize);
  const auto found = std::lower_bound(
      aliases.begin(), aliases.end(), std::pair(kind, name),
      [](const tables::Alias& alias, const auto& key) { return key_of(alias) < key; });
  if (found == aliases.end() || key_of(*found) != std::pair(kind, name)) return std::nullopt;
  return found->value;
}

}  // namespace

std::optional<Op> op_named(std::string_view name) {
  const std::optional<uint32_t> index = find_alias(OperandKind::Id, name);
  return index ? std::optional(static_cast<Op>(*index)) : std::nullopt;
}

std::string_view name(OperandKind kind) {
  return tables::kText + tables::kKinds[static_cast<int>(kind)].name;
}

const Enumerant* tables::search(const KindInfo& kind, uint32_t value) {
  const Enumerant* first = kEnumerants + kind.first_enumerant;
  const Enumerant* last = first + kind.enumerant_count;
  const Enumerant* found = std::lower_bound(
      first, last, value, [](const Enumerant& entry, uint32_t key) { return entry.value < key; });
  return found != last && found->value == value ? found : nullptr;
}

std::optional<uint32_t> enumerant_named(OperandKind kind, std::string_view name) {
  return find_alias(kind, name);
}

}  // namespace sinter::grammar
