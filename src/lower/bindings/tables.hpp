// The four tables of state::Bindings. Each checks its entries, and finds what they name in a
// module. An entry for a binding that the module lacks is passed over.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "descriptors/steps.hpp"
#include "lower/bindings/ledger.hpp"
#include "sinter/bindings.hpp"

namespace sinter::lowering::bindings {

/// What a table did to one module.
struct Changes {
  std::vector<Transfer> transfers;
  std::set<Binding> vacated;
};

template <class Entry>
class Table {
 public:
  bool empty() const { return entries_.empty(); }
  /// Of the first entry for `binding`, such as "splitSamplers[2]".
  std::string key_of(Binding binding) const { return key_at(indices_.at(binding)); }

 protected:
  Table(const char* key, std::span<const Entry> entries) : key_(key), entries_(entries) {}

  std::string key_at(size_t index) const { return key_ + '[' + std::to_string(index) + ']'; }
  const Entry* find(Binding binding) const {
    const auto found = indices_.find(binding);
    return found != indices_.end() ? &entries_[found->second] : nullptr;
  }
  /// Refuses a second entry for one binding.
  void add(size_t index, Binding binding);

  std::string key_;
  std::span<const Entry> entries_;
  std::map<Binding, size_t> indices_;
};

class CombineTable : public Table<state::CombinedSampler> {
 public:
  explicit CombineTable(std::span<const state::CombinedSampler> entries);
  Changes apply(ir::Module& module, const std::set<Binding>& held) const;

 private:
  void check_sampler(const ir::Module& module, const descriptors::Descriptor& sampler) const;

  std::vector<descriptors::Pair> pairs_;
  /// The entries for each sampler.
  std::map<Binding, std::vector<size_t>> samplers_;
};

class SplitTable : public Table<state::SplitSampler> {
 public:
  explicit SplitTable(std::span<const state::SplitSampler> entries);
  Changes apply(ir::Module& module, const std::set<Binding>& held) const;
};

class FlattenTable : public Table<state::FlattenedArray> {
 public:
  explicit FlattenTable(std::span<const state::FlattenedArray> entries);
  Changes apply(ir::Module& module, const std::set<Binding>& held) const;
};

class RemapTable : public Table<state::Remapping> {
 public:
  explicit RemapTable(std::span<const state::Remapping> entries);
  Changes apply(ir::Module& module, const std::set<Binding>& held) const;
  std::string key_of(Binding binding) const;

 private:
  Binding target_of(Binding binding) const;

  /// The entries for whole sets.
  std::map<uint32_t, size_t> sets_;
};

}  // namespace sinter::lowering::bindings
