#include "link/interface.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/decorations.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::linker {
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

/// Finds the leaves of one variable.
class PortReader {
 public:
  PortReader(const Stage& stage, Value variable)
      : stage_(stage), module_(stage.module()), port_{variable} {}

  Port read() && {
    const Inst& variable = module_[port_.variable];
    Value type = pointee_of(module_, port_.variable);
    Context context{.name = name_of(module_, port_.variable)};
    if (variable.flags.has(Flag::RelaxedPrecision)) context.qualifiers |= Qualifier::Relaxed;
    apply_decorations(port_.variable, std::nullopt, context);
    if (variable.initializer()) port_.obstacle = kHasInitializer;
    if (stage_.is_per_vertex(port_.variable)) {
      if (module_[type].op != Op::TypeArray) reject("is not an array of vertices");
      if (!member_count(module_, type)) port_.obstacle = "its number of vertices is not fixed";
      port_.vertices = std::max(1U, member_count(module_, type).value_or(1));
      type = module_[type].operand(0);
    }
    add(type, context);
    return std::move(port_);
  }

 private:
  /// What a member inherits.
  struct Context {
    std::string name;
    uint32_t component = 0;
    Qualifiers qualifiers;
    Value shape;
    size_t first_leaf = 0;
  };

  [[noreturn]] void reject(std::string_view problem) const {
    const std::string name = printable(name_of(module_, port_.variable));
    unsupported(name.empty() ? "a varying" : name, " in ", stage_.title(), " ", problem);
  }

  void apply_decorations(Value target, std::optional<uint32_t> member, Context& context) {
    for (const Value value : module_.list(module_[target].decorations)) {
      const Inst& annotation = module_[value];
      if (is_on_member(annotation.op) ? member == annotation.literal(0) : !member) {
        apply(decoration_of(annotation.spec()), annotation.literals().back(), context);
      }
    }
  }

  void apply(Decoration decoration, uint32_t argument, Context& context) {
    for (const auto& [qualifier, spelling] : kSpellings) {
      if (spelling != decoration) continue;
      context.qualifiers |= qualifier;
      return;
    }
    switch (decoration) {
      case Decoration::Location: location_ = argument; break;
      case Decoration::Component: context.component = argument; break;
      case Decoration::RelaxedPrecision: context.qualifiers |= Qualifier::Relaxed; break;
      case Decoration::Offset:
        if (stage_.has_mode(grammar::ExecutionMode::Xfb) &&
            module_[port_.variable].storage_class() == StorageClass::Output) {
          port_.pin("transform feedback captures it");
        }
        break;
      case Decoration::Stream:
        if (argument != 0) port_.pin("it belongs to a stream other than the first");
        break;
      case Decoration::PerVertexKHR: port_.obstacle = "it is read at each vertex"; break;
      case Decoration::PassthroughNV:
      case Decoration::PerViewNV:
      case Decoration::PerTaskNV: reject("has a vendor's layout");
      // These say nothing of a varying that is not captured.
      case Decoration::XfbBuffer:
      case Decoration::XfbStride:
      case Decoration::RowMajor:
      case Decoration::ColMajor:
      case Decoration::MatrixStride:
      case Decoration::UserSemantic:
      case Decoration::UserTypeGOOGLE: break;
      default: port_.pin("it has a decoration that the linker does not know");
    }
  }

  void add(Value type, Context& context) {
    if (stack_is_low()) return on_fresh_stack([&] { add(type, context); });
    const Inst& inst = module_[type];
    if (!context.shape && inst.op != Op::TypeStruct) {
      context.shape = type;
      context.first_leaf = port_.leaves.size();
    }
    if (facts(module_, type).lanes != 0) return add_leaf(facts(module_, type), context);
    if (inst.op != Op::TypeStruct && inst.op != Op::TypeArray && inst.op != Op::TypeMatrix) {
      reject("has a type that the linker does not know");
    }
    const std::optional<uint32_t> count = member_count(module_, type);
    if (count == 0U) reject("is empty");
    if (!count) port_.is_unsized = true;
    for (uint32_t i = 0; i < (count ? *count : default_length(inst)); ++i) {
      Context part = context;
      if (inst.op == Op::TypeStruct) {
        const std::string name = name_of(module_, type, i);
        part.name.append(part.name.empty() || name.empty() ? "" : ".").append(name);
        apply_decorations(type, i, part);
      } else if (!part.name.empty()) {
        part.name.append("[").append(std::to_string(i)).append("]");
      }
      add(member_type(module_, type, i), part);
    }
  }

