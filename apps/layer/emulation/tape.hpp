// The commands of a secondary command buffer, kept so that they can be recorded again.
//
// A descriptor that names an attachment must be written before it is bound. A secondary command
// buffer need not know its attachments, and may run in several passes with different ones. So each
// time that it is executed, the layer records another in its place.
#pragma once

#include <functional>

#include "layer/context.hpp"

namespace sinter::layer {

class DestinationSets;

class Tape {
 public:
  /// The sets are those of the primary command buffer.
  using Step = std::function<void(VkCommandBuffer, DestinationSets&)>;

  Tape(const Device& device, const VkCommandBufferBeginInfo& info);

  void add_step(Step step) { steps_.push_back(std::move(step)); }

  /// Each pointer must be to as many items as the last uint32_t before it says, or else to one.
  template <class... Parameters>
  void add(void(VKAPI_PTR* command)(VkCommandBuffer, Parameters...),
           std::type_identity_t<Parameters>... arguments) {
    [[maybe_unused]] std::uint32_t count = 1;
    (keep_argument(arguments, count), ...);
    add_step([=](VkCommandBuffer commands, DestinationSets&) { command(commands, arguments...); });
  }
  // These commands follow rules of their own.
  void add(PFN_vkCmdSetBlendConstants command, const float* values);
  void add(PFN_vkCmdDrawMultiEXT command, std::uint32_t count, const VkMultiDrawInfoEXT* draws,
           std::uint32_t instances, std::uint32_t first_instance, std::uint32_t stride);
  void add(PFN_vkCmdDrawMultiIndexedEXT command, std::uint32_t count,
           const VkMultiDrawIndexedInfoEXT* draws, std::uint32_t instances,
           std::uint32_t first_instance, std::uint32_t stride, const std::int32_t* vertex_offset);

  /// Something was recorded that cannot be kept.
  void spoil() { is_whole_ = false; }
  bool is_whole() const { return is_whole_; }

  /// Records all of `commands`, to run within `render_pass`. That is null in dynamic rendering.
  void play(VkCommandBuffer commands, VkRenderPass render_pass, DestinationSets& sets) const;

 private:
  template <class T>
  void keep_argument(T& argument, std::uint32_t& count) {
    if constexpr (std::is_same_v<T, std::uint32_t>) {
      count = argument;
    } else if constexpr (std::is_same_v<T, VkPipelineLayout>) {
      hold(argument);
    } else if constexpr (std::is_const_v<std::remove_pointer_t<T>>) {
      keep(argument, count);
    }
  }

  template <class T>
  void keep(const T*& items, std::size_t count) {
    if (count == 0) items = nullptr;
    if (items == nullptr) return;
    for (T& item : copies_.edit(items, count)) {
      if constexpr (requires { item.subresourceRange; }) {
        // What extends an image barrier is for transitions, which a pass cannot have.
        item.pNext = nullptr;
      } else if constexpr (requires { item.pNext; }) {
        item.pNext = copy_chain(item.pNext);
      }
      if constexpr (requires { keep_members(item); }) keep_members(item);
    }
  }
  void keep(const void*& bytes, std::size_t size);
  void keep_members(VkDependencyInfo& info);
  void keep_members(VkPushConstantsInfoKHR& info);
  void keep_members(VkSampleLocationsInfoEXT& info);
  void* copy_chain(const void* chain);
  /// The program may destroy a layout once it has finished recording.
  void hold(VkPipelineLayout layout);

  const Device& device_;
  VkCommandBufferUsageFlags usage_;
  VkCommandBufferInheritanceInfo inherited_;
  std::vector<Step> steps_;
  Copies copies_;
  std::vector<std::shared_ptr<const Layout>> layouts_;
  bool is_whole_ = true;
};

}  // namespace sinter::layer
