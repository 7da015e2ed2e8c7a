#include "lower/bindings/tables.hpp"

#include <algorithm>
#include <utility>

#include "ir/types.hpp"
#include "lower/shader.hpp"
#include "stage/types.hpp"

namespace sinter::lowering::bindings {

using namespace descriptors;
using namespace ir;

template <class Entry>
void Table<Entry>::add(size_t index, Binding binding) {
  if (!indices_.emplace(binding, index).second)
    bad_state(key_at(index), binding.text(), " is named by ", key_of(binding), " too");
}

CombineTable::CombineTable(std::span<const state::CombinedSampler> entries)
    : Table("combineSamplers", entries) {
  std::set<std::pair<Binding, Binding>> halves;
  std::set<std::pair<Binding, Binding>> targets;
  for (size_t i = 0; i < entries.size(); ++i) {
    const state::CombinedSampler& entry = entries[i];
    const Pair pair = {{entry.set, entry.binding},
                       {entry.sampler_set.value_or(entry.set), entry.sampler_binding},
                       {entry.set, entry.new_binding.value_or(entry.binding)},
                       std::max(entry.sampler_count, 1U)};
    if (!halves.emplace(pair.image, pair.sampler).second)
      bad_state(key_at(i), "an earlier entry has the same image and sampler");
    if (!targets.emplace(pair.image, pair.combined).second)
      bad_state(key_at(i), "an earlier entry has the same image, so give another newBinding");
    pairs_.push_back(pair);
    indices_.emplace(pair.image, i);
    samplers_[pair.sampler].push_back(i);
  }
}

void CombineTable::check_sampler(const ir::Module& module, const Descriptor& sampler) const {
  const Value type = pointee_of(module, sampler.variable);
  if (!is_array(module[type])) return;
  for (const size_t i : samplers_.at(sampler.binding)) {
    if (module[type].operand(0) != innermost_element(module, type))
      bad_state(key_at(i), describe(module, sampler.variable), " is an array of arrays");
    // Without a fixed length, it is enough that one was given.
    const std::optional<uint32_t> length = member_count(module, type);
    if (entries_[i].sampler_count >= length.value_or(1) || length == 1U) continue;
    bad_state(key_at(i) + ".samplerCount", "must be the length of the array ",
              describe(module, sampler.variable));
  }
}

Changes CombineTable::apply(ir::Module& module, const std::set<Binding>& /*held*/) const {
  Combining combining = {.pairs = pairs_, .removes_samplers = true};
  Changes changes;
  std::vector<Descriptor> samplers;
  for (const Descriptor& descriptor : descriptors_of(module)) {
    const auto [variable, binding] = descriptor;
    const Inst& element = element_of(module, variable);
    if (element.op == Op::TypeSampler && samplers_.contains(binding)) {
      check_sampler(module, descriptor);
      combining.samplers.push_back(variable);
      samplers.push_back(descriptor);
    } else if (find(binding) != nullptr) {
      if (!takes_sampler(element))
        bad_state(key_of(binding), describe(module, variable), " is not a sampled image");
      const Inst& type = module[pointee_of(module, variable)];
      if (is_array(type) && is_array(module[type.operand(0)]))
        bad_state(key_of(binding), describe(module, variable), " is an array of arrays");
      combining.images.push_back(variable);
      changes.vacated.insert(binding);
    } else if (samplers_.contains(binding) && !takes_sampler(element) &&
               element.op != Op::TypeSampledImage) {
      // Those two may stand for a combined descriptor, which has a sampler.
      bad_state(key_at(samplers_.at(binding).front()) + ".samplerBinding",
                describe(module, variable), " is not a sampler");
    }
  }
  for (const Combined& made : combine_samplers(module, combining)) {
    const Pair& pair = pairs_[made.pair];
    const auto count = made.is_array ? std::optional(pair.sampler_count) : std::nullopt;
    changes.transfers.push_back({pair.image, pair.combined, Topic::ImagePart, {}, count});
    changes.transfers.push_back({pair.sampler, pair.combined, Topic::SamplerPart, {}, count, true});
  }
  for (const auto& [variable, binding] : samplers) {
    if (!module[variable].parent) changes.vacated.insert(binding);
  }
  // A sampler that is still used with other images keeps its binding, even from its own image.
  for (const auto& [variable, binding] : samplers) {
    if (module[variable].parent) changes.vacated.erase(binding);
  }
  return changes;
}

SplitTable::SplitTable(std::span<const state::SplitSampler> entries)
    : Table("splitSamplers", entries) {
  for (size_t i = 0; i < entries.size(); ++i) add(i, {entries[i].set, entries[i].binding});
}

Changes SplitTable::apply(ir::Module& module, const std::set<Binding>& /*held*/) const {
  Changes changes;
  std::vector<Move> moves;
  for (const auto& [variable, binding] : descriptors_of(module)) {
    const state::SplitSampler* entry = find(binding);
    if (entry == nullptr) continue;
    const Binding to = {entry->sampler_set.value_or(entry->set), entry->sampler_binding};
    // A shader may reach a combined descriptor through a variable of either half.
    const Inst& element = element_of(module, variable);
    const bool is_both = element.op == Op::TypeSampledImage;
    const bool has_image = takes_sampler(is_both ? module[element.operand(0)] : element);
    if (!has_image && element.op != Op::TypeSampler)
      bad_state(key_of(binding), describe(module, variable), " is not a combined image sampler");
    if (is_both) moves.push_back({variable, to});
    if (!has_image) rebind(module, variable, to);
    if (has_image) changes.transfers.push_back({binding, binding, Topic::ImagePart});
    if (is_both || !has_image) changes.transfers.push_back({binding, to, Topic::SamplerPart});
    changes.vacated.insert(binding);
  }
  split_samplers(module, moves);
  return changes;
}

namespace {

/// With no array of descriptors left it says nothing, and would still need a capability.
void drop_non_uniform(ir::Module& module) {
  if (!module.features.has(Feature::NonUniform) || module.may_have(Op::UntypedVariableKHR)) return;
  for (const Descriptor& descriptor : descriptors_of(module)) {
    if (is_array(module[pointee_of(module, descriptor.variable)])) return;
  }
  for (uint32_t index = 1; index < module.value_count(); ++index) {
    const Flags flags = module[Value(index)].flags;
    if (flags.has(Flag::NonUniform))
      module.edit(Value(index)).flags = flags.without(Flag::NonUniform);
  }
}

}  // namespace

FlattenTable::FlattenTable(std::span<const state::FlattenedArray> entries)
    : Table("flattenArrays", entries) {
  for (size_t i = 0; i < entries.size(); ++i) add(i, {entries[i].set, entries[i].binding});
}

Changes FlattenTable::apply(ir::Module& module, const std::set<Binding>& /*held*/) const {
  Changes changes;
  std::vector<Move> moves;
  for (const auto& [variable, binding] : descriptors_of(module)) {
    const state::FlattenedArray* entry = find(binding);
    if (entry == nullptr) continue;
    const Binding to = {binding.set, entry->new_binding.value_or(binding.binding)};
    changes.vacated.insert(binding);
    Value type = pointee_of(module, variable);
    if (!type) bad_state(key_of(binding), describe(module, variable), " is an untyped variable");
    if (is_array(module[type]) && !member_count(module, type)) {
      if (entry->descriptor_count == 0) {
        bad_state(key_of(binding) + ".descriptorCount", "is needed, as ",
                  describe(module, variable), " has no fixed length");
      }
      // The variable is about to go, so its type need not be declared before it.
      type = stage::array_type(module, module[type].operand(0), entry->descriptor_count);
      module.edit(variable).type = pointer_type(module, module[variable].storage_class(), type);
    }
    if (part_count(module, type, kAllAggregates) != 0) {
      moves.push_back({variable, to});
    } else {
      // A stage that needs only the first element may declare only that.
      rebind(module, variable, to);
      changes.transfers.push_back({.from = binding, .to = to, .element = 0});
    }
  }
  for (const Element& element : flatten(module, moves, kAllAggregates))
    changes.transfers.push_back(
        {.from = element.from, .to = element.to, .element = element.number});
  if (!moves.empty()) drop_non_uniform(module);
  return changes;
}

RemapTable::RemapTable(std::span<const state::Remapping> entries)
    : Table("remapBindings", entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    const state::Remapping& entry = entries[i];
    if (entry.binding) {
      add(i, {entry.set, *entry.binding});
    } else if (entry.new_binding) {
      bad_state(key_at(i) + ".binding", "is needed with newBinding");
    } else if (!sets_.emplace(entry.set, i).second) {
      bad_state(key_at(i), "set ", entry.set, " is named by ", key_at(sets_[entry.set]), " too");
    }
  }
}

std::string RemapTable::key_of(Binding binding) const {
  return find(binding) != nullptr ? Table::key_of(binding) : key_at(sets_.at(binding.set));
}

Binding RemapTable::target_of(Binding binding) const {
  Binding to = binding;
  if (const auto whole = sets_.find(binding.set); whole != sets_.end())
    to.set = entries_[whole->second].new_set.value_or(to.set);
  const state::Remapping* own = find(binding);
  if (own == nullptr) return to;
  return {own->new_set.value_or(to.set), own->new_binding.value_or(to.binding)};
}

Changes RemapTable::apply(ir::Module& module, const std::set<Binding>& held) const {
  Changes changes;
  for (const Binding binding : held) {
    if (target_of(binding) == binding) continue;
    changes.transfers.push_back({binding, target_of(binding)});
    changes.vacated.insert(binding);
  }
  for (const auto& [variable, binding] : descriptors_of(module)) {
    if (changes.vacated.contains(binding)) rebind(module, variable, target_of(binding));
  }
  return changes;
}

}  // namespace sinter::lowering::bindings
