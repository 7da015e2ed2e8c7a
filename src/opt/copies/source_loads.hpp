#pragma once

#include <span>

#include "analysis/timeline.hpp"
#include "ir/module.hpp"
#include "opt/copies/arrays.hpp"
#include "opt/copies/origins.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::opt {

/// A load from a local, or a member of what it loads.
struct PartRead {
  Subscripts path;
  ir::Value type;
  Origin origin;
  /// Of the same part of the source, which may be laid out otherwise.
  ir::Value source_type;
};

/// If not, its members must be read one by one.
bool can_load_at_once(const ir::Module& module, const PartRead& read);

/// Makes each load of `array` a copy of what its parts load from their origins. `reads` has the
/// parts of each load in turn, each before its members.
void replace_loads(rewrite::FoldingBuilder& builder, analysis::Timeline& timeline,
                   const LocalArray& array, std::span<const PartRead> reads);

}  // namespace sinter::opt
