// Floats that a lowering sends from the last stage to the fragment stage, four to a Location.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lower/raster/steps.hpp"
#include "stage/accesses.hpp"

namespace sinter::lowering {

/// For state without which two calls could not agree on the varyings.
[[noreturn]] void refuse_apart(std::string_view key);
void check_location(std::string_view key, std::optional<uint32_t> location);

class Carrier {
 public:
  Carrier() = default;
  /// Finds room, at `location` if that is given. `key` is its name in JSON.
  Carrier(const Pipeline& pipeline, uint32_t floats, std::string_view key,
          std::optional<uint32_t> location);

  void add_outputs(Shader& last, std::string_view name);
  void add_inputs(Shader& fragment, std::string_view name, Qualifiers qualifiers = {});
  const std::vector<Place>& outputs() const { return outputs_; }
  const std::vector<Place>& inputs() const { return inputs_; }

  /// All of them.
  void store(Shader& last, List<Term> floats) const;
  /// One of them, interpolated as `access` is.
  Term read(Shader& fragment, const Access& access, uint32_t index) const;

 private:
  std::vector<Place> add(Shader& shader, grammar::StorageClass storage, std::string_view name,
                         Qualifiers qualifiers) const;

  uint32_t floats_ = 0;
  uint32_t location_ = 0;
  std::vector<Place> outputs_;
  std::vector<Place> inputs_;
};

}  // namespace sinter::lowering
