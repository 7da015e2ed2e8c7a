// The functions that can run, and what an inliner needs to know of each.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "ir/module.hpp"

namespace sinter::analysis {

struct FunctionSummary {
  ir::Value function;
  /// The index of the callee of each call.
  std::vector<uint32_t> callees;
  /// Calls to it from functions that can run.
  uint32_t call_count = 0;
  /// An entry point, an export, or named by something other than a call.
  bool is_root = false;
  /// Whether it may end the invocation.
  bool may_terminate = false;
  /// Whether a construct yields a value that a phi cannot carry, and so no new exit may cross.
  bool yields_non_data = false;
  /// Whether something in it other than a call names a function, which must then come earlier.
  bool names_function = false;
  uint32_t size = 0;
  /// The depth of its deepest construct.
  uint32_t height = 0;
  uint32_t return_count = 0;
};

class CallGraph {
 public:
  /// A function that calls itself, however indirectly, is Unsupported.
  explicit CallGraph(const ir::Module& module);

  /// Indices, each caller before its callees.
  const std::vector<uint32_t>& callers_first() const { return order_; }
  const FunctionSummary& operator[](uint32_t index) const { return functions_[index]; }
  size_t size() const { return functions_.size(); }
  bool can_run(ir::Value function) const { return numbers_.get(function) != 0; }
  uint32_t index_of(ir::Value function) const { return numbers_.get(function) - 1; }

  /// Summarises again the code of a function that calls nothing new, however indirectly. Calls
  /// that it no longer makes may stay in their callees' counts.
  void update(uint32_t index);

 private:
  uint32_t discover(ir::Value function);
  /// Returns whether there were any.
  void add_roots(const ir::Inst& user);
  void summarize(uint32_t index, ir::RegionId region, uint32_t depth);
  void sort();

  const ir::Module& module_;
  std::vector<FunctionSummary> functions_;
  /// One more than the index.
  IdMap<ir::Value, uint32_t> numbers_;
  std::vector<uint32_t> order_;
};

/// Whatever stands outside functions, and is named by `function` or by one that it reaches.
std::set<ir::Value> globals_used(const ir::Module& module, ir::Value function);

}  // namespace sinter::analysis
