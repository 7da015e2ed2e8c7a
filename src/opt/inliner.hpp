// Chooses the functions to inline, and inlines the calls to them.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/call_graph.hpp"
#include "ir/builder.hpp"
#include "ir/cloner.hpp"
#include "opt/inline_calls.hpp"

namespace sinter::opt {

/// By its signature and its hints alone.
bool wants_inlining(const ir::Module& module, const ir::Inst& function, InlineGoal goal);

class Inliner {
 public:
  Inliner(ir::Module& module, InlineGoal goal);

  const analysis::CallGraph& graph() const { return graph_; }
  bool is_chosen(uint32_t index) const { return chosen_[index]; }
  /// Whether some function was passed over to keep the code within bounds.
  bool is_held_back() const { return is_held_back_; }

  /// Inlines the calls in a function, and those that they bring with them.
  void inline_into(uint32_t index);
  /// Takes note that a function which is still to be inlined has changed.
  void update(uint32_t index) { graph_.update(index); }

 private:
  struct Place {
    uint32_t depth = 0;
    bool in_continuing = false;
  };

  void choose_for_size();
  void choose_for_speed(InlineGoal goal);
  void visit(ir::RegionId region, Place place);
  bool should_inline(const ir::Inst& call, Place place) const;
  ir::Value inline_call(ir::Value call);
  ir::Value flatten(ir::Value scope);
  ir::Value take_result(ir::Value last);

  ir::Module& module_;
  analysis::CallGraph graph_;
  std::vector<bool> chosen_;
  bool is_held_back_ = false;
  /// Never less than the calls that there are to each function.
  std::vector<uint32_t> calls_left_;
  ir::Builder builder_{module_};
  ir::Cloner cloner_{module_};
};

}  // namespace sinter::opt
