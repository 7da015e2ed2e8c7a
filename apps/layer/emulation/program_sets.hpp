// The descriptors that a program has bound or pushed for drawing, kept so as to bind them again.
#pragma once

#include <map>

#include "layer/context.hpp"

namespace sinter::layer {

struct ProgramSet {
  struct Descriptor {
    VkDescriptorType type;
    /// As a template's data would have it.
    alignas(VkDescriptorBufferInfo) std::array<std::byte, sizeof(VkDescriptorBufferInfo)> data;
  };

  /// What it was bound with.
  std::shared_ptr<const Layout> layout;
  VkDescriptorSet set{};
  std::vector<std::uint32_t> dynamic_offsets;
  /// By binding and element.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Descriptor> pushed;
  /// The device may no longer have it as the program left it.
  bool is_lost = false;

  void bind(const Device& device, VkCommandBuffer commands, VkPipelineLayout with,
            std::uint32_t number) const;
};

class ProgramSets {
 public:
  void bind(const std::shared_ptr<const Layout>& layout, std::uint32_t first,
            std::span<const VkDescriptorSet> sets, std::span<const std::uint32_t> dynamic_offsets);
  void push(const std::shared_ptr<const Layout>& layout, std::uint32_t number,
            std::span<const VkWriteDescriptorSet> writes);
  void push(const std::shared_ptr<const Layout>& layout, std::uint32_t number,
            const UpdateTemplate& entries, const void* data);

  /// Null unless a pipeline with `layout` can use the set.
  ProgramSet* find(const Layout& layout, std::uint32_t number);
  /// The first that such a pipeline can use and that is lost, or else the number of its sets.
  std::uint32_t first_lost(const Layout& layout);
  /// Notes what is lost when set `number` is bound with a layout that is like `layout` below it.
  void disturb(const Layout& layout, std::uint32_t number);

 private:
  ProgramSet& start_push(const std::shared_ptr<const Layout>& layout, std::uint32_t number);

  std::vector<ProgramSet> sets_;
};

std::uint32_t dynamic_offset_count(const SetLayout& layout);

}  // namespace sinter::layer
