#include "device/context.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "device/storage.hpp"
#include "platform/system.hpp"

namespace sinter::device {
namespace {

constexpr std::uint32_t kNewestApi = VK_API_VERSION_1_3;
constexpr std::size_t kArenaBytes = 64 << 20;

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of memory";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layer is not installed";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver is installed";
    default: return "VkResult " + std::to_string(result);
  }
}

// The loader is never closed: drivers leave threads and exit handlers behind that point into it.
PFN_vkGetInstanceProcAddr open_loader() {
  const std::string name = platform::vulkan_loader();
  const Result<void*> entry = platform::load_symbol(name, "vkGetInstanceProcAddr");
  if (!entry) throw Unsupported("cannot open the Vulkan loader, " + name);
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(*entry);
}

VkBool32 forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                         VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                         const VkDebugUtilsMessengerCallbackDataEXT* data, void* options) {
  // A layer that is older than the headers objects to each feature struct that it does not know.
  if (std::string_view(data->pMessage).find("unknown VkStructureType") == std::string_view::npos) {
    static_cast<const DeviceOptions*>(options)->on_validation_error(data->pMessage);
  }
  return VK_FALSE;
}

bool contains_in_any_case(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

int preference(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
  }
}

std::optional<std::uint32_t> find_queue_family(const Functions& vk, VkPhysicalDevice device) {
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families =
      enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & kWanted) == kWanted) return i;
  }
  return std::nullopt;
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result < 0) throw Unsupported("cannot " + std::string(action) + ": " + describe(result));
}

Context::Context(DeviceOptions options) : options_(std::move(options)) {
  create_instance();
  // The loader would close the driver, whose globals would then look like leaks.
  platform::keep_libraries_loaded();
  choose_device();
  create_device();
}

void Context::create_instance() {
  const PFN_vkGetInstanceProcAddr find = open_loader();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "sinter",
                                      .apiVersion = kNewestApi};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  if (options_.on_validation_error) {
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &extension;
  }
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  check(create(&info, nullptr, &instance_), "start Vulkan");

#define SINTER_VULKAN_FUNCTION(name) \
  vk_.name = reinterpret_cast<PFN_vk##name>(find(instance_, "vk" #name));
#include <vulkan_functions.inc>

#undef SINTER_VULKAN_FUNCTION
  scope_.defer([this] { vk_.DestroyInstance(instance_, nullptr); });

  if (!options_.on_validation_error) return;
  scope_.create(instance_, vk_.CreateDebugUtilsMessengerEXT, vk_.DestroyDebugUtilsMessengerEXT,
                {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                 .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                 .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                 .pfnUserCallback = forward_message,
                 .pUserData = &options_},
                "a debug messenger");
}

void Context::choose_device() {
  std::string names;
  int best = 0;
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>(vk_.EnumeratePhysicalDevices, instance_)) {
    VkPhysicalDeviceProperties properties;
    vk_.GetPhysicalDeviceProperties(device, &properties);
    const auto family = find_queue_family(vk_, device);
    if (!family || properties.apiVersion < VK_API_VERSION_1_1) continue;
    const std::string name = properties.deviceName;
    names += (names.empty() ? "" : "; ") + name;
    // Mesa's software driver is known as lavapipe, but calls its device llvmpipe.
    const std::string aliases = name.starts_with("llvmpipe") ? name + " lavapipe" : name;
    if (!contains_in_any_case(aliases, options_.name)) continue;
    if (preference(properties.deviceType) <= best) continue;
    best = preference(properties.deviceType);
    physical_ = device;
    properties_ = properties;
    queue_family_ = *family;
  }
  if (names.empty()) throw Unsupported("there is no device with Vulkan 1.1 or later");
  if (best == 0) throw Unsupported("no device is named '" + options_.name + "'; found: " + names);
}

void Context::create_device() {
  features_ = std::make_unique<Features>(vk_, physical_, api_version());
  if (is_for_statistics() && !features_->prepare_for_statistics()) {
    throw Unsupported(std::string(properties_.deviceName) +
                      " gives no statistics: it lacks VK_KHR_pipeline_executable_properties");
  }
  timestamp_bits_ = enumerate<VkQueueFamilyProperties>(vk_.GetPhysicalDeviceQueueFamilyProperties,
                                                       physical_)[queue_family_]
                        .timestampValidBits;
  if (is_for_timing() && timestamp_bits_ == 0) {
    throw Unsupported(std::string(properties_.deviceName) + " has no timestamps");
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features_->chain(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(features_->extensions()),
                                .ppEnabledExtensionNames = features_->extensions().data()};
  check(vk_.CreateDevice(physical_, &info, nullptr, &device_), "open the device");
  scope_.defer([this] { vk_.DestroyDevice(device_, nullptr); });
  vk_.GetDeviceQueue(device_, queue_family_, 0, &queue_);

  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = create<VkCommandPoolCreateInfo>(
          scope_, {.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                   .queueFamilyIndex = queue_family_}),
      .commandBufferCount = 1};
  check(vk_.AllocateCommandBuffers(device_, &commands, &commands_), "create a command buffer");
}

