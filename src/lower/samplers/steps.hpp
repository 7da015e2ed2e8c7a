// The lowerings of one read. Each takes the read, and builds what it would have given.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "lower/shader.hpp"
#include "lower/values.hpp"
#include "sinter/state.hpp"
#include "stage/image_read.hpp"

namespace sinter::lowering {

/// As a VkFilter and as a VkSamplerMipmapMode.
inline constexpr uint32_t kLinearFilter = 1;

/// The key that first asked for some specialisation constants, by their id, count and defaults.
using ConstantKeys = std::map<std::tuple<uint32_t, uint32_t, std::vector<float>>, std::string>;

/// The state of one binding, in one stage.
struct Sampler {
  Shader& shader;
  const state::Sampler& state;
  /// Such as "samplers[2]".
  std::string key;
  /// Bindings may share constants, as for one bias that applies to all.
  ConstantKeys& constant_keys;
  /// The variable of the sampler whose border is white, once a read has needed it.
  ir::Value white_sampler = {};

  ir::Builder& builder() const { return shader.builder(); }
  bool mixes_levels() const { return state.mipmap_mode == kLinearFilter; }
  Term load(const state::Value& value, const char* member, uint32_t count = 1) const {
    std::string name = key + "." + member;
    if (value.from == state::Value::From::SpecializationConstant)
      name =
          constant_keys.try_emplace({value.constant_id, count, value.values}, name).first->second;
    return load_value(shader, value, name, 0, count);
  }
  template <class... Parts>
  [[noreturn]] void refuse(const char* member, Parts... parts) const {
    bad_state(key + "." + member, parts...);  // NOLINT(performance-*)
  }
};

bool is_identity(const state::Swizzle& components);
Texel read_swizzled(Sampler& sampler, ImageRead read);

void add_lod_bias(Sampler& sampler, ImageRead& read);
Texel query_lod(Sampler& sampler, ImageRead query);

void clamp_reference(Sampler& sampler, ImageRead& read);
Texel compare_depths(Sampler& sampler, ImageRead read);

Texel read_with_border(Sampler& sampler, ImageRead read);

}  // namespace sinter::lowering
