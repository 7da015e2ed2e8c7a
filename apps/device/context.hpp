// The loader, instance, device and queue behind a `Device`.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "device/device.hpp"
#include "device/features.hpp"
#include "device/vulkan.hpp"

namespace sinter::device {

/// Memory with a device address, which all rigs share. Robust access does not cover addresses, so
/// each buffer in it has a margin of zeros on both sides.
struct Arena {
  static constexpr std::size_t kAlignment = 256;
  static constexpr std::size_t kMargin = 256 << 10;

  std::span<std::byte> bytes;
  VkDeviceAddress address = 0;
  /// Where `bytes` start in these. See `Storage` for the two.
  std::size_t start = 0;
  VkBuffer buffer{};
  VkBuffer mapped_buffer{};
};

/// An OpTypeCooperativeMatrixKHR, with SPIR-V's numbers for its scope and use.
struct MatrixType {
  bool is_float;
  std::uint32_t bits;
  std::uint32_t scope;
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t use;
};

class Context {
 public:
  explicit Context(DeviceOptions options);

  const Functions& vk() const { return vk_; }
  VkDevice device() const { return device_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  const Features& features() const { return *features_; }
  /// The lower of the device's Vulkan version and the one that this code asks for.
  std::uint32_t api_version() const;
  std::string driver() const;
  bool is_for_statistics() const { return options_.purpose == Purpose::Statistics; }
  bool is_for_timing() const { return options_.purpose == Purpose::Timing; }
  std::uint32_t timestamp_bits() const { return timestamp_bits_; }
  VkPipelineCreateFlags pipeline_flags() const {
    return is_for_statistics() ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
  }

  VkFormatProperties format_properties(VkFormat format) const;
  bool supports(const VkImageCreateInfo& image) const;
  /// `invocations` is the size of the workgroup.
  bool supports(const MatrixType& matrix, std::uint32_t invocations) const;

  /// What these make belongs to `scope`. The first sets the sType.
  template <class Info>
  auto create(Scope& scope, Info info) const {
    using Kind = Object<Info>;
    info.sType = Kind::kType;
    return scope.create(device_, vk_.*Kind::kCreate, vk_.*Kind::kDestroy, info, Kind::kName);
  }
  VkShaderModule create_module(Scope& scope, std::span<const std::uint32_t> spirv) const;
  VkPipeline compile(Scope& scope, const VkComputePipelineCreateInfo& info) const;
  VkPipeline compile(Scope& scope, const VkGraphicsPipelineCreateInfo& info) const;
  /// With its memory.
  VkImage create_image(Scope& scope, const VkImageCreateInfo& info) const;
  VkDeviceMemory allocate(Scope& scope, const VkMemoryRequirements& requirements,
                          VkMemoryPropertyFlags flags, bool addressed = false) const;

  /// Made at the first call. The device must have buffer device addresses.
  const Arena& arena() const;
  /// Records commands, runs them, and waits for them to finish.
  void submit(const std::function<void(VkCommandBuffer)>& record) const;

  /// Runs are tiny, so one barrier over everything costs nothing and cannot miss a hazard.
  void record_barrier(VkCommandBuffer commands) const;

 private:
  template <class Create, class Info>
  VkPipeline compile(Scope& scope, Create function, const Info& info) const;
  void create_instance();
  void choose_device();
  void create_device();

  DeviceOptions options_;
  Functions vk_;
  VkInstance instance_{};
  VkPhysicalDevice physical_{};
  VkPhysicalDeviceProperties properties_{};
  std::unique_ptr<Features> features_;
  std::uint32_t queue_family_ = 0;
  std::uint32_t timestamp_bits_ = 0;
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandBuffer commands_{};
  mutable Arena arena_;
  mutable Scope scope_;
};

}  // namespace sinter::device
