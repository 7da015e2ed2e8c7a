// An image whose every sample can be set and read as raw bits.
//
// A multisampled image cannot be copied to or from a buffer. So it is made in the UINT format of
// its size, drawn to through a view in its real format, and filled and read by a compute shader.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "device/storage.hpp"
#include "tests/blend/model/format.hpp"
#include "tests/blend/rig/bindings.hpp"

namespace sinter::test::blend {

struct Shape {
  std::uint32_t width = 16;
  std::uint32_t height = 8;
  std::uint32_t samples = 1;

  std::uint32_t size() const { return width * height * samples; }
};

/// By row, pixel and sample.
using Texels = std::vector<Texel>;

/// The compute pipelines that move multisampled texels, each compiled when first needed.
class Movers {
 public:
  explicit Movers(const device::Context& context) : context_(context) {}

  VkPipeline for_size(std::uint32_t bytes);

 private:
  const device::Context& context_;
  device::Scope scope_;
  std::map<std::uint32_t, VkPipeline> pipelines_;
};

class Image {
 public:
  /// `format` is one of Vulkan's, and gives the layout of memory through `layout`, of the same
  /// size.
  Image(const device::Context& context, device::Scope& scope, Movers& movers, VkFormat format,
        const Format& layout, Shape shape, VkImageUsageFlags usage);

  static bool can_multisample(std::uint32_t bytes);

  VkImageView view() const { return view_; }

  /// Sets what `record_upload` writes, and gives what `record_download` read.
  void set(const Texels& texels) const;
  Texels get() const;
  void record_upload(VkCommandBuffer commands) const;
  void record_download(VkCommandBuffer commands) const;

 private:
  VkImageView create_view(device::Scope& scope, VkFormat format, VkImageUsageFlags usage) const;
  void record_move(VkCommandBuffer commands, bool is_upload) const;

  const device::Context* context_;
  const Format* layout_;
  Shape shape_;
  /// The bytes of a texel in `staging_`.
  std::size_t stride_;
  device::Storage staging_;
  VkImage image_{};
  VkImageView view_{};
  VkPipeline mover_{};
  std::optional<Bindings> mover_bindings_;
};

}  // namespace sinter::test::blend
