// The locals of a function that have not become values, with their accesses.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.hpp"

namespace sinter::opt {

struct LocalArray {
  ir::Value variable;
  /// Whether it has uses that are not listed here.
  bool escapes = false;
  /// Each in program order. A chain starts at the variable itself.
  std::vector<ir::Value> loads;
  std::vector<ir::Value> stores;
  std::vector<ir::Value> chains;
  /// How many stores of the function come no later than its last.
  uint32_t last_store = 0;
};

class LocalArrays {
 public:
  explicit LocalArrays(const ir::Module& module) : module_(module) {}

  /// Forgets the function before.
  void survey(ir::RegionId body);

  std::span<LocalArray> all() { return arrays_; }
  /// What `pointer` leads into, or null.
  LocalArray* find(ir::Value pointer) {
    const uint32_t number = numbers_.get(pointer);
    return number != 0 ? &arrays_[number - 1] : nullptr;
  }

 private:
  void visit(ir::Value value, const ir::Inst& inst);

  const ir::Module& module_;
  std::vector<LocalArray> arrays_;
  /// Counted from 1.
  IdMap<ir::Value, uint32_t> numbers_;
  uint32_t stores_ = 0;
};

/// The indices by which a Load or a Store reaches into its variable.
inline ir::Values indices_of(const ir::Module& module, ir::Value access) {
  const ir::Inst& pointer = module[module[access].pointer()];
  return pointer.is_access_chain() ? pointer.indices() : ir::Values();
}

}  // namespace sinter::opt