std::uint32_t Context::api_version() const { return std::min(properties_.apiVersion, kNewestApi); }

std::string Context::driver() const {
  if (api_version() < VK_API_VERSION_1_2) return {};
  VkPhysicalDeviceDriverProperties driver{.sType =
                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &driver};
  vk_.GetPhysicalDeviceProperties2(physical_, &properties);
  return driver.driverInfo;
}

VkFormatProperties Context::format_properties(VkFormat format) const {
  VkFormatProperties properties;
  vk_.GetPhysicalDeviceFormatProperties(physical_, format, &properties);
  return properties;
}

bool Context::supports(const VkImageCreateInfo& image) const {
  VkImageFormatProperties limits;
  return vk_.GetPhysicalDeviceImageFormatProperties(physical_, image.format, image.imageType,
                                                    image.tiling, image.usage, image.flags,
                                                    &limits) == VK_SUCCESS &&
         (limits.sampleCounts & image.samples) != 0 && limits.maxMipLevels >= image.mipLevels &&
         limits.maxArrayLayers >= image.arrayLayers;
}

VkShaderModule Context::create_module(Scope& scope, std::span<const std::uint32_t> spirv) const {
  return create<VkShaderModuleCreateInfo>(scope,
                                          {.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
}

template <class Create, class Info>
VkPipeline Context::compile(Scope& scope, Create function, const Info& info) const {
  VkPipeline pipeline{};
  check(function(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compile the pipeline");
  scope.defer([this, pipeline] { vk_.DestroyPipeline(device_, pipeline, nullptr); });
  return pipeline;
}

VkPipeline Context::compile(Scope& scope, const VkComputePipelineCreateInfo& info) const {
  return compile(scope, vk_.CreateComputePipelines, info);
}

VkPipeline Context::compile(Scope& scope, const VkGraphicsPipelineCreateInfo& info) const {
  return compile(scope, vk_.CreateGraphicsPipelines, info);
}

VkImage Context::create_image(Scope& scope, const VkImageCreateInfo& info) const {
  VkImage image = create(scope, info);
  VkMemoryRequirements requirements;
  vk_.GetImageMemoryRequirements(device_, image, &requirements);
  VkDeviceMemory memory = allocate(scope, requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  if ((info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) == 0) {
    check(vk_.BindImageMemory(device_, image, memory, 0), "bind memory");
    return image;
  }
  const VkSparseMemoryBind whole{.size = requirements.size, .memory = memory};
  const VkSparseImageOpaqueMemoryBindInfo bind{image, 1, &whole};
  const VkBindSparseInfo binds{.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO,
                               .imageOpaqueBindCount = 1,
                               .pImageOpaqueBinds = &bind};
  check(vk_.QueueBindSparse(queue_, 1, &binds, VK_NULL_HANDLE), "bind memory");
  check(vk_.QueueWaitIdle(queue_), "bind memory");
  return image;
}

VkDeviceMemory Context::allocate(Scope& scope, const VkMemoryRequirements& requirements,
                                 VkMemoryPropertyFlags flags, bool addressed) const {
  const VkMemoryAllocateFlagsInfo with_address{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkPhysicalDeviceMemoryProperties memory;
  vk_.GetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((requirements.memoryTypeBits >> type & 1) == 0) continue;
    if ((memory.memoryTypes[type].propertyFlags & flags) != flags) continue;
    return scope.create(device_, vk_.AllocateMemory, vk_.FreeMemory,
                        {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                         .pNext = addressed ? &with_address : nullptr,
                         .allocationSize = requirements.size,
                         .memoryTypeIndex = type},
                        "device memory");
  }
  throw Unsupported("the device has no suitable memory");
}

const Arena& Context::arena() const {
  if (!arena_.bytes.empty()) return arena_;
  const Storage storage(
      *this, scope_, {.bytes = kArenaBytes},
      {.buffer = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = storage.buffer()};
  const VkDeviceAddress start = api_version() >= VK_API_VERSION_1_2
                                    ? vk_.GetBufferDeviceAddress(device_, &info)
                                    : vk_.GetBufferDeviceAddressKHR(device_, &info);
  const std::size_t skipped = Arena::kAlignment - start % Arena::kAlignment;
  return arena_ = {storage.bytes().subspan(skipped), start + skipped, skipped, storage.buffer(),
                   storage.mapped_buffer()};
}

void Context::submit(const std::function<void(VkCommandBuffer)>& record) const {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk_.BeginCommandBuffer(commands_, &begin), "record commands");
  record(commands_);
  check(vk_.EndCommandBuffer(commands_), "record commands");
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vk_.QueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "run the shader");
  check(vk_.QueueWaitIdle(queue_), "run the shader");
}

void Context::record_barrier(VkCommandBuffer commands) const {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                 VK_ACCESS_MEMORY_WRITE_BIT |
                                                 VK_ACCESS_HOST_READ_BIT};
  vk_.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace sinter::device
