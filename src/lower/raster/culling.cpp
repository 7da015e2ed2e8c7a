// A primitive is culled if some distance is negative at all its vertices. The interpolated distance
// cannot show that, but a mark that is 0 at such a vertex and 1 at any other can: interpolating
// zeros gives exactly 0, everywhere. In any other primitive the mark is 0 only along one edge or at
// one end, and there it has a slope. So a fragment goes if a mark and both its derivatives are 0.
//
// The distances themselves follow the marks, if the fragment shader may read them.

#include <algorithm>

#include "ir/constants.hpp"
#include "lower/raster/carrier.hpp"
#include "lower/raster/distances.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::StorageClass;
using state::kMaxClipPlanes;

constexpr std::string_view kCullCountKey = "culling.count";
constexpr std::string_view kCullLocationKey = "culling.location";

uint32_t count_marks(const Pipeline& pipeline, const state::Culling& state, uint32_t written) {
  if (state.count > kMaxClipPlanes) bad_state(kCullCountKey, "is above ", kMaxClipPlanes);
  if (state.count && *state.count < written) {
    bad_state(kCullCountKey, pipeline.last->description(), " has ", written, " distances");
  }
  if (!pipeline.is_apart()) return written;
  // The layout of the varyings must follow from the state alone.
  if (!state.count && (written != 0 || pipeline.last == nullptr)) refuse_apart(kCullCountKey);
  return state.count.value_or(0);
}

void write_marks(Shader& shader, Carrier& carrier, uint32_t marks, uint32_t written) {
  expect_exits(shader, kCull.key);
  ir::Module& module = shader.module();
  const Value old = loose_output(shader, kCull.built_in);
  carrier.add_outputs(shader, kCull.varyings);
  Value shadow;
  if (old) {
    capture_apart(shader, old);
    shadow = add_shadows(shader, {old}).front();
    module.remove(old);
    // A distance that is never written then culls nothing.
    shader.at_start(
        [&] { shader.builder().store(shadow, make_null(module, pointee_of(module, shadow))); });
  }
  shader.at_exits([&] {
    std::vector<Term> floats(size_t{2} * marks);
    for (uint32_t i = 0; i < marks; ++i) {
      const Term distance =
          i < written ? shader.load({shadow, {i}}) : constant(shader.builder(), kFloat, {0});
      floats[i] = select(distance < 0, 0, 1);
      floats[marks + i] = distance;
    }
    carrier.store(shader, floats);
  });
  shader.add_duty({.topic = Topic::FillPolygons});
}

/// Beyond the horizon a helper's zero may be divided by zero, so a NaN counts as no slope.
Term is_culled(const Term& marks) {
  const Term is_marked = apply(Op::GlslFAbs, {marks}) > 0;
  const Term has_slope = apply(Op::Fwidth, {marks}) > 0;
  return any(~(is_marked | has_slope));
}

}  // namespace

void lower_culling(Pipeline& pipeline, const state::Rasterization& state) {
  const state::Culling& culling = state.culling;
  if (!culling.as_varyings) {
    if (!culling.count && !culling.location) return;
    bad_state(culling.count ? kCullCountKey : kCullLocationKey, "needs ", kCull.key);
  }
  check_location(kCullLocationKey, culling.location);
  pass_distances_as_varyings(pipeline, kCull);
  Shader* const last = pipeline.last;
  Shader* const fragment = pipeline.fragment;
  std::optional<Distances> own;
  std::optional<Distances> read;
  if (last != nullptr) own = find_distances(*last, kCull, StorageClass::Output);
  if (fragment != nullptr) read = find_distances(*fragment, kCull, StorageClass::Input);
  const uint32_t written = own ? own->count : 0;
  const uint32_t marks = count_marks(pipeline, culling, written);

  const uint32_t floats = read || pipeline.is_apart() ? 2 * marks : marks;
  Carrier carrier(pipeline, floats, kCullLocationKey, culling.location);
  if (last != nullptr && marks != 0) {
    write_marks(*last, carrier, marks, written);
    if (fragment == nullptr) last->add_duty({.topic = Topic::LowerFragments, .name = "culling"});
  }
  if (fragment != nullptr) {
    carrier.add_inputs(*fragment, kCull.varyings);
    for (uint32_t first = 0; first < marks; first += kMaxLanes) {
      const Place input = carrier.inputs()[first / kMaxLanes];
      const uint32_t lanes = std::min(kMaxLanes, marks - first);
      pipeline.clip_tests.emplace_back(
          [=] { return is_culled(fragment->load(input).slice(0, lanes)); });
    }
    if (read) {
      replace_distance_reads(*fragment, *read, low_bits(marks), [&](const Access& at, uint32_t i) {
        return carrier.read(*fragment, at, marks + i);
      });
    }
  }
  for (Shader& shader : pipeline.shaders) drop_unused_distances(shader, kCull);
}

}  // namespace sinter::lowering
