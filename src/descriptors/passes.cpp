#include "descriptors/passes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <vector>

#include "descriptors/steps.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::descriptors {
namespace {

using namespace ir;

std::optional<uint32_t> parse_number(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const char* const last = text.data() + text.size();
  uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (is_hex ? 2 : 0), last, number, is_hex ? 16 : 10);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

/// `form` is for the message, such as "FROM:TO".
std::array<uint32_t, 2> parse_pair(std::string_view text, const char* form) {
  const size_t colon = text.find(':');
  const std::optional<uint32_t> first = parse_number(text.substr(0, colon));
  const std::optional<uint32_t> second =
      colon != text.npos ? parse_number(text.substr(colon + 1)) : std::nullopt;
  if (!first || !second) fail(ErrorKind::InvalidOption, "'", printable(text), "' is not ", form);
  return {*first, *second};
}

std::set<Binding> parse_bindings(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::set<Binding> bindings;
  do {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
    const auto [set, binding] = parse_pair(word, "SET:BINDING");
    bindings.insert({set, binding});
    text.remove_prefix(word.size());
  } while (text.find_first_not_of(kBlanks) != text.npos);
  return bindings;
}

std::vector<Descriptor> aggregates_of(const Module& module, Aggregates kinds) {
  std::vector<Descriptor> found = descriptors_of(module);
  std::erase_if(found, [&](const Descriptor& each) {
    return part_count(module, pointee_of(module, each.variable), kinds) == 0;
  });
  return found;
}

void flatten_in_place(Module& module, Aggregates kinds) {
  flatten(module, aggregates_of(module, kinds), kinds, Declare::UsedOrListed);
}

/// The pointers that are loaded from, as they are or through copies.
IdSet<Value> loaded_pointers(const Module& module) {
  IdSet<Value> loaded;
  walk(module, [&](Value /*value*/, const Inst& inst) {
    if (inst.op != Op::Load) return;
    for (Value at = inst.pointer(); !loaded.contains(at);) {
      loaded.insert(at);
      if (module[at].op == Op::CopyObject) at = module[at].operand(0);
    }
  });
  return loaded;
}

}  // namespace

void switch_on_all_indices(Module& module) {
  std::vector<Value> variables;
  for (const Descriptor& each : aggregates_of(module, kAllAggregates))
    variables.push_back(each.variable);
  switch_on_indices(module, variables, kAllAggregates);
}

void flatten_arrays(Module& module) { flatten_in_place(module, Aggregate::Array); }
void flatten_structs(Module& module) { flatten_in_place(module, Aggregate::Struct); }
void flatten_all(Module& module) { flatten_in_place(module, kAllAggregates); }

void split_all_samplers(Module& module) {
  std::vector<Descriptor> combined = descriptors_of(module);
  std::erase_if(combined, [&](const Descriptor& each) {
    return element_of(module, each.variable).op != Op::TypeSampledImage;
  });
  split_samplers(module, combined);
}

void combine_samplers_at(Module& module, std::string_view bindings) {
  const std::set<Binding> chosen = parse_bindings(bindings);
  const IdSet<Value> loaded = loaded_pointers(module);
  Combining combining;
  for (const auto& [variable, binding] : descriptors_of(module)) {
    if (!chosen.contains(binding)) continue;
    const Inst& type = module[pointee_of(module, variable)];
    if (type.op == Op::TypeSampler) combining.samplers.push_back(variable);
    if (!takes_sampler(type) || !loaded.contains(variable)) continue;
    combining.images.push_back(variable);
    combining.pairs.push_back({binding, binding, binding});
  }
  combine_samplers(module, combining);
}

void move_set(Module& module, std::string_view sets) {
  const auto [from, to] = parse_pair(sets, "FROM:TO");
  for (const auto& [variable, binding] : descriptors_of(module)) {
    if (binding.set == from) rebind(module, variable, {to, binding.binding});
  }
}

}  // namespace sinter::descriptors
