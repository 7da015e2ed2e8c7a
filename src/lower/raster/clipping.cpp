// The last stage's distances are its own or else come from the planes. Those that are enabled go to
// ClipDistance, whose size is all that Vulkan has for a mask, or to varyings:
//
//     mask 0b10110    ClipDistance = {0, d1, d2, 0, d4}    or    varying = vec3(d1, d2, d4)

#include <algorithm>
#include <bit>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "lower/raster/carrier.hpp"
#include "lower/raster/distances.hpp"
#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/values.hpp"
#include "stage/accesses.hpp"
#include "stage/ports.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;
using state::kMaxClipPlanes;

constexpr std::string_view kMaskKey = "clipping.enableMask";
constexpr std::string_view kPlanesKey = "clipping.planes";
constexpr std::string_view kNameKey = "clipping.clipVertex";
constexpr std::string_view kVertexKey = "clipping.clipVertexLocation";
constexpr std::string_view kLocationKey = "clipping.location";

void check(const state::Clipping& state) {
  if (state.enable_mask > low_bits(kMaxClipPlanes)) {
    bad_state(kMaskKey, "there are only ", kMaxClipPlanes, " planes");
  }
  if (state.planes) {
    const size_t floats = state.planes->values.size();
    if (floats % kMaxLanes != 0 || floats / kMaxLanes > kMaxClipPlanes) {
      bad_state(kPlanesKey, "needs 4 numbers for each of at most ", kMaxClipPlanes, " planes");
    }
    const auto needed = static_cast<size_t>(std::bit_width(state.enable_mask.value_or(0)));
    if (state.planes->from == state::Value::From::Literal && floats / kMaxLanes < needed) {
      bad_state(kPlanesKey, "has ", floats / kMaxLanes, " planes, but ", kMaskKey, " needs ",
                needed);
    }
    if (!state.enable_mask && floats == 0) bad_state(kMaskKey, "must say which planes there are");
  } else if (!state.clip_vertex.empty() || state.clip_vertex_location) {
    bad_state(state.clip_vertex.empty() ? kVertexKey : kNameKey, "needs ", kPlanesKey);
  }
  if (state.location && !state.as_varyings) bad_state(kLocationKey, "needs ", kClip.key);
  check_location(kLocationKey, state.location);
}

bool is_named(const Shader& shader, const Place& place, const std::string& name) {
  const ir::Module& module = shader.module();
  if (place.path.empty()) return name_of(module, place.variable) == name;
  const Value owner = shader.type_at({place.variable, {place.path.begin(), place.path.end() - 1}});
  return name_of(module, owner, place.path.back()) == name;
}

/// What the planes test. Nothing if that is Position and the shader has none.
std::optional<Place> find_clip_vertex(Shader& shader, const state::Clipping& state) {
  const bool has_name = !state.clip_vertex.empty();
  if (!has_name && !state.clip_vertex_location) {
    const Value position = loose_output(shader, BuiltIn::Position);
    return position ? std::optional(Place{position}) : std::nullopt;
  }
  std::vector<Leaf> outputs = leaves_of(shader, StorageClass::Output);
  std::erase_if(outputs,
                [&](const Leaf& leaf) { return leaf.number != kFloat || leaf.lanes != kMaxLanes; });
  for (const Leaf& leaf : outputs) {
    if (has_name && is_named(shader, leaf.place, state.clip_vertex)) return leaf.place;
  }
  if (!state.clip_vertex_location) {
    bad_state(kNameKey, shader.description(), " has no vec4 output named ",
              printable(state.clip_vertex));
  }
  for (const Leaf& leaf : outputs) {
    if (leaf.location() == state.clip_vertex_location) return leaf.place;
  }
  bad_state(kVertexKey, shader.description(), " has no vec4 output at Location ",
            *state.clip_vertex_location);
}

class Clipper {
 public:
  Clipper(Pipeline& pipeline, const state::Clipping& state) : pipeline_(pipeline), state_(state) {}

  void run() {
    if (state_.as_varyings) pass_distances_as_varyings(pipeline_, kClip);
    if (pipeline_.last != nullptr)
      own_ = find_distances(*pipeline_.last, kClip, StorageClass::Output);
    mask_ = choose_mask();
    if (state_.as_varyings) {
      carrier_ = Carrier(pipeline_, count_of(mask_), kLocationKey, state_.location);
    }
    if (pipeline_.last != nullptr) lower_last(*pipeline_.last);
    if (pipeline_.fragment != nullptr) lower_fragment(*pipeline_.fragment);
    if (!state_.as_varyings) return;
    for (Shader& shader : pipeline_.shaders) drop_unused_distances(shader, kClip);
  }

 private:
  /// Builds the distance of that index.
  using Source = std::function<Term(uint32_t)>;

  static uint32_t count_of(uint32_t mask) { return static_cast<uint32_t>(std::popcount(mask)); }

  uint32_t choose_mask() const {
    uint32_t written = pipeline_.last == nullptr ? low_bits(kMaxClipPlanes) : 0;
    if (own_) {
      written = low_bits(own_->count);
    } else if (state_.planes) {
      written |= state_.enable_mask.value_or(low_bits(state_.planes->values.size() / kMaxLanes));
    }
    if (!state_.as_varyings || !pipeline_.is_apart())
      return written & state_.enable_mask.value_or(written);
    // The layout of the varyings must follow from the state alone.
    if (!state_.enable_mask && written != 0) refuse_apart(kMaskKey);
    return state_.enable_mask.value_or(0);
  }

