#include "stage/ports.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/decorations.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

constexpr std::array<std::pair<Qualifier, Decoration>, 7> kSpellings = {{
    {Qualifier::Flat, Decoration::Flat},
    {Qualifier::NoPerspective, Decoration::NoPerspective},
    {Qualifier::Centroid, Decoration::Centroid},
    {Qualifier::Sample, Decoration::Sample},
    {Qualifier::Patch, Decoration::Patch},
    {Qualifier::PerPrimitive, Decoration::PerPrimitiveEXT},
    {Qualifier::Invariant, Decoration::Invariant},
}};

/// Finds the leaves of one variable. A `Leaf` on the way down holds what its parts inherit.
class PortReader {
 public:
  PortReader(const Stage& stage, Value variable)
      : stage_(stage), module_(stage.module()), port_{variable} {}

  Port read() && {
    const Value variable = port_.variable;
    Leaf whole{.place = {variable}, .type = pointee_of(module_, variable)};
    if (module_[variable].flags.has(Flag::RelaxedPrecision)) whole.qualifiers = Qualifier::Relaxed;
    apply_decorations(variable, std::nullopt, whole);
    if (!whole.built_in) whole.name = name_of(module_, variable);
    if (stage_.is_arrayed(variable)) {
      port_.vertices = std::max(1U, member_count(module_, whole.type).value_or(1));
      whole.type = module_[whole.type].operand(0);
    } else if (stage_.is_per_vertex(variable) &&
               !is_declared(module_, variable, Decoration::BuiltIn)) {
      reject("is not an array of vertices");
    }
    add(whole);
    return std::move(port_);
  }

 private:
  [[noreturn]] void reject(std::string_view problem) const {
    const std::string name = printable(name_of(module_, port_.variable));
    unsupported(name.empty() ? "a varying" : name, " in ", stage_.title(), " ", problem);
  }

  void apply_decorations(Value target, std::optional<uint32_t> member, Leaf& part) {
    for (const Value value : module_.list(module_[target].decorations)) {
      const Inst& annotation = module_[value];
      if (is_on_member(annotation.op) ? member == annotation.literal(0) : !member) {
        part.qualifiers |=
            apply(decoration_of(annotation.spec()), annotation.literals().back(), part);
      }
    }
  }

  Qualifiers apply(Decoration decoration, uint32_t argument, Leaf& part) {
    for (const auto& [qualifier, spelling] : kSpellings) {
      if (spelling == decoration) return qualifier;
    }
    switch (decoration) {
      case Decoration::BuiltIn: part.built_in = grammar::BuiltIn{argument}; return {};
      case Decoration::Location: location_ = argument; return {};
      case Decoration::Component: part.slot = argument; return {};
      case Decoration::Index: part.index = argument; return {};
      case Decoration::RelaxedPrecision: return Qualifier::Relaxed;
      case Decoration::Offset: return can_be_captured() ? Qualifier::Captured : Qualifiers();
      case Decoration::Stream: return argument != 0 ? Qualifier::LaterStream : Qualifiers();
      case Decoration::PerVertexKHR:
      case Decoration::ExplicitInterpAMD: return Qualifier::PerVertex;
      case Decoration::PassthroughNV:
      case Decoration::PerViewNV:
      case Decoration::PerTaskNV: return Qualifier::VendorLayout;
      // These say nothing of a varying that is not captured.
      case Decoration::XfbBuffer:
      case Decoration::XfbStride:
      case Decoration::RowMajor:
      case Decoration::ColMajor:
      case Decoration::MatrixStride:
      case Decoration::UserSemantic:
      case Decoration::UserTypeGOOGLE: return {};
      default: return Qualifier::Unknown;
    }
  }

  bool can_be_captured() const {
    return stage_.has_mode(grammar::ExecutionMode::Xfb) &&
           module_[port_.variable].storage_class() == StorageClass::Output;
  }

  void add(Leaf& whole) {
    if (stack_is_low()) return on_fresh_stack([&] { add(whole); });
    if (port_.leaves.size() == kFirstPatchSlot) reject("has too many parts");
    if (whole.built_in) return port_.leaves.push_back(std::move(whole));
    const Inst& inst = module_[whole.type];
    if (!whole.shape && inst.op != Op::TypeStruct) whole.shape = whole.type;
    if (facts(module_, whole.type).lanes != 0) return add_numbers(whole);
    if (inst.op != Op::TypeStruct && inst.op != Op::TypeArray && inst.op != Op::TypeMatrix) {
      reject("has a type that Sinter does not know");
    }
    const std::optional<uint32_t> count = member_count(module_, whole.type);
    if (count == 0U) reject("is empty");
    if (!count) port_.is_unsized = true;
    if (port_.leaves.empty()) port_.leaves.reserve(std::min(count.value_or(1), kFirstPatchSlot));
    for (uint32_t i = 0; i < (count ? *count : default_length(inst)); ++i) {
      Leaf part = whole;
      part.place.path.push_back(i);
      part.type = member_type(module_, whole.type, i);
      part.starts_shape &= i == 0 || !whole.shape;
      if (inst.op == Op::TypeStruct) {
        apply_decorations(whole.type, i, part);
        const std::string name = part.built_in ? "" : name_of(module_, whole.type, i);
        part.name.append(part.name.empty() || name.empty() ? "" : ".").append(name);
      } else if (!part.name.empty()) {
        part.name.append("[").append(std::to_string(i)).append("]");
      }
      add(part);
    }
  }

