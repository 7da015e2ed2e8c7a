// Decides which varyings must stay as they are, drops those that the consumer never touches, and
// splits the rest:
//
//     %v = load in.uv      =>      %v = construct (load in.uv.x), (load in.uv.y)
//
// A store becomes one for each scalar that it wrote, and no more, so no store is ever widened. A
// varying is split on both sides or on neither, and so is everything that shares a Location with
// it.

#include <algorithm>
#include <bitset>
#include <vector>

#include "analysis/interpolation.hpp"
#include "ir/constants.hpp"
#include "link/accesses.hpp"
#include "link/steps.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

/// Bounds what one load or store of every vertex's value expands to.
constexpr size_t kMaxLeavesPerAccess = 1024;

using Slots = std::bitset<kSlotCount>;

template <class Visit>
void for_each_slot(const Port& port, Visit visit) {
  for (const Leaf& leaf : port.leaves) {
    for (uint32_t slot = leaf.slot; slot < leaf.end_slot(); ++slot) visit(leaf, slot);
  }
}

/// One stage's view of the boundary.
struct Side {
  Side(Stage& owner, std::vector<Port>& declared, StorageClass direction)
      : stage(owner),
        ports(declared),
        storage(direction),
        accesses(owner.module(), declared),
        is_dropped(declared.size()) {}

  bool is_kept(size_t port) const { return !is_dropped[port] && !ports[port].obstacle.empty(); }
  bool is_split(size_t port) const { return !is_dropped[port] && ports[port].obstacle.empty(); }

  Stage& stage;
  std::vector<Port>& ports;
  StorageClass storage;
  Accesses accesses;
  std::vector<bool> is_dropped;
};

void find_obstacles(Side& side) {
  Slots taken;
  for (size_t i = 0; i < side.ports.size(); ++i) {
    Port& port = side.ports[i];
    const Usage& usage = side.accesses.usage(i);
    if (usage.escapes) port.pin("it is accessed in a way that the linker cannot follow");
    for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) {
      if (taken[slot]) port.pin("it overlaps another varying");
      taken[slot] = true;
    });
    if (port.is_pinned) continue;
    const auto is_smooth = [](const Leaf& leaf) {
      return leaf.number == Number{ScalarKind::Float} &&
             !leaf.qualifiers.has({Qualifier::Flat, Qualifier::PerPrimitive});
    };
    if (usage.is_interpolated_at && !std::ranges::all_of(port.leaves, is_smooth)) {
      port.obstacle = "it is read with interpolateAt, and is flat or not 32-bit";
    }
    if (usage.is_indexed) port.obstacle = "it is indexed dynamically";
  }
  for (const auto& [inst, part] : side.accesses.all()) {
    Port& port = side.ports[part.port];
    const ir::Module& module = side.stage.module();
    if (!port.obstacle.empty() || module[inst].is_access_chain()) continue;
    if (!part.vertex && port.vertices * port.leaves.size() > kMaxLeavesPerAccess) {
      port.obstacle = "it is large, and is copied whole";
    } else if (!facts(module, part.type).is_data && facts(module, part.type).lanes == 0) {
      port.obstacle = "it is copied whole by a stage that cannot take 16-bit numbers apart";
    }
  }
}

/// A stage that can only store and convert 16-bit numbers cannot build vectors of them. They take a
/// whole component anyway, so they travel as 32 bits.
Number number_for(const Boundary& boundary, Number declared) {
  if (declared.width == 64) return kUint;
  const Feature arithmetic = declared.kind == ScalarKind::Float ? Feature::Float16 : Feature::Int16;
  if (!boundary.producer.module().features.has(arithmetic) ||
      !boundary.consumer.module().features.has(arithmetic)) {
    declared.width = 32;
  }
  return declared;
}

