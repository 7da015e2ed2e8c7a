// Keeps a module's duties true while its descriptors move, and adds those that say what each new
// binding holds, in terms of the bindings that the module came with.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "ir/duties.hpp"
#include "stage/bindings.hpp"

namespace sinter::lowering::bindings {

using stage::Binding;

/// A binding takes over all or part of what another held.
struct Transfer {
  Binding from;
  Binding to;
  /// Or ImagePart, or SamplerPart.
  ir::Topic part = ir::Topic::MovedDescriptor;
  /// If it takes only one.
  std::optional<uint32_t> element = {};
  /// If it is an array of images, each with so many samplers.
  std::optional<uint32_t> sampler_count = {};
  /// It joins what another transfer brings, and so does not clash with that.
  bool is_guest = false;
};

class Ledger {
 public:
  explicit Ledger(const ir::Module& module) : duties_(ir::duties_of(module)) {}

  /// Whether some duty says where a descriptor came from.
  bool has_origins() const;
  /// Those that any duty names.
  std::set<Binding> bindings() const;

  /// The transfers happen at once. `vacated` bindings then hold only what is transferred to them.
  void record(const std::vector<Transfer>& transfers, const std::set<Binding>& vacated);
  void write(ir::Module& module);

 private:
  std::vector<ir::Duty> duties_;
  bool has_changed_ = false;
};

}  // namespace sinter::lowering::bindings