  /// For the report alone.
  uint32_t default_length(const Inst& array) const {
    const Inst& length = module_[array.operand(1)];
    return length.op == Op::SpecConstant ? std::max(1U, length.literal(0)) : 1;
  }

  void add_leaf(TypeFacts type, const Context& context) {
    if (type.kind == ScalarKind::Bool || type.width < 16) reject("has no type for a varying");
    if (!location_) reject("has no Location");
    Leaf leaf{context.name,
              0,
              Number::of(type),
              type.lanes,
              context.qualifiers,
              context.shape,
              context.first_leaf == port_.leaves.size()};
    const uint32_t size = leaf.end_slot();
    const uint32_t locations = (size + 3) / 4;
    if (*location_ > kMaxLocations - locations || port_.leaves.size() == kFirstPatchSlot) {
      reject("goes past Location " + std::to_string(kMaxLocations - 1));
    }
    if (context.component > (size > 4 ? 0 : 4 - size)) reject("does not fit its Location");
    leaf.slot = 4 * *location_ + context.component +
                (context.qualifiers.has(Qualifier::Patch) ? kFirstPatchSlot : 0);
    *location_ += locations;
    port_.leaves.push_back(std::move(leaf));
  }

  const Stage& stage_;
  const ir::Module& module_;
  Port port_;
  std::optional<uint32_t> location_;
};

}  // namespace

Value Number::type_in(ir::Module& module, uint32_t lanes) const {
  const Value scalar = kind == ScalarKind::Int ? int_type(module, width, is_signed)
                                               : module.intern({Op::TypeFloat, {}, {}, {width}});
  return vector_type(module, scalar, lanes);
}

Qualifiers Leaf::interpolation() const {
  using enum Qualifier;
  const bool is_flat = qualifiers.has({Flat, PerPrimitive}) || number.kind != ScalarKind::Float ||
                       number.width == 64;
  return (qualifiers & Sample) |
         (is_flat ? Qualifiers(Flat) : qualifiers & Qualifiers(NoPerspective, Centroid));
}

bool Port::has(Qualifier qualifier) const {
  return std::ranges::any_of(leaves,
                             [&](const Leaf& leaf) { return leaf.qualifiers.has(qualifier); });
}

std::vector<Port> describe_ports(const Stage& stage, StorageClass storage) {
  const ir::Module& module = stage.module();
  std::vector<std::pair<uint32_t, uint32_t>> order;
  std::vector<Port> ports;
  IdSet<Value> seen(module.value_count());
  size_t leaf_count = 0;
  for (const Value variable : stage.listed_variables()) {
    const Inst& inst = module[variable];
    if (inst.op != Op::Variable || inst.storage_class() != storage || !seen.insert(variable) ||
        has_decoration(module, variable, Decoration::BuiltIn) ||
        has_decoration(module, innermost_element(module, pointee_of(module, variable)),
                       Decoration::BuiltIn)) {
      continue;
    }
    ports.push_back(PortReader(stage, variable).read());
    order.emplace_back(ports.back().leaves.front().slot, order.size());
    leaf_count += ports.back().leaves.size();
    if (leaf_count > kSlotCount) unsupported(stage.title(), " has too many varyings");
  }
  std::ranges::sort(order);
  std::vector<Port> sorted;
  sorted.reserve(ports.size());
  for (const auto& [slot, index] : order) sorted.push_back(std::move(ports[index]));
  return sorted;
}

void decorate_port(Stage& stage, Value variable, uint32_t slot, Qualifiers qualifiers) {
  ir::Module& module = stage.module();
  decorate(module, variable, Decoration::Location, {location_of(slot)});
  if (slot % 4 != 0) decorate(module, variable, Decoration::Component, {slot % 4});
  for (const auto& [qualifier, spelling] : kSpellings) {
    if (qualifiers.has(qualifier)) decorate(module, variable, spelling);
  }
  if (qualifiers.has(Qualifier::Sample)) stage.require(grammar::Capability::SampleRateShading);
}

}  // namespace sinter::linker
