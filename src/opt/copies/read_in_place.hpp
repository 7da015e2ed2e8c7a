#pragma once

#include <optional>

#include "analysis/memory.hpp"
#include "analysis/timeline.hpp"
#include "analysis/uniformity.hpp"
#include "ir/module.hpp"
#include "opt/copies/arrays.hpp"
#include "opt/copies/origins.hpp"
#include "opt/copies/source_loads.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::opt {

/// Decides for each local whether to read their sources in place of them.
class InPlaceReader {
 public:
  InPlaceReader(ir::Module& module, LocalArrays& arrays, Allowance& allowance)
      : module_(module), arrays_(arrays), allowance_(allowance) {}

  /// Changes all its loads, or none: a copy that has to stay is as good to read as its source.
  void read_in_place(ir::RegionId body, const LocalArray& array);

 private:
  struct Plan;

  bool plan_part(Plan& plan, ir::Value load, const Subscripts& path, ir::Value type);
  ir::Value source_type_of(const OriginFinder& finder, const PartRead& read);
  bool is_uniform(const Subscripts& path);
  bool is_worth_it(const Plan& plan);
  bool stays_in_memory(const LocalArray& array) const;

  ir::Module& module_;
  LocalArrays& arrays_;
  Allowance& allowance_;
  analysis::ConstantMemory constants_{module_};
  analysis::Timeline timeline_{module_};
  /// The function that the timeline is of.
  ir::RegionId surveyed_;
  /// Made when first needed, and then once, since each may walk the whole module.
  std::optional<rewrite::FoldingBuilder> builder_;
  std::optional<analysis::Uniformity> uniformity_;
};

}  // namespace sinter::opt
