// Between two stages before the rasteriser, every distance is carried, as the consumer may use any:
//
//     gl_in[v].gl_ClipDistance[i]   =>   distances[v][i >> 2][i & 3]

#include "lower/raster/clip_distances.hpp"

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
using grammar::BuiltIn;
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
  give_name(shader.module(), variable, "clipDistances");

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

}  // namespace

std::optional<Distances> find_distances(const Shader& shader, StorageClass storage) {
  const std::optional<Place> place = shader.find_built_in(storage, BuiltIn::ClipDistance);
  if (!place || !is_accessed(shader, *place)) return std::nullopt;
  ir::Module& module = shader.module();
  const Value type = shader.type_at(*place);
  if (module[type].op != Op::TypeArray || member_type(module, type, 0) != type_of(module, kFloat)) {
    invalid("ClipDistance in ", shader.description(), " is not an array of 32-bit floats");
  }
  const uint32_t count = member_count(module, type).value_or(0);
  if (count == 0 || count > state::kMaxClipPlanes) {
    unsupported("ClipDistance in ", shader.description(), " must have a fixed size of at most ",
                state::kMaxClipPlanes);
  }
  return Distances{*place, count};
}

void drop_unused_distances(Shader& shader) {
  ir::Module& module = shader.module();
  bool is_needed = false;
  for (const StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
    const std::optional<Place> place = shader.find_built_in(storage, BuiltIn::ClipDistance);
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
  if (!is_needed) remove_capability(module, grammar::Capability::ClipDistance);
}

void pass_distances_as_varyings(Shader& producer, Shader& consumer) {
  const std::optional<Distances> written = find_distances(producer, StorageClass::Output);
  const std::optional<Distances> read = find_distances(consumer, StorageClass::Input);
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
    if (is_passed) place_varying(shader, variable, taken.first_free(vectors));
  };
  if (written) move(producer, *written, StorageClass::Output);
  if (read) move(consumer, *read, StorageClass::Input);
}

}  // namespace sinter::lowering
