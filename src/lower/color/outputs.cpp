#include "lower/color/outputs.hpp"

#include <algorithm>
#include <tuple>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "stage/accesses.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::StorageClass;

LocationSet set_of(const Leaf& leaf) { return LocationSet{1} << leaf.location(); }

}  // namespace

ColorOutputs::ColorOutputs(Shader& shader)
    : shader_(shader), leaves_(leaves_of(shader, StorageClass::Output)) {
  for (const Leaf& leaf : leaves_) {
    if (leaf.location() >= 64 || leaf.number.width > 32) {
      invalid("the fragment output at Location ", leaf.location(), " cannot be a colour");
    }
  }
  std::ranges::stable_sort(leaves_, {}, [](const Leaf& leaf) {
    return std::tuple(leaf.location(), leaf.index, leaf.component());
  });
}

LocationSet ColorOutputs::locations() const {
  LocationSet all = 0;
  for (const Leaf& leaf : leaves_) all |= set_of(leaf);
  return all;
}

std::optional<Number> ColorOutputs::number_at(uint32_t location) const {
  const auto leaf = std::ranges::find(leaves_, location, &Leaf::location);
  if (leaf == leaves_.end() || leaf->index != 0) return std::nullopt;
  return leaf->number.with_width(32);
}

bool ColorOutputs::has_second_source(uint32_t location) const {
  return std::ranges::any_of(
      leaves_, [&](const Leaf& leaf) { return leaf.location() == location && leaf.index != 0; });
}

void ColorOutputs::take(LocationSet locations) {
  std::vector<Value> variables;
  for (LocationSet before = 0; before != locations;) {
    before = locations;
    for (const Leaf& leaf : leaves_) {
      if (std::ranges::count(variables, leaf.place.variable) != 0) {
        locations |= set_of(leaf);
      } else if ((locations & set_of(leaf)) != 0) {
        variables.push_back(leaf.place.variable);
        before = 0;
      }
    }
  }
  std::erase_if(leaves_, [&](const Leaf& leaf) { return (locations & set_of(leaf)) == 0; });
  if (variables.empty()) return;
  find_final_values(variables);

  std::vector<Value> scattered = variables;
  std::erase_if(scattered, [&](Value variable) { return bool(final_values_.get(variable)); });
  const std::vector<Value> shadows = add_shadows(shader_, scattered);
  ir::Module& module = shader_.module();
  shader_.at_start([&] {
    for (size_t i = 0; i < shadows.size(); ++i) {
      shadows_[scattered[i]] = shadows[i];
      shader_.builder().store(shadows[i], make_null(module, pointee_of(module, shadows[i])));
    }
  });
  for (const Value variable : variables) module.remove(variable);
}

// Optimised code mostly stores each colour whole, on the straight path to the exit, and never reads
// it. Then that value is the colour, and no variable has to be promoted.
void ColorOutputs::find_final_values(Values variables) {
  ir::Module& module = shader_.module();
  if (module[shader_.exits().front()].parent != shader_.body()) return;
  std::vector<Port> ports;
  for (const Value variable : variables) ports.push_back(describe_port(shader_, variable));
  const Accesses accesses(module, ports);
  std::vector<bool> is_scattered(ports.size());
  for (const Access& access : accesses.all()) {
    const bool is_whole =
        access.is_store() && access.path.empty() && module[access.inst].parent == shader_.body() &&
        facts(module, access.type).lanes != 0 && !module[access.argument].decorations;
    if (!is_whole) is_scattered[access.port] = true;
  }
  for (const Access& store : accesses.all()) {
    if (!is_scattered[store.port]) final_values_[store.variable()] = store.argument;
  }
  accesses.remove(shader_, [&](uint32_t port) { return !is_scattered[port]; });
}

std::vector<OutputColor> ColorOutputs::load() {
  std::vector<OutputColor> colors;
  ir::Module& module = shader_.module();
  for (const Leaf& leaf : leaves_) {
    const Value variable = leaf.place.variable;
    const Value known = module.resolve(final_values_.get(variable));
    Term part = known ? Term(shader_.builder(), known)
                      : shader_.load({shadows_.get(variable), leaf.place.path});
    part = part.to(leaf.number.with_width(32));
    if (colors.empty() || colors.back().location != leaf.location() ||
        colors.back().index != leaf.index) {
      const Term padding = constant(shader_.builder(), part.number(), {0, 0, 0, 1});
      const Value names = leaf.place.path.empty() ? module[variable].names : Value();
      colors.push_back({leaf.location(), leaf.index, padding, 0, names});
    }
    OutputColor& color = colors.back();
    part = part.bitcast(color.value.number());
    color.lanes = leaf.component() + part.lanes();
    InlineVector<Term, 3> parts;
    if (leaf.component() != 0) parts.push_back(color.value.slice(0, leaf.component()));
    parts.push_back(part);
    if (color.lanes != kMaxLanes)
      parts.push_back(color.value.slice(color.lanes, kMaxLanes - color.lanes));
    color.value = join(parts);
  }
  return colors;
}

void ColorOutputs::write(const OutputColor& color) {
  const Term value = color.value.slice(0, std::min(color.lanes, color.value.lanes()));
  const Value variable = add_varying(shader_, StorageClass::Output, value.type(), color.location);
  if (color.index != 0)
    decorate(shader_.module(), variable, grammar::Decoration::Index, {color.index});
  shader_.module().edit(variable).names = color.names;
  shader_.store({variable}, value);
}

}  // namespace sinter::lowering
