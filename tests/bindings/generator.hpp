// Random descriptors, shaders that use them in many ways, and tables that move them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "device/vulkan.hpp"
#include "sinter/bindings.hpp"
#include "verify/random.hpp"

namespace sinter::test {

/// Of the picture, of each image, and of a workgroup.
inline constexpr std::uint32_t kPictureSide = 8;

struct Slot {
  VkDescriptorType type;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// 0 unless it is an array.
  std::uint32_t length = 0;
  bool is_unsized = false;
  /// If not 0, it is an array of arrays of this length.
  std::uint32_t columns = 0;
  /// Some index into it is NonUniform.
  bool varies = false;
};

class BindingTrial {
 public:
  explicit BindingTrial(device::Random& random);

  /// Of one of `stages`. The model has only constant indices, into arrays of one dimension: it
  /// samples every element, outside any branch, and keeps the one that was meant.
  std::string glsl(std::size_t stage, bool is_model) const;

  /// The first is the buffer for a compute shader's results.
  std::vector<Slot> slots;
  /// "vert" and "frag", or "comp".
  std::vector<std::string> stages;
  state::Bindings tables;

 private:
  struct Index {
    std::string text;
    std::uint32_t length;
  };
  /// An expression, in which I0, I1 and I2 stand for its indices.
  struct Use {
    std::string value;
    std::vector<Index> indices;
    bool varies = false;
  };

  std::string add_index(Use& use, Slot& slot, std::uint32_t length);
  std::string add_element(Use& use, std::size_t slot);
  std::string write_sampling(const std::string& handle, bool has_derivatives);
  Use choose_use(const std::string& stage);
  static std::string write_statement(const Use& use, bool is_model);
  void choose_tables();

  device::Random& random_;
  /// For each of `stages`.
  std::vector<std::vector<Use>> uses_;
};

}  // namespace sinter::test
