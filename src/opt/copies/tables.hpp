#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "ir/module.hpp"
#include "opt/copies/arrays.hpp"

namespace sinter::opt {

/// Gives the constant tables of one function an initializer in place of their stores.
class TableMaker {
 public:
  TableMaker(ir::Module& module, ir::RegionId body) : module_(module), body_(body) {}

  /// Returns whether `array` is a table.
  bool make_table(const LocalArray& array);

 private:
  ir::Value contents_of(const LocalArray& array);
  void fold_fixed_loads(const LocalArray& array, ir::Value table);

  ir::Module& module_;
  ir::RegionId body_;
  /// By contents and flags.
  std::map<std::pair<ir::Value, uint8_t>, ir::Value> variables_;
};

}  // namespace sinter::opt
