// A small Vulkan program that runs above the layer, with the validation layer below it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "layer/vulkan.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {

using layer::check;
using layer::count_of;
using Pixel = std::array<int, 4>;

struct Setup {
  /// Such as {"SINTER_LOWER", "blend"}.
  std::map<std::string, std::string> environment;
  bool sinter = true;
  /// Puts the layer that hides three features below Sinter's.
  bool lacking = false;
  /// Puts the layer that zeroes push constants, and can trace calls, there.
  bool spy = false;
  bool validation = true;
  /// Each is enabled, with its feature, if it is offered.
  std::vector<std::string> extensions;
  const VkAllocationCallbacks* instance_allocator = nullptr;
  const VkAllocationCallbacks* device_allocator = nullptr;
  /// Enables all that are offered.
  bool features_of_1_2 = false;
};

/// What a program draws in.
struct Target {
  /// The second of a 3D image.
  bool is_slice = false;
  bool is_imageless = false;
};

/// The create-info of a pipeline that draws one triangle over the target, to adjust before use.
struct Graphics {
  Graphics(VkPipelineLayout layout, VkRenderPass render_pass);
  Graphics(const Graphics&) = delete;

  void add_stage(VkShaderStageFlagBits stage, VkShaderModule module, const char* name = "main");
  /// It is then the only dynamic state.
  void make_dynamic(VkDynamicState state);

  std::array<VkPipelineShaderStageCreateInfo, 2> stages{};
  VkPipelineColorBlendAttachmentState attachment{};
  VkPipelineColorBlendStateCreateInfo blend{};
  VkDynamicState dynamic_state{};
  VkPipelineDynamicStateCreateInfo dynamic{};
  VkGraphicsPipelineCreateInfo info{};
};

/// A call that fails throws `layer::CallFailed`, and a validation error fails the test.
class Program {
 public:
  static constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
  static constexpr std::uint32_t kSize = 4;
  static constexpr VkRect2D kArea = {{0, 0}, {kSize, kSize}};
  /// What a target is cleared to.
  static constexpr Pixel kBackground = {51, 102, 153, 255};
  /// Of `render_pass()`.
  static constexpr VkSubpassDependency kDependency = {VK_SUBPASS_EXTERNAL,
                                                      0,
                                                      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                                      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                                      0,
                                                      VK_ACCESS_COLOR_ATTACHMENT_READ_BIT};

  explicit Program(const Setup& setup = {});
  Program(const Program&) = delete;

  VkPhysicalDevice physical() const { return physical_; }
  VkDevice device() const { return device_; }
  VkRenderPass render_pass() const { return render_pass_; }
  VkImage image() const { return image_; }
  VkFramebuffer framebuffer() const { return framebuffer_; }
  const VkPhysicalDeviceVulkan12Features& features_of_1_2() const { return features_of_1_2_; }
  bool offers(std::string_view extension) const;
  template <class Function>
  Function function(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device_, name));
  }

  /// Any thread may make objects. They last as long as the program.
  template <class Info, class Handle, class Destroy>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy destroy, const std::type_identity_t<Info>& info) {
    Handle handle{};
    check(create(device_, &info, nullptr, &handle));
    defer([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }
  void defer(std::function<void()> action);
  VkShaderModule module(const Words& code);
  /// It has one buffer, at binding 0.
  VkDescriptorSetLayout set_layout(VkDescriptorType type, VkShaderStageFlags stages);
  VkPipelineLayout layout(const std::vector<VkDescriptorSetLayout>& sets = {},
                          const std::vector<VkPushConstantRange>& ranges = {});
  struct Buffer {
    VkBuffer handle{};
    float* values = nullptr;
  };
  Buffer buffer(const std::vector<float>& values);
  /// It holds as many sets as descriptors.
  VkDescriptorPool pool(VkDescriptorPoolSize size, VkDescriptorPoolCreateFlags flags = 0);
  /// For a layout from `set_layout`. The buffer starts with `values`.
  VkDescriptorSet buffer_set(VkDescriptorSetLayout layout, VkDescriptorType type,
                             const std::vector<float>& values, Buffer* made = nullptr);
  VkPipeline pipeline(const VkGraphicsPipelineCreateInfo& info);
  VkPipeline pipeline(const VkComputePipelineCreateInfo& info);
  VkCommandBuffer command_buffer(VkCommandBufferLevel level);

  /// Replaces the image, the framebuffer, and the render pass with a compatible one.
  void create_target(Target target = {});

  using Record = std::function<void(VkCommandBuffer)>;
  void submit(const Record& record);
  /// These clear the target, record commands that draw to it, and give its first row.
  std::vector<Pixel> draw(const Record& record,
                          VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE,
                          const Record& before_pass = {});
  std::vector<Pixel> draw_dynamically(const Record& record, VkRenderingFlags flags = 0);
  std::vector<Pixel> draw(VkPipeline pipeline);
  /// For when `record` has ended the pass: clears the image, and begins a pass that loads it.
  void clear_and_begin_again(VkCommandBuffer commands, const VkClearColorValue& color);

  /// The lines of SINTER_REPORT.
  std::vector<std::string> report() const;
  /// The folder of the only pipeline in SINTER_DUMP.
  std::filesystem::path dump() const;
  /// A shader of that pipeline as the driver got it, disassembled.
  std::string sent(const std::string& stage) const;

 private:
  /// Runs its actions in reverse, even if the constructor throws.
  struct Cleanup {
    ~Cleanup();
    std::mutex mutex;
    std::vector<std::function<void()>> actions;
  };

  void create_instance(const Setup& setup);
  void create_device(const Setup& setup);
  VkDeviceMemory allocate(const VkMemoryRequirements& requirements);
  void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkSubpassContents contents);
  std::vector<Pixel> render(const Record& record);

  TempDir folder_;
  VkInstance instance_{};
  VkPhysicalDevice physical_{};
  VkDevice device_{};
  VkPhysicalDeviceVulkan12Features features_of_1_2_{};
  VkCommandPool pool_{};
  Target target_;
  VkImage image_{};
  VkImageView view_{};
  Buffer first_row_;
  VkRenderPass render_pass_{};
  VkRenderPass loading_pass_{};
  VkFramebuffer framebuffer_{};
  Cleanup cleanup_;
};

/// Binds the pipeline and draws its triangle.
void draw_with(VkCommandBuffer commands, VkPipeline pipeline);

/// A vertex shader that covers the target, in which `position` is the vertex's x and y.
Words vertex_shader(const std::string& declarations = "", const std::string& statements = "");
/// A fragment shader that has the output `color`.
Words fragment_shader(const std::string& declarations, const std::string& statements);

}  // namespace sinter::test
