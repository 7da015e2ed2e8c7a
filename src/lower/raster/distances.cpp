// Between two stages before the rasteriser, every distance is carried, as the consumer may use any:
//
//     gl_in[v].gl_ClipDistance[i]   =>   distances[v][i >> 2][i & 3]

#include "lower/raster/distances.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "sinter/state.hpp"
#include "stage/accesses.hpp"
#include "stage/ports.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::StorageClass;

/// Sends the accesses to `from` to a new variable of `vectors` vec4s, and returns that.
Value move_distances(Shader& shader, const Place& from, StorageClass storage, uint32_t vectors) {
  ir::Module& module = shader.module();
  Value type = array_type(module, type_of(module, kFloat, kMaxLanes), vectors);
  if (shader.is_arrayed(from.variable)) {
    const Value vertices = module[pointee_of(module, from.variable)].array_length();
    type = module.intern({Op::TypeArray, {}, {type, vertices}});
  }
  const Value variable = shader.add_variable(storage, type);

  replace_accesses(
      shader, describe_port(shader, from.variable), from.path.size() + 1,
      [&](const Access& access) {
        if (!access.may_reach(module, from)) return access.repeat(shader);
        const Term index = Term(shader.builder(), access.lane).to(kUint);
        if (vectors == 1)
          return access.repeat_in(shader, variable, {make_uint(module, 0), index.value()});
        return access.repeat_in(shader, variable, {(index >> 2).value(), (index & 3).value()});
      });
  return variable;
}

void pass_distances(Shader& producer, Shader& consumer, const DistanceKind& kind) {
  const std::optional<Distances> written = find_distances(producer, kind, StorageClass::Output);
  const std::optional<Distances> read = find_distances(consumer, kind, StorageClass::Input);
  if (!written && !read) return;
  const uint32_t count = std::max(written ? written->count : 0, read ? read->count : 0);
  const uint32_t vectors = (count + kMaxLanes - 1) / kMaxLanes;
  Locations taken(producer, StorageClass::Output);
  taken.add(consumer, StorageClass::Input);

  // What is never written is undefined, and what is never read matters to the producer alone.
  const bool is_passed = written && (read || producer.shares_outputs());
  const auto move = [&](Shader& shader, const Distances& distances, StorageClass storage) {
    const Value variable = move_distances(shader, distances.place,
                                          is_passed ? storage : StorageClass::Private, vectors);
    give_name(shader.module(), variable, kind.varyings);
    if (is_passed) place_varying(shader, variable, taken.first_free(vectors));
  };
  if (written) move(producer, *written, StorageClass::Output);
  if (read) move(consumer, *read, StorageClass::Input);
}

}  // namespace

std::optional<Distances> find_distances(const Shader& shader, const DistanceKind& kind,
                                        StorageClass storage) {
  const std::optional<Place> place = shader.find_built_in(storage, kind.built_in);
  if (!place || !is_accessed(shader, *place)) return std::nullopt;
  ir::Module& module = shader.module();
  const Value type = shader.type_at(*place);
  if (module[type].op != Op::TypeArray || member_type(module, type, 0) != type_of(module, kFloat)) {
    invalid(kind.name, " in ", shader.description(), " is not an array of 32-bit floats");
  }
  const uint32_t count = member_count(module, type).value_or(0);
  if (count == 0 || count > state::kMaxClipPlanes) {
    unsupported(kind.name, " in ", shader.description(), " must have a fixed size of at most ",
                state::kMaxClipPlanes);
  }
  return Distances{*place, count};
}

void drop_unused_distances(Shader& shader, const DistanceKind& kind) {
  ir::Module& module = shader.module();
  bool is_needed = false;
  for (const StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
    const std::optional<Place> place = shader.find_built_in(storage, kind.built_in);
    if (!place) continue;
    if (is_accessed(shader, *place)) {
      is_needed = true;
    } else if (place->path.empty()) {
      // Clears away any chains that nothing uses.
      replace_accesses(shader, describe_port(shader, place->variable), 0,
                       [](const Access& /*access*/) { return Value(); });
      module.remove(place->variable);
    }
  }
  if (!is_needed) remove_capability(module, kind.capability);
}

void pass_distances_as_varyings(const Pipeline& pipeline, const DistanceKind& kind) {
  Shader* previous = nullptr;
  for (Shader& shader : pipeline.shaders) {
    if (&shader == pipeline.fragment) break;
    if (previous != nullptr) {
      pass_distances(*previous, shader, kind);
    } else if (find_distances(shader, kind, StorageClass::Input)) {
      bad_state(kind.key, shader.description(), " reads ", kind.name,
                ", so the stage before it must be lowered with it");
    }
    previous = &shader;
  }
  if (previous != pipeline.last && find_distances(*previous, kind, StorageClass::Output)) {
    bad_state(kind.key, previous->description(), " writes ", kind.name,
              ", so the stage after it must be lowered with it");
  }
}

void replace_distance_reads(Shader& shader, const Distances& read, uint32_t mask,
                            const std::function<Term(const Access&, uint32_t)>& distance) {
  const ir::Module& module = shader.module();
  const auto replace = [&](const Access& access) {
    if (!access.may_reach(module, read.place)) return access.repeat(shader);
    const std::optional<uint64_t> known = known_index(module, access.lane);
    const Term index = Term(shader.builder(), access.lane).to(kUint);
    Term result = constant(shader.builder(), kFloat, {0});
    for (uint32_t i = 0; i < read.count; ++i) {
      if (!has_bit(mask, i) || known.value_or(i) != i) continue;
      const Term candidate = distance(access, i);
      result = select(equal(index, i), candidate, result);
    }
    return result.value();
  };
  replace_accesses(shader, describe_port(shader, read.place.variable), read.place.path.size() + 1,
                   replace);
}

}  // namespace sinter::lowering
