// What constants come to when no specialisation is given.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::reflecting {

class Defaults {
 public:
  explicit Defaults(const ir::Module& module);

  /// The bits of a scalar constant, unless it comes from an operation that sizes rarely use.
  std::optional<uint64_t> bits(ir::Value value) const { return bits_.get(value); }
  /// Whether an array's length or the size of a workgroup depends on `value`.
  bool sets_size(ir::Value value) const { return sets_size_.contains(value); }

 private:
  std::optional<uint64_t> evaluate(const ir::Inst& inst) const;
  std::optional<uint64_t> evaluate_operation(const ir::Inst& inst) const;
  void find_sizes();

  const ir::Module& module_;
  IdMap<ir::Value, std::optional<uint64_t>> bits_;
  IdSet<ir::Value> sets_size_;
};

bool is_workgroup_size(const ir::Module& module, ir::Value value);

}  // namespace sinter::reflecting
