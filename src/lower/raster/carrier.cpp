#include "lower/raster/carrier.hpp"

#include <algorithm>
#include <string>

#include "lower/raster/outputs.hpp"

namespace sinter::lowering {

using grammar::StorageClass;
using ir::kMaxLanes;

void refuse_apart(std::string_view key) {
  bad_state(key, "is needed unless the fragment stage and the one before it are lowered together");
}

void check_location(std::string_view key, std::optional<uint32_t> location) {
  if (location >= kMaxLocations) bad_state(key, "is above ", kMaxLocations - 1);
}

Carrier::Carrier(const Pipeline& pipeline, uint32_t floats, std::string_view key,
                 std::optional<uint32_t> location)
    : floats_(floats) {
  if (floats == 0) return;
  const uint32_t count = (floats + kMaxLanes - 1) / kMaxLanes;
  Locations taken = pipeline.reserved;
  if (pipeline.last != nullptr) taken.add(*pipeline.last, StorageClass::Output);
  if (pipeline.fragment != nullptr) taken.add(*pipeline.fragment, StorageClass::Input);
  if (!location && pipeline.is_apart()) refuse_apart(key);
  if (location && !taken.are_free(*location, count)) {
    bad_state(key, "the varyings need ", count, " free from Location ", *location,
              "; the first such gap is at ", taken.first_free(count));
  }
  location_ = location ? *location : taken.first_free(count);
}

void Carrier::add_outputs(Shader& last, std::string_view name) {
  outputs_ = add(last, StorageClass::Output, name, {});
}

void Carrier::add_inputs(Shader& fragment, std::string_view name, Qualifiers qualifiers) {
  inputs_ = add(fragment, StorageClass::Input, name, qualifiers);
}

std::vector<Place> Carrier::add(Shader& shader, StorageClass storage, std::string_view name,
                                Qualifiers qualifiers) const {
  std::vector<Place> varyings;
  for (uint32_t i = 0; kMaxLanes * i < floats_; ++i) {
    const uint32_t lanes = std::min(kMaxLanes, floats_ - kMaxLanes * i);
    const ir::Value type = type_of(shader.module(), kFloat, lanes);
    const ir::Value variable = storage == StorageClass::Output ? add_output(shader, type)
                                                               : shader.add_variable(storage, type);
    place_varying(shader, variable, location_ + i, 0, qualifiers);
    shader.name_variable(variable, std::string(name).append(std::to_string(i)));
    varyings.push_back({variable});
  }
  return varyings;
}

void Carrier::store(Shader& last, List<Term> floats) const {
  for (uint32_t i = 0; i < outputs_.size(); ++i) {
    const uint32_t first = kMaxLanes * i;
    last.store(outputs_[i], join({&floats[first], std::min(kMaxLanes, floats_ - first)}));
  }
}

Term Carrier::read(Shader& fragment, const Access& access, uint32_t index) const {
  return access.read(fragment, inputs_[index / kMaxLanes])[index % kMaxLanes];
}

}  // namespace sinter::lowering
