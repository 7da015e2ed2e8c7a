#include "lower/raster/locations.hpp"

namespace sinter::lowering {

using namespace ir;
using grammar::StorageClass;

namespace {

uint32_t last_location(const ir::Module& module, const Leaf& leaf) {
  const TypeFacts number = facts(module, leaf.type);
  return leaf.location + (number.width == 64 && number.lanes > 2 ? 1 : 0);
}

}  // namespace

void Locations::add(const Shader& shader, StorageClass storage) {
  for (const Leaf& leaf : shader.leaves(storage)) {
    add(leaf.location);
    add(last_location(shader.module(), leaf));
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

std::vector<Leaf> floats_at(const Shader& shader, StorageClass storage, uint32_t location,
                            std::string_view key) {
  std::vector<Leaf> leaves = shader.leaves(storage);
  std::erase_if(leaves, [&](const Leaf& leaf) {
    return location < leaf.location || location > last_location(shader.module(), leaf);
  });
  for (const Leaf& leaf : leaves) {
    const TypeFacts number = facts(shader.module(), leaf.type);
    if (number.kind != ScalarKind::Float || number.width > 32) {
      bad_state(key, "Location ", location, " of ", shader.description(),
                " does not hold floats of 16 or 32 bits");
    }
    if (shader.kind() == ShaderStage::Fragment && shader.is_arrayed(leaf.place.variable)) {
      bad_state(key, "the fragment stage reads Location ", location, " at each vertex");
    }
  }
  return leaves;
}

}  // namespace sinter::lowering