/// A conversion may flush a denormal or change a NaN, as a copy may not. So a float is widened only
/// if it has just been through one, and no float mode promises more.
void keep_copied_halves(const Boundary& boundary, Side& outputs) {
  constexpr Number kHalf = {ScalarKind::Float, 16};
  if (number_for(boundary, kHalf) == kHalf) return;
  const ir::Module& module = boundary.producer.module();
  const bool has_modes =
      (module.features | boundary.consumer.module().features).has(Feature::FloatControls);
  for (const auto& [inst, part] : outputs.accesses.all()) {
    Port& port = outputs.ports[part.port];
    if (module[inst].op != Op::Store || !port.obstacle.empty()) continue;
    if (!has_modes && module[module[inst].stored_value()].op == Op::FConvert) continue;
    const auto stored = std::span(port.leaves).subspan(part.leaf);
    const size_t count = std::min<size_t>(count_leaves(module, part.type), stored.size());
    if (std::ranges::count(stored.first(count), kHalf, &Leaf::number) != 0) {
      port.obstacle = "a stage can only store or convert its 16-bit floats";
    }
  }
}

void drop_unused(Side& outputs, Side& inputs) {
  // Declaring an input with Sample turns on sample shading, so one such input must stay.
  bool shades_samples = false;
  for (size_t i = 0; i < inputs.ports.size(); ++i) {
    shades_samples |= inputs.accesses.usage(i).is_used && inputs.ports[i].has(Qualifier::Sample);
  }
  Slots wanted;
  for (size_t i = 0; i < inputs.ports.size(); ++i) {
    Port& port = inputs.ports[i];
    if (inputs.stage.kind() == ShaderStage::Fragment && port.has(Qualifier::Sample) &&
        !std::exchange(shades_samples, true)) {
      port.pin("it turns on sample shading");
    }
    inputs.is_dropped[i] = !port.is_pinned && !inputs.accesses.usage(i).is_used;
    if (inputs.is_dropped[i]) continue;
    for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) { wanted[slot] = true; });
  }
  for (size_t i = 0; i < outputs.ports.size(); ++i) {
    bool is_needed = outputs.ports[i].is_pinned || outputs.accesses.usage(i).is_loaded;
    for_each_slot(outputs.ports[i],
                  [&](const Leaf& /*leaf*/, uint32_t slot) { is_needed |= wanted[slot]; });
    outputs.is_dropped[i] = !is_needed;
  }
}

/// Keeps whatever shares a Location with something that is kept.
void spread_obstacles(Side& outputs, Side& inputs) {
  std::vector<const Port*> holders;
  for (bool changed = true; std::exchange(changed, false);) {
    for (Side* side : {&outputs, &inputs}) {
      for (size_t i = 0; i < side->ports.size(); ++i) {
        Port& port = side->ports[i];
        if (side->is_dropped[i] || (side->is_split(i) && holders.empty())) continue;
        holders.resize(kSlotCount / 4);
        for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) {
          const Port*& holder = holders[slot / 4];
          if (port.obstacle.empty() == (holder == nullptr)) return;
          changed = true;
          if (holder == nullptr) {
            holder = &port;
          } else {
            port.obstacle = holder->leaves.front().slot == port.leaves.front().slot
                                ? holder->obstacle
                                : "it shares a Location with a varying that is kept";
          }
        });
      }
    }
  }
}

Qualifiers qualifiers_for(const Boundary& boundary, const Leaf& output, const Leaf* input) {
  using enum Qualifier;
  Qualifiers result = output.qualifiers & Qualifiers(Patch, PerPrimitive, Invariant, Relaxed);
  if (input != nullptr && !input->qualifiers.has(Relaxed)) result = result.without(Relaxed);
  if (boundary.consumer.kind() != ShaderStage::Fragment) return result;
  if (input == nullptr) return result | Flat;
  const bool is_flat = input->qualifiers.has({Flat, PerPrimitive}) ||
                       input->number.kind != ScalarKind::Float || input->number.width == 64;
  return result | (input->qualifiers & Sample) |
         (is_flat ? Qualifiers(Flat) : input->qualifiers & Qualifiers(NoPerspective, Centroid));
}

