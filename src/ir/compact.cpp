#include "ir/compact.hpp"

#include "support/stack.hpp"

namespace sinter::ir {
namespace {

class Copier {
 public:
  Copier(const Module& source, Module& copy)
      : from_(source), to_(copy), values_(source.value_count()), regions_(source.region_count()) {}

  void run() {
    to_.version = from_.version;
    to_.generator = from_.generator;
    to_.features = from_.features;
    to_.settled_features = from_.settled_features;
    for (const Section part : kSections) {
      for (const Value value : from_.insts(part)) {
        const Value copy = copy_of(value);
        to_.declare(part, copy);
        if (from_[value].op != Op::Function) continue;
        copy_params(from_[value].body(), to_.add_region(copy, RegionKind::Function));
        copy_code(from_[value].body());
      }
    }
  }

 private:
  /// A value that is named but never copied stays a Nop, which is how a weak operand is gone.
  Value mapped(Value original) {
    const Value known = values_.get(original);
    return known ? known : map_anew(original);
  }

  Value map_anew(Value original) {
    if (!original) return {};
    Value& copy = values_[from_.resolve(original)];
    if (!copy) copy = to_.reserve();
    return copy;
  }

  Value copy_of(Value original) {
    const Value copy = mapped(original);
    const Inst& inst = from_[original];
    Value* words =
        to_.lay_out(copy, inst.op, mapped(inst.type), inst.operand_count, inst.literal_count);
    for (const Value operand : inst.operands()) *words++ = mapped(operand);
    for (const uint32_t literal : inst.literals()) *words++ = Value(literal);
    copy_annotations(inst, copy);
    to_.settle(copy, inst.settling);
    return copy;
  }

  void copy_annotations(const Inst& original, Value copy) {
    Inst& twin = to_.edit(copy);
    twin.flags = original.flags;
    if (original.names) twin.names = copy_list(original.names);
    if (original.decorations) twin.decorations = copy_list(original.decorations);
    if (original.location) twin.location = copy_location(original.location);
  }

  /// Lists that are shared stay so.
  Value copy_list(Value first) {
    if (values_.get(first)) return values_.get(first);
    Value last;
    for (const Value item : from_.list(first)) {
      const Value copy = copy_of(item);
      if (last) to_.edit(last).next = copy;
      last = copy;
    }
    to_.edit(values_.get(first)).previous = last;
    return values_.get(first);
  }

  LocationId copy_location(LocationId id) {
    if (locations_.get(id)) return locations_.get(id);
    const auto part = [&](Value value) {
      return value && !values_.get(value) ? copy_of(value) : mapped(value);
    };
    const Location& location = from_[id];
    return locations_[id] = to_.add_location(
               {part(location.line), part(location.debug_line), part(location.debug_scope)});
  }

  void copy_params(RegionId original, RegionId copy) {
    regions_[original] = copy;
    for (const Value param : from_[original].params) {
      const Inst& inst = from_[param];
      const Value twin = mapped(param);
      const Value type = mapped(inst.type);
      to_.define_param(copy, twin, type, mapped(inst.initializer()));
      copy_annotations(inst, twin);
    }
  }

  void copy_code(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { copy_code(region); });
    for (const Value value : from_.insts(region)) {
      const Inst& inst = from_[value];
      const Value copy = copy_of(value);
      to_.append(regions_.get(region), copy);
      for (const Value record : from_.list(from_.first_record(value))) {
        to_.attach_record(copy, copy_of(record));
      }
      if (inst.op == Op::Jump) to_.edit(copy).link = regions_.get(inst.target()).index();
      if (inst.is_construct()) copy_regions(inst, copy);
    }
  }

  void copy_regions(const Inst& construct, Value copy) {
    RegionId last;
    for (const RegionId id : from_.labels(construct)) {
      const Region& region = from_[id];
      last = to_.add_region(copy, region.kind, last);
      to_.edit(last).is_default = region.is_default;
      to_.set_case_values(last, region.case_values);
      copy_params(id, last);
    }
    for (const RegionId id : from_.regions(construct)) copy_code(id);
  }

  const Module& from_;
  Module& to_;
  IdMap<Value, Value> values_;
  IdMap<RegionId, RegionId> regions_;
  IdMap<LocationId, LocationId> locations_;
};

}  // namespace

Module compact(const Module& source) {
  Module copy;
  copy.expect_values(source.value_count() / 2);
  Copier(source, copy).run();
  return copy;
}

}  // namespace sinter::ir
