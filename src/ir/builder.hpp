// Makes instructions at an insertion point. Constructs take a lambda for each region, so the C++
// nests as the shader does:
//
//     const Values sum = b.build_loop({zero}, {uint}, [&](const LoopRegions& loop) {
//       const Value i = b.module()[loop.body].params[0];
//       b.break_if(b.build(Op::IEqual, boolean, {i, limit}), loop.merge, {i});
//     }, [&](const LoopRegions& loop) {
//       b.jump(loop.body, {b.build(Op::IAdd, uint, {b.module()[loop.body].params[0], one})});
//     });
#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

struct LoopRegions {
  RegionId body;
  RegionId continuing;
  RegionId merge;
};

/// Whether putting `value` in the place of something that has `flags` would drop a NonUniform.
inline bool loses_non_uniform(const Module& module, Value value, Flags flags) {
  return flags.has(Flag::NonUniform) && !module[value].flags.has(Flag::NonUniform) &&
         !module[value].has(Trait::Constant);
}

class Builder {
 public:
  explicit Builder(Module& module) : module_(module) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  virtual ~Builder() = default;

  Module& module() const { return module_; }

  /// New instructions go in front of `value`, and take its source location.
  void move_before(Value value) {
    const Inst& inst = module_[value];
    point_ = {inst.parent, value};
    location_ = inst.location;
  }
  void move_to_end(RegionId region) { point_ = {region, {}}; }
  RegionId region() const { return point_.region; }
  LocationId location() const { return location_; }
  void set_location(LocationId location) { location_ = location; }

  /// Returns a value equal to `spec`. A subclass may find one rather than make one.
  virtual Value build(const InstSpec& spec) { return insert(spec); }
  Value build(Op op, Value type, Values operands, Words literals = {}) {
    return build({op, type, operands, literals});
  }
  /// Makes exactly this instruction.
  Value insert(const InstSpec& spec) {
    const Value value = module_.create(spec);
    place(value);
    return value;
  }
  /// Inserts an instruction that is in no region.
  void place(Value value) {
    module_.edit(value).location = location_;
    module_.insert(point_.region, point_.before, value);
  }

  Value variable(Value type, Flags flags = {});
  Value load(Value pointer, Flags flags = {});
  void store(Value pointer, Value value) { build(Op::Store, {}, {pointer, value}); }
  Value extract(Value composite, uint32_t index, Flags flags = {});
  /// `value`, copied if it lacks a NonUniform that `flags` has.
  Value keeping_non_uniform(Value value, Flags flags) {
    return loses_non_uniform(module_, value, flags) ? copy_as_non_uniform(value) : value;
  }
  Value jump(RegionId target, Values arguments = {});

  /// Makes a construct with a merge and empty regions: two for an If or a Loop, one for a Scope,
  /// and none for a Switch.
  Value construct(Op op, Values operands = {}, Words literals = {});

  // These return the construct's results. A lambda that leaves its region open falls to the next
  // region or the merge, with no arguments.

  /// `then` and `otherwise` take the merge.
  template <class Then, class Otherwise>
  Values build_if(Value condition, Values result_types, Then then, Otherwise otherwise) {
    const Inst& inst = module_[with_results(construct(Op::If, {condition}, {0}), result_types)];
    fill(module_.first_region(inst), inst.merge(), [&] { then(inst.merge()); });
    fill(module_.second_region(inst), inst.merge(), [&] { otherwise(inst.merge()); });
    return module_[inst.merge()].params;
  }

  template <class Body, class Continuing>
  Values build_loop(Values initial, Values result_types, Body body, Continuing continuing) {
    const Inst& inst = module_[with_results(construct(Op::Loop, {}, {0}), result_types)];
    const LoopRegions loop = {module_.first_region(inst), module_.second_region(inst),
                              inst.merge()};
    for (const Value value : initial) module_.add_param(loop.body, module_[value].type, value);
    fill(loop.body, loop.continuing, [&] { body(loop); });
    fill(loop.continuing, loop.body, [&] { continuing(loop); });
    return module_[loop.merge].params;
  }

  /// Jumps to `target` if `condition` holds.
  void break_if(Value condition, RegionId target, Values arguments = {}) {
    build_if(
        condition, {}, [&](RegionId /*merge*/) { jump(target, arguments); },
        [](RegionId /*merge*/) {});
  }

 protected:
  /// Bracket the filling of a region, whose values are visible only within it.
  virtual size_t open_scope() { return 0; }
  virtual void close_scope(size_t /*token*/) {}

 private:
  struct Point {
    RegionId region;
    Value before;
  };

  Value copy_as_non_uniform(Value value);
  Value with_results(Value construct, Values types);

  template <class Body>
  void fill(RegionId region, RegionId successor, Body body) {
    const Point outer = point_;
    const size_t token = open_scope();
    move_to_end(region);
    body();
    if (!module_[module_[region].last].has(Trait::Terminator)) jump(successor);
    close_scope(token);
    point_ = outer;
  }

  Module& module_;
  Point point_;
  LocationId location_;
};

}  // namespace sinter::ir
