#include "link/boundary.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

void find_declared_obstacles(const Stage& stage, LinkedPort& port) {
  const ir::Module& module = stage.module();
  Qualifiers any;
  for (const Leaf& leaf : port.leaves) any |= leaf.qualifiers;
  if (any.has(Qualifier::VendorLayout)) {
    const std::string name = printable(name_of(module, port.variable));
    unsupported(name.empty() ? "a varying" : name, " in ", stage.title(), " has a vendor's layout");
  }
  if (any.has(Qualifier::PerVertex)) port.obstacle = "it is read at each vertex";
  if (module[port.variable].initializer()) port.obstacle = kHasInitializer;
  if (port.vertices != 0 && !member_count(module, pointee_of(module, port.variable))) {
    port.obstacle = "its number of vertices is not fixed";
  }
  if (any.has(Qualifier::Captured)) port.pin("transform feedback captures it");
  if (any.has(Qualifier::LaterStream)) port.pin("it belongs to a stream other than the first");
  if (any.has(Qualifier::Unknown)) port.pin("it has a decoration that the linker does not know");
}

std::vector<LinkedPort> linked_ports(const Stage& stage, StorageClass storage) {
  std::vector<Port> declared = varyings_of(stage, storage);
  std::vector<std::pair<uint32_t, size_t>> order;
  order.reserve(declared.size());
  for (const Port& port : declared) order.emplace_back(port.leaves.front().slot, order.size());
  std::ranges::sort(order);
  std::vector<LinkedPort> ports(declared.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    ports[i] = {std::move(declared[order[i].second])};
    find_declared_obstacles(stage, ports[i]);
  }
  return ports;
}

}  // namespace

Boundary::Boundary(Stage& first, Stage& second) : producer(first), consumer(second) { describe(); }

void Boundary::describe() {
  outputs = linked_ports(producer, StorageClass::Output);
  inputs = linked_ports(consumer, StorageClass::Input);
}

bool Boundary::has_unsized_port() const {
  return std::ranges::any_of(outputs, &Port::is_unsized) ||
         std::ranges::any_of(inputs, &Port::is_unsized);
}

void Boundary::pin_ports(std::span<const uint32_t> keep) {
  const bool is_unsized = has_unsized_port();
  const auto is_kept = [&](const Leaf& leaf) {
    return std::ranges::any_of(keep, [&](uint32_t location) { return leaf.covers(location); });
  };
  for (std::vector<LinkedPort>* ports : {&outputs, &inputs}) {
    for (LinkedPort& port : *ports) {
      if (std::ranges::any_of(port.leaves, is_kept)) port.pin("it was asked to stay");
      if (is_unsized) port.pin("a specialisation constant sets the size of a varying");
    }
  }
}

void declare_end(Stage& stage, StorageClass storage, End& end, Number number, uint32_t lanes) {
  ir::Module& module = stage.module();
  Value type = type_of(module, number, lanes);
  if (end.vertices != 0) type = array_type(module, type, end.vertices);
  end.variable = stage.add_variable(storage, type);
}

Traffic::Traffic(const Boundary& boundary, End Scalar::*side)
    : module_((side == &Scalar::output ? boundary.producer : boundary.consumer).module()),
      starts_(boundary.scalars.size() * kKindCount + 2) {
  // One more than the scalar's index.
  IdMap<Value, uint32_t> numbers(module_.value_count());
  for (uint32_t i = 0; i < boundary.scalars.size(); ++i) {
    if (const Value variable = (boundary.scalars[i].*side).variable) numbers[variable] = i + 1;
  }
  std::vector<std::pair<uint32_t, Use>> found;
  found.reserve(2 * boundary.scalars.size());
  uint32_t run = 0;
  Kind latest = Stores;
  const auto visit = [&](Value value, const Inst& inst) {
    const bool is_load = inst.op == Op::Load || is_interpolation(inst.op);
    if (!is_load && inst.op != Op::Store && !inst.is_access_chain()) {
      if (inst.is_construct() || inst.has({Trait::Writes, Trait::Terminator})) ++run;
      return;
    }
    const uint32_t number = numbers.get(inst.pointer());
    if (number == 0) return;
    const Kind kind = is_load ? Loads : inst.op == Op::Store ? Stores : Chains;
    if (kind == Chains) numbers[value] = number;
    if (kind != Chains && std::exchange(latest, kind) != kind) ++run;
    const Inst& pointer = module_[inst.pointer()];
    const Value vertex = pointer.is_access_chain() ? pointer.indices().front() : Value();
    const uint32_t key = (number - 1) * kKindCount + kind;
    found.push_back({key, {value, vertex, run, static_cast<uint32_t>(found.size())}});
    ++starts_[key + 2];
  };
  walk(module_, visit);
  // A counting sort, which leaves each start one place down.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(found.size());
  for (const auto& [key, use] : found) uses_[starts_[key + 1]++] = use;
}

bool Traffic::is_interpolated_at(size_t scalar) const {
  return std::ranges::any_of(
      loads(scalar), [&](const Use& use) { return is_interpolation(module_[use.inst].op); });
}

bool Traffic::are_stored_together(size_t a, size_t b) const {
  return std::ranges::equal(stores(a), stores(b), [](const Use& first, const Use& second) {
    return first.run == second.run && first.vertex == second.vertex;
  });
}

void Traffic::erase(size_t scalar, End& end) const {
  if (!end.variable) return;
  for (const Kind kind : {Stores, Loads, Chains}) {
    for (const Use& use : list(scalar, kind)) {
      if (!module_[use.inst].parent) continue;
      kind == Loads ? module_.replace(use.inst, make_undef(module_, module_[use.inst].type))
                    : module_.remove(use.inst);
    }
  }
  module_.remove(std::exchange(end.variable, {}));
}

void Survey::retire(size_t scalar, Fate fate) {
  Scalar& retired = boundary.scalars[scalar];
  inputs.erase(scalar, retired.input);
  if (outputs.loads(scalar).empty()) outputs.erase(scalar, retired.output);
  if (retired.fate == Fate::Packed) retired.fate = fate;
}

}  // namespace sinter::linker
