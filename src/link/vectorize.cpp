// Neighbours in a Location become one vector variable if the producer always stores them together.
// Otherwise each has its own, with a Component decoration. So every store writes a whole variable
// and nothing else: there is no read-modify-write to race with another invocation's store, either
// here or in a driver that widens the store of a component.
//
// A Location has one component type. Where its scalars differ, which they may only if they are not
// interpolated, their bits travel as uints.

#include <algorithm>
#include <string>
#include <vector>

#include "link/steps.hpp"
#include "stage/variables.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

/// The scalars of one new variable, in the order of their destinations.
using Group = std::span<const uint32_t>;

class Vectorizer {
 public:
  Vectorizer(Survey& survey, bool give_names)
      : survey_(survey), boundary_(survey.boundary), give_names_(give_names) {}

  void run() {
    std::vector<std::pair<uint32_t, uint32_t>> order;
    order.reserve(boundary_.scalars.size());
    for (uint32_t i = 0; i < boundary_.scalars.size(); ++i) {
      if (scalar(i).output.variable) order.emplace_back(slot(i), i);
    }
    std::ranges::sort(order);
    std::vector<uint32_t> sorted;
    sorted.reserve(order.size());
    for (const auto& [destination, index] : order) sorted.push_back(index);

    const auto share_location = [&](uint32_t a, uint32_t b) { return slot(a) / 4 == slot(b) / 4; };
    const auto share_variable = [&](uint32_t a, uint32_t b) {
      return slot(b) <= slot(a) + 1 && survey_.outputs.are_stored_together(a, b) &&
             bool{scalar(a).input.variable} == bool{scalar(b).input.variable};
    };
    for_each_group(sorted, share_location, [&](Group location) {
      number_ = number_for(location);
      for_each_group(location, share_variable, [&](Group group) { rewrite(group); });
    });
    boundary_.producer.commit();
    boundary_.consumer.commit();
  }

 private:
  Scalar& scalar(uint32_t index) const { return boundary_.scalars[index]; }
  uint32_t slot(uint32_t index) const { return scalar(index).destination.value_or(0); }
  uint32_t lanes_of(Group group) const { return slot(group.back()) - slot(group.front()) + 1; }

  template <class Belong, class Visit>
  static void for_each_group(Group all, Belong belong_together, Visit visit) {
    for (size_t first = 0, end = 1; first < all.size(); first = end++) {
      while (end < all.size() && belong_together(all[end - 1], all[end])) ++end;
      visit(all.subspan(first, end - first));
    }
  }

  Number number_for(Group location) const {
    const auto differ = [&](uint32_t a, uint32_t b) {
      return scalar(a).number != scalar(b).number || slot(a) == slot(b);
    };
    const bool is_mixed = std::ranges::adjacent_find(location, differ) != location.end();
    return is_mixed ? kUint : scalar(location.front()).number;
  }

  void rewrite(Group group) {
    const Value output = declare(boundary_.producer, StorageClass::Output, &Scalar::output, group);
    rewrite_stores(group, output);
    rewrite_loads(boundary_.producer.module(), survey_.outputs, group, output);
    if (scalar(group.front()).input.variable) {
      const Value input = declare(boundary_.consumer, StorageClass::Input, &Scalar::input, group);
      rewrite_loads(boundary_.consumer.module(), survey_.inputs, group, input);
    }
    for (const uint32_t index : group) {
      survey_.outputs.erase(index, scalar(index).output);
      survey_.inputs.erase(index, scalar(index).input);
    }
  }