  // The last stage before the rasteriser.

  void lower_last(Shader& shader) {
    const bool is_as_written = own_ && !state_.as_varyings && mask_ == low_bits(own_->count);
    if (is_as_written || (!own_ && mask_ == 0)) return;
    const bool has_planes = !own_ && state_.planes;
    expect_exits(shader, has_planes ? kPlanesKey : state_.as_varyings ? kClip.key : kMaskKey);

    const std::optional<Place> vertex =
        has_planes ? find_clip_vertex(shader, state_) : std::nullopt;
    const Value old = loose_output(shader, BuiltIn::ClipDistance);
    if (state_.as_varyings) {
      carrier_.add_outputs(shader, kClip.varyings);
    } else if (mask_ != 0) {
      array_ = add_built_in(shader, old);
    }
    Value shadow;
    if (old) {
      capture_apart(shader, old);
      shadow = add_shadows(shader, {old}).front();
      shader.module().remove(old);
    }
    if (vertex) {
      edit_output(shader, *vertex, [&](const Term& point) {
        write(shader, [&](uint32_t i) {
          return dot(load_value(shader, *state_.planes, kPlanesKey, kMaxLanes * i, kMaxLanes),
                     point);
        });
        return point;
      });
    } else {
      shader.at_exits([&] {
        write(shader, [&](uint32_t i) {
          return own_ && i < own_->count ? shader.load({shadow, {i}}) : zero(shader);
        });
      });
    }
    if (mask_ == 0) drop_unused_distances(shader, kClip);
    if (state_.as_varyings && mask_ != 0 && pipeline_.is_apart()) {
      shader.add_duty({.topic = Topic::ClipFragments});
    }
  }

  static Term zero(Shader& shader) { return constant(shader.builder(), kFloat, {0}); }

  Value add_built_in(Shader& shader, Value old) const {
    ir::Module& module = shader.module();
    const auto size = static_cast<uint32_t>(std::bit_width(mask_));
    const Value variable = add_built_in_output(shader, BuiltIn::ClipDistance,
                                               array_type(module, type_of(module, kFloat), size));
    if (has_decoration(module, old, Decoration::Invariant)) {
      decorate(shader.module(), variable, Decoration::Invariant);
    }
    if (!own_) shader.require_feature(grammar::Capability::ClipDistance, "shaderClipDistance");
    return variable;
  }

  void write(Shader& shader, const Source& distance) const {
    InlineVector<Term, kMaxClipPlanes> terms;
    for (uint32_t i = 0; mask_ >> i != 0; ++i) {
      if (has_bit(mask_, i)) {
        terms.push_back(distance(i));
      } else if (!state_.as_varyings) {
        terms.push_back(zero(shader));
      }
    }
    if (state_.as_varyings) {
      carrier_.store(shader, terms);
    } else if (mask_ != 0) {
      InlineVector<Value, kMaxClipPlanes> values;
      for (const Term& term : terms) values.push_back(term.value());
      Builder& builder = shader.builder();
      const Value type = pointee_of(shader.module(), array_);
      builder.store(array_, builder.build(Op::CompositeConstruct, type, values));
    }
  }

  // The fragment stage.

  /// A rasteriser takes a centre that lies on a left or top edge, and not one on a right or bottom
  /// edge. Testing a point a little to the right and below, yet within the usual 1/256 of a pixel
  /// to which vertices snap, does the same. It also puts such a centre beyond the reach of
  /// rounding.
  static Term is_outside(const Term& distances) {
    const Term across = apply(Op::DPdx, {distances}) * (1.0 / 512);
    const Term down = apply(Op::DPdy, {distances}) * (1.0 / 1024);
    return any(distances + across + down < 0);
  }

  /// A distance that is disabled, and so may not exist, reads as 0.
  void lower_fragment(Shader& shader) {
    carrier_.add_inputs(shader, kClip.varyings);
    const std::optional<Distances> read = find_distances(shader, kClip, StorageClass::Input);
    if (read && (state_.as_varyings || (low_bits(read->count) & ~mask_) != 0)) {
      replace_distance_reads(shader, *read, mask_, [&](const Access& access, uint32_t i) {
        if (state_.as_varyings) return carrier_.read(shader, access, count_of(mask_ & low_bits(i)));
        Place element = read->place;
        element.path.push_back(i);
        return access.read(shader, element);
      });
      if (!state_.as_varyings) drop_unused_distances(shader, kClip);
    }
    for (const Place& input : carrier_.inputs()) {
      pipeline_.clip_tests.emplace_back(
          [&shader, input] { return is_outside(shader.load(input)); });
    }
  }

  Pipeline& pipeline_;
  const state::Clipping& state_;
  /// What the last stage itself writes.
  std::optional<Distances> own_;
  /// The distances that reach the rasteriser.
  uint32_t mask_ = 0;
  /// They go in one of these.
  Carrier carrier_;
  Value array_;
};

}  // namespace

void lower_clipping(Pipeline& pipeline, const state::Rasterization& state) {
  const state::Clipping& clipping = state.clipping;
  check(clipping);
  if (clipping.enable_mask || clipping.planes || clipping.as_varyings) {
    Clipper(pipeline, clipping).run();
  }
}

}  // namespace sinter::lowering