/// Returns the index of the scalar in each slot that is split.
std::vector<uint16_t> add_scalars(Boundary& boundary, const Side& outputs, const Side& inputs) {
  std::vector<uint16_t> indices(kSlotCount);
  std::vector<Scalar>& scalars = boundary.scalars;
  scalars.reserve(4 * outputs.ports.size());
  for (size_t i = 0; i < outputs.ports.size(); ++i) {
    const Port& port = outputs.ports[i];
    for_each_slot(port, [&](const Leaf& leaf, uint32_t slot) {
      const auto index = static_cast<uint16_t>(scalars.size());
      const bool starts_vector = slot == leaf.slot || slot % 4 == 0;
      Scalar scalar{.slot = slot,
                    .number = number_for(boundary, leaf.number),
                    .qualifiers = qualifiers_for(boundary, leaf, nullptr),
                    .output = {{}, port.vertices, &leaf},
                    .vector = starts_vector ? index : scalars.back().vector};
      if (outputs.is_dropped[i]) {
        scalar.fate = Fate::Removed;
      } else if (outputs.is_kept(i)) {
        scalar.fate = Fate::Kept;
        scalar.reason = port.obstacle;
        scalar.destination = slot;
      } else {
        indices[slot] = index;
        declare_end(boundary.producer, StorageClass::Output, scalar.output, scalar.number);
      }
      scalars.push_back(scalar);
    });
  }
  for (size_t i = 0; i < inputs.ports.size(); ++i) {
    if (!inputs.is_split(i)) continue;
    for_each_slot(inputs.ports[i], [&](const Leaf& leaf, uint32_t slot) {
      Scalar& scalar = scalars[indices[slot]];
      scalar.qualifiers = qualifiers_for(boundary, *scalar.output.leaf, &leaf);
      scalar.input = {{}, inputs.ports[i].vertices, &leaf};
      declare_end(boundary.consumer, StorageClass::Input, scalar.input, scalar.number);
    });
  }
  return indices;
}

/// Rewrites one stage's accesses.
class Splitter {
 public:
  Splitter(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices)
      : scalars_(boundary.scalars), side_(side), indices_(indices), module_(side.stage.module()) {}

  /// Returns whether anything larger than a vector was loaded.
  bool run() {
    bool has_aggregate_load = false;
    for (const auto& [value, part] : side_.accesses.all()) {
      const Inst& inst = module_[value];
      if (side_.is_kept(part.port)) continue;
      if (side_.is_split(part.port) && !inst.is_access_chain()) {
        original_ = &inst;
        leaf_ = &side_.ports[part.port].leaves[part.leaf];
        const size_t scope = builder_.open_scope();
        builder_.move_before(value);
        const Value result = split(part);
        builder_.close_scope(scope);
        if (result) {
          has_aggregate_load |= facts(module_, inst.type).lanes == 0;
          module_.replace(value, builder_.keeping_non_uniform(result, inst.flags));
          continue;
        }
      }
      module_.remove(value);
    }
    for (size_t i = 0; i < side_.ports.size(); ++i) {
      if (!side_.is_kept(i)) module_.remove(side_.ports[i].variable);
    }
    side_.stage.commit();
    return has_aggregate_load;
  }

 private:
  // These store `value` if it is not null, and otherwise return what they load.

  Value split(const Part& part) {
    const Value value =
        original_->op == Op::Store ? module_.resolve(original_->stored_value()) : Value();
    vertex_ = part.vertex;
    if (part.lane) return transfer_leaf(value, part.lane);
    return transfer(part.type, value, !part.vertex && side_.ports[part.port].vertices != 0);
  }

  /// Advances `leaf_` past the leaves of `type`.
  Value transfer(Value type, Value value, bool is_all_vertices = false) {
    const Leaf* const first = leaf_;
    if (facts(module_, type).lanes != 0) {
      const Value loaded = transfer_leaf(value, {});
      ++leaf_;
      return loaded;
    }
    std::vector<Value> members(member_count(module_, type).value_or(0));
    for (uint32_t i = 0; i < members.size(); ++i) {
      if (is_all_vertices) {
        leaf_ = first;
        vertex_ = make_uint(module_, i);
      }
      members[i] =
          transfer(member_type(module_, type, i), value ? builder_.extract(value, i) : value);
    }
    return value ? Value() : builder_.insert({Op::CompositeConstruct, type, members});
  }

