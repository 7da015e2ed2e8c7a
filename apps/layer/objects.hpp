// What the layer remembers of the objects that a pipeline is made from.
#pragma once

#include <functional>
#include <utility>

#include "layer/compile.hpp"
#include "layer/loader.hpp"

namespace sinter::layer {

/// A Vulkan object that the layer made for itself, and destroys.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  template <class Create, class Info>
  Owned(VkDevice device, Create create, Destroy destroy, const Info& info)
      : device_(device), destroy_(destroy) {
    check(create(device, &info, nullptr, &handle_));
  }
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(destroy_, other.destroy_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) destroy_(device_, handle_, nullptr);
  }

  Handle get() const { return handle_; }

 private:
  VkDevice device_{};
  Destroy destroy_ = nullptr;
  Handle handle_{};
};

Owned<VkShaderModule> make_module(VkDevice device, const DeviceFunctions& next, const Words& code);

struct SetLayout {
  struct Binding {
    std::uint32_t binding;
    VkDescriptorType type;
    std::uint32_t count;
    VkShaderStageFlags stages;
    VkDescriptorBindingFlags flags;
    std::vector<VkSampler> immutable_samplers;
    std::vector<VkDescriptorType> mutable_types;

    bool has_variable_count() const {
      return (flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
    }
    bool is_updated_after_bind() const {
      return (flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) != 0;
    }
    bool operator==(const Binding&) const = default;
  };

  VkDescriptorSetLayoutCreateFlags flags = 0;
  /// In order of their numbers.
  std::vector<Binding> bindings;

  bool is_pushed() const {
    return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0;
  }
  bool is_updated_after_bind() const {
    return (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0;
  }
  /// The descriptors that may be of these types, and that any of `stages` can see.
  std::uint32_t count(std::initializer_list<VkDescriptorType> types,
                      VkShaderStageFlags stages) const;
  /// Vulkan's "identically defined".
  bool operator==(const SetLayout&) const = default;
};

struct Twin;

struct Layout {
  /// A library's layout may have null ones.
  std::vector<std::shared_ptr<const SetLayout>> sets;
  /// Of the push constants alone. A buffer's read must stay in its stage, whatever the layout
  /// allows, since the program's barriers may cover only that stage.
  PipelineLayout visibility;

  /// Only while blending is lowered. The program's own object then lasts as long as this record,
  /// since the layer binds sets with it.
  Owned<VkPipelineLayout> object;
  std::shared_ptr<const Twin> twin;

  /// Vulkan's "compatible for set N".
  bool is_compatible(const Layout& other, std::uint32_t set) const;
};

struct Objects {
  Registry<VkShaderModule, const Words> modules;
  Registry<VkDescriptorSetLayout, const SetLayout> set_layouts;
  Registry<VkPipelineLayout, const Layout> pipeline_layouts;

  Layout describe_layout(std::span<const VkDescriptorSetLayout> sets,
                         std::span<const VkPushConstantRange> ranges) const;
};

}  // namespace sinter::layer
