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

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "link/accesses.hpp"
#include "link/propagator.hpp"
#include "link/steps.hpp"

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

bool is_block_member(const ir::Module& module, BuiltIn built_in) {
  for (const Value type : module.insts(Section::Globals)) {
    if (module[type].op != Op::TypeStruct) continue;
    for (const Value value : module.list(module[type].decorations)) {
      const Inst& annotation = module[value];
      if (decoration_of(annotation.spec()) == grammar::Decoration::BuiltIn &&
          BuiltIn{annotation.literals().back()} == built_in) {
        return true;
      }
    }
  }
  return false;
}

/// A stage's loads and stores of one vector, unless they cannot all be followed.
std::optional<std::vector<Access>> find_accesses(const Stage& stage, const Kind& kind) {
  const ir::Module& module = stage.module();
  if (is_block_member(module, kind.built_in)) return std::nullopt;
  const Port port = {.variable = stage.built_in_variable(kind.built_in), .is_levels = true};
  if (!port.variable) return std::vector<Access>();
  const Inst& variable = module[port.variable];
  const Value type = pointee_of(module, port.variable);
  if (variable.op != Op::Variable || variable.initializer() || module[type].op != Op::TypeArray ||
      member_count(module, type) != kind.lanes) {
    return std::nullopt;
  }
  const TypeFacts element = facts(module, module[type].operand(0));
  if (!element.is_scalar() || Number::of(element) != Number{ScalarKind::Float}) return std::nullopt;
  const Accesses accesses(module, {&port, 1});
  if (accesses.usage(0).escapes) return std::nullopt;
  std::vector<Access> found = accesses.all();
  std::erase_if(found, [&](const Access& access) { return module[access.inst].is_access_chain(); });
  return found;
}

/// The lanes that an access may reach.
LaneMask reach_of(const ir::Module& module, const Access& access) {
  const std::optional<uint64_t> lane = known_index(module, access.part.lane);
  return lane && *lane < kMaxLanes ? 1U << *lane : kAllLanes;
}

/// For each lane, what the consumer can use in its place, if anything.
using KnownLanes = std::array<std::optional<Lane>, kMaxLanes>;

std::optional<Lane> find_only_value(const ir::Module& module, std::span<const Access> accesses,
                                    uint32_t lane, Value input, Propagator& propagator) {
  Lane only;
  for (const Access& access : accesses) {
    if (module[access.inst].op != Op::Store || (reach_of(module, access) >> lane & 1) == 0)
      continue;
    Value stored = module[access.inst].stored_value();
    if (!access.part.lane) {
      const Inst& array = module[stored];
      if (array.op != Op::CompositeConstruct && array.op != Op::ConstantComposite) return {};
      stored = array.operand(lane);
    }
    if (!propagator.agree(only, origin_of(module, {stored}))) return {};
  }
  return propagator.fate_of(only, input) ? std::optional(only) : std::nullopt;
}

void rewrite_load(const Stage& stage, const Kind& kind, const Access& load, const KnownLanes& known,
                  Propagator& propagator) {
  ir::Module& module = stage.module();
  Builder builder(module);
  builder.move_before(load.inst);
  const Value variable = stage.built_in_variable(kind.built_in);
  const Value level = module[load.part.type].operand(0);
  const LaneMask reach = reach_of(module, load);
  InlineVector<Value, kMaxLanes> lanes;
  for (uint32_t i = 0; i < kind.lanes; ++i) {
    if ((reach >> i & 1) == 0) continue;
    const std::optional<Lane>& value = known[i];
    lanes.push_back(value ? propagator.compute(builder, *value, level)
                          : builder.load(address(builder, variable, make_uint(module, i))));
  }
  if (!load.part.lane) {
    module.replace(load.inst, builder.build(Op::CompositeConstruct, load.part.type, lanes));
  } else if (reach == kAllLanes) {
    const Value vector =
        builder.build(Op::CompositeConstruct, vector_type(module, level, kind.lanes), lanes);
    module.replace(load.inst, builder.build(Op::VectorExtractDynamic, level,
                                            {vector, module.resolve(load.part.lane)}));
  } else if (!lanes.empty()) {
    module.replace(load.inst, lanes[0]);
  }
}

}  // namespace

bool propagate_levels(Boundary& boundary, Propagator& propagator) {
  if (boundary.producer.kind() != ShaderStage::TessellationControl) return false;
  bool has_changed = false;
  for (const Kind& kind : kKinds) {
    const auto loads = find_accesses(boundary.consumer, kind);
    if (!loads || loads->empty()) continue;
    KnownLanes known;
    const auto stores = find_accesses(boundary.producer, kind);
    for (uint32_t i = 0; stores && boundary.may_change_rounding() && i < kind.lanes; ++i) {
      known[i] = find_only_value(boundary.producer.module(), *stores, i,
                                 boundary.consumer.built_in_variable(kind.built_in), propagator);
    }
    for (const Access& load : *loads) {
      if (boundary.consumer.module()[load.inst].op != Op::Load) continue;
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
    const auto inputs = find_accesses(boundary.consumer, kind);
    const auto outputs = find_accesses(boundary.producer, kind);
    if (!inputs || !outputs) continue;
    LaneMask read = boundary.has_mode(ExecutionMode::Triangles)  ? kind.for_triangles
                    : boundary.has_mode(ExecutionMode::Isolines) ? kind.for_isolines
                                                                 : kAllLanes;
    for (const Access& load : *inputs) {
      if (demand.is_needed(load.inst)) read |= reach_of(boundary.consumer.module(), load);
    }
    for (const Access& access : *outputs) {
      if (producer[access.inst].op == Op::Load) read |= reach_of(producer, access);
    }
    for (const Access& access : *outputs) {
      if ((reach_of(producer, access) & read) == 0) producer.remove(access.inst);
    }
  }
}

}  // namespace sinter::linker
