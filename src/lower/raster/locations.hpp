// Finding varyings by Location, and Locations for new varyings.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// The Locations that are in use between two stages.
class Locations {
 public:
  Locations() = default;
  Locations(const Shader& shader, grammar::StorageClass storage) { add(shader, storage); }

  void add(const Shader& shader, grammar::StorageClass storage);
  void add(uint32_t location) { taken_.insert(location); }

  bool are_free(uint32_t first, uint32_t count) const;
  /// The start of the lowest gap of that size.
  uint32_t first_free(uint32_t count) const;

 private:
  std::set<uint32_t> taken_;
};

/// A list from the state, which may repeat itself.
inline std::set<uint32_t> distinct(const std::vector<uint32_t>& locations) {
  return {locations.begin(), locations.end()};
}

/// The inputs or outputs at `location`. Refuses, naming `key`, any that is not a plain float.
std::vector<Leaf> floats_at(const Shader& shader, grammar::StorageClass storage, uint32_t location,
                            std::string_view key);

}  // namespace sinter::lowering
