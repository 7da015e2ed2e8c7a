// The colours of fixed-function OpenGL: clamped, flat and two-sided.

#include <map>
#include <set>

#include "ir/decorations.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "stage/accesses.hpp"
#include "stage/ports.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;
using TwoSidedColor = state::Rasterization::TwoSidedColor;

constexpr std::string_view kFlatKey = "flatShadingLocations";
constexpr std::string_view kTwoSidedKey = "twoSidedColors";

/// The variable's block, if a member of it can be qualified without touching another variable.
Value own_block(const Shader& shader, Value variable) {
  const Value type = shader.type_at({variable});
  if (shader.module()[type].op != Op::TypeStruct || !facts(shader.module(), type).is_block) {
    return {};
  }
  for (const StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
    for (const Value other : shader.variables(storage)) {
      if (other != variable && shader.type_at({other}) == type) return {};
    }
  }
  return type;
}

void make_flat(Shader& shader, const Port& port, const std::set<uint32_t>& locations) {
  // By member of the block, or all under 0.
  struct Unit {
    bool is_wanted = false;
    std::optional<uint32_t> unlisted;
  };
  std::map<uint32_t, Unit> units;
  expect_sized(shader, port);
  const Value block = own_block(shader, port.variable);
  for (const Leaf& leaf : port.leaves) {
    Unit& unit = units[block ? leaf.place.path.front() : 0];
    if (!locations.contains(leaf.location())) {
      unit.unlisted = leaf.location();
    } else if (!leaf.qualifiers.has(
                   {Qualifier::Flat, Qualifier::NoPerspective, Qualifier::PerVertex})) {
      unit.is_wanted = true;
    }
  }
  for (const auto& [member, unit] : units) {
    if (!unit.is_wanted) continue;
    if (!unit.unlisted && block) {
      decorate_member(shader.module(), block, member, Decoration::Flat);
    } else if (!unit.unlisted) {
      decorate(shader.module(), port.variable, Decoration::Flat);
    } else if (shader.kind() == ShaderStage::Fragment) {
      bad_state(kFlatKey, "Location ", *unit.unlisted,
                " must be listed too, as it is part of the same input");
    }
  }
}

/// Bit i is set if the leaf has component i of its Location.
uint32_t components_of(const Leaf& leaf) { return ((1U << leaf.lanes) - 1) << leaf.component(); }

void expect_back_output(const Shader& producer, const Leaf& front, uint32_t location) {
  uint32_t missing = components_of(front);
  for (const Leaf& leaf : producer.floats_at(kTwoSidedKey, StorageClass::Output, location)) {
    if (leaf.number == front.number) missing &= ~components_of(leaf);
  }
  if (missing != 0) {
    bad_state(kTwoSidedKey, producer.description(), " has no output at Location ", location,
              " like the front colour");
  }
}

/// The input that is to `location` what `front` is to its own.
Place back_input(Shader& shader, const Leaf& front, uint32_t location) {
  for (const Leaf& back : shader.floats_at(kTwoSidedKey, StorageClass::Input, location)) {
    if ((components_of(front) & components_of(back)) == 0) continue;
    if (back.type == front.type && back.component() == front.component()) return back.place;
    bad_state(kTwoSidedKey, "Locations ", front.location(), " and ", location,
              " of the fragment stage differ in type");
  }
  using enum Qualifier;
  const Value back =
      add_varying(shader, StorageClass::Input, front.type, location, front.component(),
                  front.qualifiers & Qualifiers(Flat, NoPerspective, Centroid, Sample));
  shader.module().edit(back).flags = shader.module()[front.place.variable].flags;
  return {back};
}

void select_side(const Pipeline& pipeline, const TwoSidedColor& color) {
  Shader& shader = *pipeline.fragment;
  for (const Leaf& front :
       shader.floats_at(kTwoSidedKey, StorageClass::Input, color.front_location)) {
    if (!is_accessed(shader, front.place)) continue;
    if (pipeline.last != nullptr) expect_back_output(*pipeline.last, front, color.back_location);
    const Place back = back_input(shader, front, color.back_location);
    const Place facing = shader.built_in(StorageClass::Input, grammar::BuiltIn::FrontFacing,
                                         type_of(shader.module(), kBool));
    replace_reads(shader, front.place, [&](const Access& access) {
      const Term front_color = access.read(shader, front.place);
      const Term back_color = access.read(shader, back);
      return select(shader.load(facing), front_color, back_color);
    });
  }
}

}  // namespace

void lower_color_clamp(const Pipeline& pipeline, const state::Rasterization& state) {
  constexpr std::string_view kKey = "clampColorLocations";
  if (pipeline.last == nullptr) return;
  for (const uint32_t location : distinct(state.clamp_color_locations)) {
    for (const Leaf& leaf : pipeline.last->floats_at(kKey, StorageClass::Output, location)) {
      expect_exits(*pipeline.last, kKey);
      edit_output(*pipeline.last, leaf.place, [](const Term& color) { return clamp(color, 0, 1); });
    }
  }
}

// Only the fragment stage's qualifier counts, but pipeline libraries may need both to agree.
void lower_flat_shading(const Pipeline& pipeline, const state::Rasterization& state) {
  if (state.flat_shading_locations.empty()) return;
  std::set<uint32_t> locations = distinct(state.flat_shading_locations);
  for (const TwoSidedColor& color : state.two_sided_colors) {
    if (locations.contains(color.front_location)) locations.insert(color.back_location);
  }
  for (const auto& [shader, storage] : {std::pair(pipeline.last, StorageClass::Output),
                                        std::pair(pipeline.fragment, StorageClass::Input)}) {
    if (shader == nullptr) continue;
    for (const Port& port : varyings_of(*shader, storage)) make_flat(*shader, port, locations);
  }
}

void lower_two_sided_colors(const Pipeline& pipeline, const state::Rasterization& state) {
  std::set<uint32_t> seen;
  for (const TwoSidedColor& color : state.two_sided_colors) {
    for (const uint32_t location : {color.front_location, color.back_location}) {
      if (!seen.insert(location).second) {
        bad_state(kTwoSidedKey, "Location ", location, " is named twice");
      }
    }
    if (pipeline.fragment != nullptr) select_side(pipeline, color);
  }
}

}  // namespace sinter::lowering
