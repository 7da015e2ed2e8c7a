// SPIR-V lets a value be used wherever it dominates; the IR, only within its region. This carries a
// value out of its region as an argument of each jump on the way:
//
//     loop { %x = ...; exit }          %y = loop { %x = ...; exit(%x) }
//     use %x                      =>   use %y
//
// A value that has left many constructs goes through a variable instead, or the arguments would
// number the values times the depth.
//
// The reader goes in program order, so the module's value count serves as a clock. A value is
// visible from the time of its definition until its region closes.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "ir/builder.hpp"
#include "ir/edges.hpp"
#include "spirv/decoder.hpp"

namespace sinter::spirv {

class Escapes {
 public:
  Escapes(ir::Builder& builder, const Decoder& decoder);

  void note_definition(ir::Value value) {
    if (value.index() + 1 != now()) defined_at_[value] = now();
  }
  void note_jump(ir::Value jump) { edges_.add(jump); }
  /// No more jumps will go to `label`. Returns whether any does.
  bool seal(ir::RegionId label);
  /// Only quickens `use`: a region counts as open until it is closed.
  void open(ir::RegionId region) { current_.insert(region); }
  void close(ir::RegionId region) {
    regions_[region].closed_at = now();
    current_.erase(region);
  }
  void start_function(ir::RegionId body);
  /// From now on the function uses variables, as there are paths on which a value is not defined.
  /// A dispatch value keeps those from its uses.
  void stop_carrying() { carries_ = false; }
  /// In `loop`, which has been opened, a value may be used on a later trip than its definition.
  void note_dispatch_loop(ir::Value loop) {
    if (!is_in_dispatch_loop()) dispatch_loop_ = loop;
  }
  /// Adds one to the start of the function.
  ir::Value add_variable(ir::Value type, ir::Flags flags = {});

  /// Returns `value` as it can be named at the builder's position.
  ir::Value use(ir::Value value) {
    return current_.contains(module_[value].parent) ? value : use_slowly(value, 0);
  }

 private:
  static constexpr uint32_t kNever = UINT32_MAX;

  struct RegionState {
    uint32_t sealed_at = kNever;
    uint32_t closed_at = kNever;
  };

  uint32_t now() const { return module_.value_count(); }
  bool is_open(ir::RegionId region, uint32_t time) const {
    return time < regions_.get(region).closed_at;
  }
  ir::RegionId last_scope_of(ir::Value value) const;
  ir::Value use_slowly(ir::Value value, int depth);
  bool is_far(ir::Value value) const;
  bool is_in_dispatch_loop() const {
    return dispatch_loop_ && is_open(module_.first_region(module_[dispatch_loop_]), now());
  }
  void keep_in_sight(ir::Value variable, ir::RegionId closed);
  ir::Value load_spilled(ir::Value value);
  [[noreturn]] void reject(ir::Value value) const;
  ir::Value reach(ir::Value value, uint32_t time);
  ir::Value pass_through(ir::RegionId label, ir::Value value);

  ir::Builder& builder_;
  ir::Module& module_;
  const Decoder& decoder_;
  /// Zero for a value that was defined when it was made.
  IdMap<ir::Value, uint32_t> defined_at_;
  IdMap<ir::RegionId, RegionState> regions_;
  IdSet<ir::RegionId> current_;
  ir::Edges edges_{module_};
  ir::RegionId body_;
  bool carries_ = true;
  /// The last that lay in no other.
  ir::Value dispatch_loop_;
  /// The regions from this one on are nested in `body_`.
  ir::RegionId first_nested_;
  /// The variable that holds each far value.
  IdMap<ir::Value, ir::Value> spills_;
  uint64_t argument_count_ = 0;
  /// The parameter of a label that carries a value.
  std::unordered_map<uint64_t, ir::Value> carriers_;
};

}  // namespace sinter::spirv