  Value declare(Stage& stage, StorageClass storage, End Scalar::*side, Group group) const {
    End end;
    Qualifiers qualifiers;
    bool is_relaxed = true;
    std::string name;
    for (const uint32_t index : group) {
      const End& part = scalar(index).*side;
      end.vertices = std::max(end.vertices, part.vertices);
      // Each side is as invariant as it was declared, so two that matched still do.
      qualifiers |= scalar(index).qualifiers.without(Qualifier::Invariant);
      if (part.leaf != nullptr) qualifiers |= part.leaf->qualifiers & Qualifier::Invariant;
      is_relaxed &=
          scalar(index).qualifiers.has(Qualifier::Relaxed) && scalar(index).number == number_;
      if (std::exchange(end.leaf, part.leaf) != part.leaf && part.leaf != nullptr &&
          !part.leaf->name.empty()) {
        name.append(name.empty() ? "" : "_").append(part.leaf->name);
      }
    }
    declare_end(stage, storage, end, number_, lanes_of(group));
    const uint32_t first = slot(group.front());
    place_varying(stage, end.variable, location_of(first), first % 4, qualifiers);
    if (is_relaxed) stage.module().edit(end.variable).flags |= Flag::RelaxedPrecision;
    if (give_names_) stage.name_variable(end.variable, name);
    return end.variable;
  }

  /// Each store goes where the last of those that it replaces stood.
  void rewrite_stores(Group group, Value variable) const {
    ir::Module& module = boundary_.producer.module();
    Builder builder(module);
    for (size_t turn = 0; turn < survey_.outputs.stores(group.front()).size(); ++turn) {
      const auto store_of = [&](uint32_t index) { return survey_.outputs.stores(index)[turn]; };
      const Use last = store_of(
          std::ranges::max(group, {}, [&](uint32_t index) { return store_of(index).position; }));
      builder.move_before(last.inst);
      InlineVector<Value, kMaxLanes> lanes;
      const auto share_slot = [&](uint32_t a, uint32_t b) { return slot(a) == slot(b); };
      for_each_group(group, share_slot, [&](Group cell) {
        InlineVector<Value, 2> parts;
        for (const uint32_t index : cell)
          parts.push_back(module[store_of(index).inst].stored_value());
        // A 16-bit scalar that has a word to itself fills it twice.
        if (cell.size() == 1 && scalar(cell.front()).number.width != number_.width)
          parts.push_back(parts[0]);
        lanes.push_back(join(builder, parts).bitcast(number_).value());
      });
      const Value value = join(builder, lanes).value();
      builder.store(address(builder, variable, {last.vertex}), value);
    }
  }

  /// Loads in one run share a load of the whole variable.
  void rewrite_loads(ir::Module& module, const Traffic& traffic, Group group, Value variable) {
    loads_.clear();
    for (size_t i = 0; i < group.size(); ++i) {
      for (const Use& load : traffic.loads(group[i])) loads_.emplace_back(&load, i);
    }
    std::ranges::sort(loads_, {}, [](const auto& entry) { return entry.first->position; });
    Builder builder(module);
    const Value type = type_of(module, number_, lanes_of(group));
    const Use* shared_by = nullptr;
    Value shared;
    for (const auto& [load, i] : loads_) {
      builder.move_before(load->inst);
      const Inst& inst = module[load->inst];
      Value whole;
      if (is_interpolation(inst.op)) {
        whole = builder.insert({inst.op, type, inst.operands()});
        module.set_operand(whole, 0, variable);
      } else if (shared_by != nullptr && shared_by->run == load->run &&
                 shared_by->vertex == load->vertex) {
        whole = shared;
      } else {
        whole = builder.load(address(builder, variable, {load->vertex}), module[variable].flags);
        shared = whole;
        shared_by = load;
      }
      module.replace(load->inst, unpack(builder, whole, group, i));
    }
  }

  /// Scalar `i` of `group`, from the value of its variable.
  Value unpack(Builder& builder, Value whole, Group group, size_t i) const {
    const Term cell = Term(builder, whole)[slot(group[i]) - slot(group.front())];
    const bool is_second = i > 0 && slot(group[i - 1]) == slot(group[i]);
    return cell.bitcast(scalar(group[i]).number)[is_second ? 1 : 0].value();
  }

  Survey& survey_;
  Boundary& boundary_;
  bool give_names_;
  /// Of the Location being rewritten.
  Number number_;
  /// Each with the place of its scalar in the group.
  std::vector<std::pair<const Use*, size_t>> loads_;
};

}  // namespace

void vectorize(Survey& survey, bool give_names) { Vectorizer(survey, give_names).run(); }

}  // namespace sinter::linker