  /// For reports alone.
  uint32_t default_length(const Inst& array) const {
    const Inst& length = module_[array.array_length()];
    return length.op == Op::SpecConstant ? std::max(1U, length.literal(0)) : 1;
  }

  /// Until now, its slot has been its Component.
  void add_numbers(Leaf& leaf) {
    const TypeFacts type = facts(module_, leaf.type);
    if (type.kind == ScalarKind::Bool || type.width < 16) reject("has no type for a varying");
    if (!location_) reject("has no Location");
    leaf.number = Number::of(type);
    leaf.lanes = type.lanes;
    const uint32_t size = leaf.lanes * leaf.slots_per_lane();
    const uint32_t locations = (size + 3) / 4;
    if (*location_ > kMaxLocations - locations) {
      reject("goes past Location " + std::to_string(kMaxLocations - 1));
    }
    if (leaf.slot > (size > 4 ? 0 : 4 - size)) reject("does not fit its Location");
    leaf.slot += 4 * *location_ + (leaf.qualifiers.has(Qualifier::Patch) ? kFirstPatchSlot : 0);
    *location_ += locations;
    port_.leaves.push_back(std::move(leaf));
  }

  const Stage& stage_;
  const ir::Module& module_;
  Port port_;
  std::optional<uint32_t> location_;
};

std::vector<Port> describe_ports(const Stage& stage, StorageClass storage, bool are_built_in) {
  std::vector<Port> ports;
  const std::vector<Value> variables = stage.variables(storage);
  ports.reserve(variables.size());
  size_t leaf_count = 0;
  for (const Value variable : variables) {
    if (is_declared(stage.module(), variable, Decoration::BuiltIn) != are_built_in) continue;
    leaf_count += ports.emplace_back(describe_port(stage, variable)).leaves.size();
    if (leaf_count > kSlotCount) unsupported(stage.title(), " has too many varyings");
  }
  return ports;
}

}  // namespace

Qualifiers Leaf::interpolation() const {
  using enum Qualifier;
  const bool is_flat =
      qualifiers.has({Flat, PerPrimitive}) || !number.is_float() || number.width == 64;
  return (qualifiers & Sample) |
         (is_flat ? Qualifiers(Flat) : qualifiers & Qualifiers(NoPerspective, Centroid));
}

bool Port::has(Qualifiers qualifiers) const {
  return std::ranges::any_of(leaves,
                             [&](const Leaf& leaf) { return leaf.qualifiers.has(qualifiers); });
}

Port describe_port(const Stage& stage, Value variable) {
  return PortReader(stage, variable).read();
}

std::vector<Port> varyings_of(const Stage& stage, StorageClass storage) {
  return describe_ports(stage, storage, /*are_built_in=*/false);
}

std::vector<Port> built_ins_of(const Stage& stage, StorageClass storage) {
  return describe_ports(stage, storage, /*are_built_in=*/true);
}

std::vector<Leaf> leaves_of(const Stage& stage, StorageClass storage) {
  std::vector<Leaf> all;
  for (Port& port : varyings_of(stage, storage)) {
    expect_sized(stage, port);
    for (Leaf& leaf : port.leaves) all.push_back(std::move(leaf));
  }
  return all;
}

void expect_sized(const Stage& stage, const Port& port) {
  if (!port.is_unsized) return;
  std::string name = printable(name_of(stage.module(), port.variable));
  if (name.empty()) name = "the variable at Location " + std::to_string(port.leaves[0].location());
  unsupported("the size of ", name, " is not known: specialise it first");
}

void place_varying(Stage& stage, Value variable, uint32_t location, uint32_t component,
                   Qualifiers qualifiers) {
  ir::Module& module = stage.module();
  decorate(module, variable, Decoration::Location, {location});
  if (component != 0) decorate(module, variable, Decoration::Component, {component});
  for (const auto& [qualifier, spelling] : kSpellings) {
    if (qualifiers.has(qualifier)) decorate(module, variable, spelling);
  }
  if (qualifiers.has(Qualifier::Sample)) stage.require(grammar::Capability::SampleRateShading);
}

Value add_varying(Stage& stage, StorageClass storage, Value type, uint32_t location,
                  uint32_t component, Qualifiers qualifiers) {
  const Value variable = stage.add_variable(storage, type);
  place_varying(stage, variable, location, component, qualifiers);
  return variable;
}

void Locations::add(const Stage& stage, StorageClass storage) {
  for (const Leaf& leaf : leaves_of(stage, storage)) {
    taken_.insert({leaf.location(), leaf.last_location()});
  }
}

bool Locations::are_free(uint32_t first, uint32_t count) const {
  const auto next = taken_.lower_bound(first);
  return next == taken_.end() || *next - first >= count;
}

uint32_t Locations::first_free(uint32_t count) const {
  uint32_t first = 0;
  while (!are_free(first, count)) ++first;
  return first;
}

}  // namespace sinter::stage
