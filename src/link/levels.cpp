// The linker takes the outer tessellation levels as a vec4 and the inner as a vec2, and follows
// them lane by lane. A store with a dynamic index may reach every lane, and a load with one picks
// from the whole vector:
//
//     outer[id] = 2  |  outer[i] + inner[0]     =>     outer[id] = 2  |  vec4(2)[i] + inner[0]
//
// The variables stay the arrays that Vulkan wants. Invocations of a control stage often write one
// level each, so a store is kept or removed as it stands, and never touches another lane.

#include <array>
#include <optional>
#include <vector>

#include "ir/constants.hpp"
#include "link/propagator.hpp"
#include "link/steps.hpp"
#include "stage/accesses.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::BuiltIn;

/// One of the two vectors.
struct Kind {
  BuiltIn built_in;
  uint32_t lanes;
  /// What the tessellator reads. It reads everything for quads.
  LaneMask for_triangles;
  LaneMask for_isolines;
};
constexpr std::array kKinds = {Kind{BuiltIn::TessLevelOuter, 4, 0b111, 0b11},
                               Kind{BuiltIn::TessLevelInner, 2, 0b1, 0}};

/// A stage's loads and stores of one vector.
class Levels {
 public:
  Levels(const Stage& stage, const Kind& kind) {
    const bool is_control = stage.kind() == ShaderStage::TessellationControl;
    const auto storage = is_control ? grammar::StorageClass::Output : grammar::StorageClass::Input;
    const std::optional<Place> place = stage.find_built_in(storage, kind.built_in);
    if (!place) return;
    ir::Module& module = stage.module();
    const Value type = stage.type_at(*place);
    are_known_ = place->path.empty() && !module[place->variable].initializer() &&
                 module[type].op == Op::TypeArray && member_count(module, type) == kind.lanes &&
                 member_type(module, type, 0) == type_of(module, kFloat);
    if (!are_known_) return;
    port_ = describe_port(stage, place->variable);
    const Accesses found(module, port_);
    are_known_ = !found.usage().escapes;
    if (are_known_) accesses_ = found.all();
  }
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;

  /// Whether they can all be followed. If not, there seem to be none.
  bool are_known() const { return are_known_; }
  const std::vector<Access>& accesses() const { return accesses_; }

 private:
  bool are_known_ = true;
  Port port_;
  std::vector<Access> accesses_;
};

/// The lanes that an access may reach.
LaneMask reach_of(const ir::Module& module, const Access& access) {
  const std::optional<uint64_t> lane = known_index(module, access.lane);
  return lane && *lane < kMaxLanes ? 1U << *lane : kAllLanes;
}

/// For each lane, what the consumer can use in its place, if anything.
using KnownLanes = std::array<std::optional<Lane>, kMaxLanes>;

std::optional<Lane> find_only_value(const ir::Module& module, std::span<const Access> accesses,
                                    uint32_t lane, Value input, Propagator& propagator) {
  Lane only;
  for (const Access& access : accesses) {
    if (!access.is_store() || (reach_of(module, access) >> lane & 1) == 0) continue;
    Value stored = access.argument;
    if (!access.lane) {
      const Inst& array = module[stored];
      if (array.op != Op::CompositeConstruct && array.op != Op::ConstantComposite) return {};
      stored = array.operand(lane);
    }
    if (!propagator.agree(only, analysis::origin_of(module, {stored}))) return {};
  }
  return propagator.fate_of(only, input) ? std::optional(only) : std::nullopt;
}

void rewrite_load(const Stage& stage, const Kind& kind, const Access& load, const KnownLanes& known,
                  Propagator& propagator) {
  ir::Module& module = stage.module();
  Builder builder(module);
  builder.move_before(load.inst);
  const Value level = type_of(module, kFloat);
  const LaneMask reach = reach_of(module, load);
  InlineVector<Value, kMaxLanes> lanes;
  for (uint32_t i = 0; i < kind.lanes; ++i) {
    if ((reach >> i & 1) == 0) continue;
    const std::optional<Lane>& value = known[i];
    lanes.push_back(value
                        ? propagator.compute(builder, *value, level)
                        : builder.load(address(builder, load.variable(), {make_uint(module, i)})));
  }
  if (!load.lane) {
    module.replace(load.inst, builder.build(Op::CompositeConstruct, load.type, lanes));
  } else if (reach == kAllLanes) {
    const Term lane(builder, module.resolve(load.lane));
    module.replace(load.inst, join(builder, lanes).at(lane).value());
  } else if (!lanes.empty()) {
    module.replace(load.inst, lanes[0]);
  }
}

}  // namespace

bool propagate_levels(Boundary& boundary, Propagator& propagator) {
  if (boundary.producer.kind() != ShaderStage::TessellationControl) return false;
  bool has_changed = false;
  for (const Kind& kind : kKinds) {
    const Levels inputs(boundary.consumer, kind);
    if (inputs.accesses().empty()) continue;
    KnownLanes known;
    const Levels outputs(boundary.producer, kind);
    for (uint32_t i = 0; outputs.are_known() && boundary.may_change_rounding() && i < kind.lanes;
         ++i) {
      known[i] = find_only_value(boundary.producer.module(), outputs.accesses(), i,
                                 inputs.accesses().front().variable(), propagator);
    }
    for (const Access& load : inputs.accesses()) {
      if (load.op != Op::Load) continue;
      rewrite_load(boundary.consumer, kind, load, known, propagator);
    }
    boundary.consumer.commit();
    has_changed = true;
  }
  return has_changed;
}

void remove_unread_levels(Boundary& boundary, const Demand& demand) {
  using grammar::ExecutionMode;
  if (boundary.producer.kind() != ShaderStage::TessellationControl) return;
  ir::Module& producer = boundary.producer.module();
  for (const Kind& kind : kKinds) {
    const Levels inputs(boundary.consumer, kind);
    const Levels outputs(boundary.producer, kind);
    if (!inputs.are_known() || !outputs.are_known()) continue;
    LaneMask read = boundary.has_mode(ExecutionMode::Triangles)  ? kind.for_triangles
                    : boundary.has_mode(ExecutionMode::Isolines) ? kind.for_isolines
                                                                 : kAllLanes;
    for (const Access& load : inputs.accesses()) {
      if (demand.is_needed(load.inst)) read |= reach_of(boundary.consumer.module(), load);
    }
    for (const Access& access : outputs.accesses()) {
      if (access.op == Op::Load) read |= reach_of(producer, access);
    }
    for (const Access& access : outputs.accesses()) {
      if ((reach_of(producer, access) & read) == 0) producer.remove(access.inst);
    }
  }
}

}  // namespace sinter::linker