  /// The whole of `leaf_`, or else one lane.
  Value transfer_leaf(Value value, Value lane) {
    const Number declared = leaf_->number;
    const Number carried = declared.width == 16 ? scalars_[indices_[leaf_->slot]].number : declared;
    value = resize(value, carried);
    if (const std::optional<uint64_t> known = leaf_->lanes == 1 ? 0 : known_index(module_, lane)) {
      return resize(transfer_lane(static_cast<uint32_t>(*known), value), declared);
    }
    InlineVector<Value, kMaxLanes> lanes;
    for (uint32_t i = 0; i < leaf_->lanes; ++i) {
      lanes.push_back(transfer_lane(i, value ? builder_.extract(value, i) : value));
    }
    if (value) return {};
    Value loaded =
        builder_.insert({Op::CompositeConstruct, carried.type_in(module_, leaf_->lanes), lanes});
    if (lane) {
      loaded =
          builder_.insert({Op::VectorExtractDynamic, carried.type_in(module_), {loaded, lane}});
    }
    return resize(loaded, declared);
  }

  Value resize(Value value, Number number) {
    const TypeFacts type = facts_of(module_, value);
    if (!value || type.width == number.width) return value;
    const Op op = number.kind == ScalarKind::Float ? Op::FConvert
                  : number.is_signed               ? Op::SConvert
                                                   : Op::UConvert;
    return builder_.insert({op, number.type_in(module_, type.lanes), {value}});
  }

  Value transfer_lane(uint32_t lane, Value value) {
    const uint32_t slot = leaf_->slot + lane * leaf_->slots_per_lane();
    if (leaf_->slots_per_lane() == 1) return transfer_slot(slot, value);
    const Value pair = kUint.type_in(module_, 2);
    if (value) {
      const Value halves = builder_.build(Op::Bitcast, pair, {value});
      for (const uint32_t half : {0U, 1U})
        transfer_slot(slot + half, builder_.extract(halves, half));
      return {};
    }
    const Value halves = builder_.insert(
        {Op::CompositeConstruct, pair, {transfer_slot(slot, {}), transfer_slot(slot + 1, {})}});
    return builder_.insert({Op::Bitcast, leaf_->number.type_in(module_), {halves}});
  }

  Value transfer_slot(uint32_t slot, Value value) {
    const Scalar& scalar = scalars_[indices_[slot]];
    const End& end = side_.storage == StorageClass::Input ? scalar.input : scalar.output;
    const Value pointer = address(builder_, end.variable, vertex_);
    if (value) {
      builder_.insert({Op::Store, {}, {pointer, value}});
      return {};
    }
    InlineVector<Value, 2> operands;
    operands.push_back(pointer);
    if (analysis::is_interpolation(original_->op) && original_->operand_count > 1) {
      operands.push_back(original_->operand(1));
    }
    return builder_.insert({original_->op, pointee_of(module_, pointer), operands});
  }

  const std::vector<Scalar>& scalars_;
  const Side& side_;
  std::span<const uint16_t> indices_;
  ir::Module& module_;
  rewrite::FoldingBuilder builder_{module_};
  // Of the access being split.
  const Inst* original_ = nullptr;
  const Leaf* leaf_ = nullptr;
  Value vertex_;
};

}  // namespace

bool scalarize(Boundary& boundary) {
  Side outputs(boundary.producer, boundary.outputs, StorageClass::Output);
  Side inputs(boundary.consumer, boundary.inputs, StorageClass::Input);
  find_obstacles(outputs);
  find_obstacles(inputs);
  keep_copied_halves(boundary, outputs);
  drop_unused(outputs, inputs);
  spread_obstacles(outputs, inputs);
  const std::vector<uint16_t> indices = add_scalars(boundary, outputs, inputs);
  Splitter(boundary, outputs, indices).run();
  return Splitter(boundary, inputs, indices).run();
}

}  // namespace sinter::linker
