// The colours of fixed-function OpenGL: clamped, flat and two-sided.

#include <map>
#include <set>

#include "ir/decorations.hpp"
#include "lower/raster/accesses.hpp"
#include "lower/raster/locations.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;
using TwoSidedColor = state::Rasterization::TwoSidedColor;

constexpr std::string_view kFlatKey = "flatShadingLocations";
constexpr std::string_view kTwoSidedKey = "twoSidedColors";

bool is_qualified(const Shader& shader, const Place& place, Decoration qualifier) {
  const ir::Module& module = shader.module();
  if (has_decoration(module, place.variable, qualifier)) return true;
  Value part = type_at(shader, {place.variable, {}});
  for (const uint32_t index : place.path) {
    if (find_decoration(module, part, qualifier, index)) return true;
    part = member_type(module, part, index);
  }
  return false;
}

/// The variable's block, if a member of it can be qualified without touching another variable.
Value own_block(const Shader& shader, Value variable) {
  const Value type = type_at(shader, {variable, {}});
  if (shader.module()[type].op != Op::TypeStruct || !facts(shader.module(), type).is_block) {
    return {};
  }
  for (const StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
    for (const Value other : shader.variables(storage)) {
      if (other != variable && type_at(shader, {other, {}}) == type) return {};
    }
  }
  return type;
}

void make_flat(Shader& shader, Value variable, const std::set<uint32_t>& locations) {
  // By member of the block, or all under 0.
  struct Unit {
    bool is_wanted = false;
    std::optional<uint32_t> unlisted;
  };
  std::map<uint32_t, Unit> units;
  const Value block = own_block(shader, variable);
  for (const Leaf& leaf : shader.leaves(variable)) {
    Unit& unit = units[block ? leaf.place.path.front() : 0];
    const auto has = [&](Decoration which) { return is_qualified(shader, leaf.place, which); };
    if (!locations.contains(leaf.location)) {
      unit.unlisted = leaf.location;
    } else if (!has(Decoration::Flat) && !has(Decoration::NoPerspective) &&
               !has(Decoration::PerVertexKHR)) {
      unit.is_wanted = true;
    }
  }
  for (const auto& [member, unit] : units) {
    if (!unit.is_wanted) continue;
    if (!unit.unlisted && block) {
      decorate_member(shader.module(), block, member, Decoration::Flat);
    } else if (!unit.unlisted) {
      decorate(shader.module(), variable, Decoration::Flat);
    } else if (shader.kind() == ShaderStage::Fragment) {
      bad_state(kFlatKey, "Location ", *unit.unlisted,
                " must be listed too, as it is part of the same input");
    }
  }
}

/// Whether two leaves share a component.
bool overlap(const ir::Module& module, const Leaf& a, const Leaf& b) {
  return a.component < b.component + facts(module, b.type).lanes &&
         b.component < a.component + facts(module, a.type).lanes;
}

void expect_back_output(const Shader& producer, uint32_t location, uint32_t component,
                        TypeFacts number) {
  uint32_t missing = ((1U << number.lanes) - 1) << component;
  for (const Leaf& leaf : floats_at(producer, StorageClass::Output, location, kTwoSidedKey)) {
    const TypeFacts output = facts(producer.module(), leaf.type);
    if (output.width == number.width) missing &= ~(((1U << output.lanes) - 1) << leaf.component);
  }
  if (missing != 0) {
    bad_state(kTwoSidedKey, producer.description(), " has no output at Location ", location,
              " like the front colour");
  }
}

/// The input that is to `location` what `front` is to its own.
Place back_input(Shader& shader, const Leaf& front, uint32_t location) {
  for (const Leaf& back : floats_at(shader, StorageClass::Input, location, kTwoSidedKey)) {
    if (!overlap(shader.module(), front, back)) continue;
    if (back.type == front.type && back.component == front.component) return back.place;
    bad_state(kTwoSidedKey, "Locations ", front.location, " and ", location,
              " of the fragment stage differ in type");
  }
  const Value back = shader.add_varying(StorageClass::Input, front.type, location, front.component);
  shader.module().edit(back).flags = shader.module()[front.place.variable].flags;
  for (const Decoration qualifier :
       {Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample}) {
    if (is_qualified(shader, front.place, qualifier)) decorate(shader.module(), back, qualifier);
  }
  return {back, {}};
}

void select_side(const Pipeline& pipeline, const TwoSidedColor& color) {
  Shader& shader = *pipeline.fragment;
  for (const Leaf& front :
       floats_at(shader, StorageClass::Input, color.front_location, kTwoSidedKey)) {
    if (!is_accessed(shader, front.place)) continue;
    if (pipeline.last != nullptr) {
      expect_back_output(*pipeline.last, color.back_location, front.component,
                         facts(shader.module(), front.type));
    }
    const Place back = back_input(shader, front, color.back_location);
    const Place facing = shader.built_in(StorageClass::Input, grammar::BuiltIn::FrontFacing,
                                         type_of(shader.module(), Scalar::Bool));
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
    for (const Leaf& leaf : floats_at(*pipeline.last, StorageClass::Output, location, kKey)) {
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
    for (const Value variable : shader->variables(storage)) make_flat(*shader, variable, locations);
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
