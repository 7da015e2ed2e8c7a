#include "tests/layer/program.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace sinter::test {
namespace {

/// The features structure of each of these extensions has one member.
const std::map<std::string, VkStructureType> kFeatureOf = {
    {"VK_KHR_dynamic_rendering", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES},
    {"VK_KHR_maintenance6", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_FEATURES_KHR},
    {"VK_KHR_synchronization2", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES},
    {"VK_KHR_uniform_buffer_standard_layout",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES},
    {"VK_EXT_shader_object", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT},
    {"VK_EXT_graphics_pipeline_library",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT}};
struct OneFeature {
  VkStructureType type;
  const void* next;
  VkBool32 enabled;
};

VKAPI_ATTR VkBool32 VKAPI_CALL fail_test(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                         VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                         const VkDebugUtilsMessengerCallbackDataEXT* data,
                                         void* /*user*/) {
  // Debian's validation layer knows neither local read's features, nor that it lifts two rules.
  for (const char* excused : {"VkStructureType (1000232000)", "-06061 ]", "-06482 ]"}) {
    if (std::strstr(data->pMessage, excused) != nullptr) return VK_FALSE;
  }
  ADD_FAILURE() << data->pMessage;
  return VK_FALSE;
}

}  // namespace

Program::Program(const Setup& setup) {
  create_instance(setup);
  create_device(setup);
  create_target();
}

Program::Cleanup::~Cleanup() {
  for (; !actions.empty(); actions.pop_back()) actions.back()();
}

void Program::defer(std::function<void()> action) {
  const std::lock_guard lock(cleanup_.mutex);
  cleanup_.actions.push_back(std::move(action));
}

void Program::create_instance(const Setup& setup) {
  std::map<std::string, std::string> environment = setup.environment;
  environment.insert({{"VK_ADD_LAYER_PATH", SINTER_LAYER_PATH},
                      {"SINTER_REPORT", folder_ / "the répört.jsonl"},
                      {"SINTER_DUMP", folder_ / "the dümp"},
                      {"SINTER_CACHE_DIR", folder_ / "the cäche"},
                      {"SINTER_CACHE", ""},
                      {"SINTER_CACHE_MIB", ""},
                      {"VK_LAYER_ENABLES", ""},
                      {"SINTER_BAKE", ""},
                      {"SINTER_SPY_GATE", ""},
                      {"SINTER_SPY_TRACE", ""},
                      {"SINTER_LOWER", ""},
                      {"SINTER_DISABLE", ""},
                      {"SINTER_EXACT", ""}});
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);

  std::vector<const char*> layers;
  if (setup.sinter) layers.push_back("VK_LAYER_SINTER_compiler");
  if (setup.lacking) layers.push_back("VK_LAYER_SINTER_lacking");
  if (setup.spy) layers.push_back("VK_LAYER_SINTER_spy");
  if (setup.validation) layers.push_back("VK_LAYER_KHRONOS_validation");
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = count_of(layers),
                                     .ppEnabledLayerNames = layers.data(),
                                     .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &extension};
  check(vkCreateInstance(&info, setup.instance_allocator, &instance_));
  defer([this, allocator = setup.instance_allocator] { vkDestroyInstance(instance_, allocator); });
  std::uint32_t one = 1;
  check(vkEnumeratePhysicalDevices(instance_, &one, &physical_));
  // The loader would close the driver, and what its globals hold would then look like leaks.
  for (const char* library :
       {"libvulkan_lvp.so", "libvk_swiftshader.so", "libVkLayer_khronos_validation.so"}) {
    dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  }

  const VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = fail_test};
  VkDebugUtilsMessengerEXT messenger{};
  check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance_, "vkCreateDebugUtilsMessengerEXT"))(instance_, &listener, nullptr, &messenger));
  defer([=, this] {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger, nullptr);
  });
}

bool Program::offers(std::string_view extension) const {
  std::uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> all(count);
  vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, all.data());
  return std::ranges::any_of(all,
                             [&](const auto& each) { return extension == each.extensionName; });
}

void Program::create_device(const Setup& setup) {
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  features_of_1_2_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  if (setup.features_of_1_2) features.pNext = &features_of_1_2_;
  vkGetPhysicalDeviceFeatures2(physical_, &features);
  features.features.sampleRateShading = features.features.independentBlend = VK_FALSE;
  // A device may not have it together with updates after binding.
  if (setup.features_of_1_2) features.features.robustBufferAccess = VK_FALSE;
  const void* chain = &features;
  std::vector<const char*> extensions;
  std::map<std::string, OneFeature> enabled;
  for (const std::string& name : setup.extensions) {
    if (!offers(name)) continue;
    extensions.push_back(name.c_str());
    if (kFeatureOf.contains(name)) chain = &(enabled[name] = {kFeatureOf.at(name), chain, VK_TRUE});
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = chain,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = count_of(extensions),
                                   .ppEnabledExtensionNames = extensions.data()};
  const VkPhysicalDeviceFeatures asked = features.features;
  check(vkCreateDevice(physical_, &info, setup.device_allocator, &device_));
  defer([this, allocator = setup.device_allocator] { vkDestroyDevice(device_, allocator); });
  EXPECT_EQ(std::memcmp(&asked, &features.features, sizeof asked), 0);
  pool_ =
      make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
}

/// All of a software driver's memory can be mapped.
VkDeviceMemory Program::allocate(const VkMemoryRequirements& requirements) {
  return make(vkAllocateMemory, vkFreeMemory,
              {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, 0});
}

Program::Buffer Program::buffer(const std::vector<float>& values) {
  const VkBuffer handle =
      make(vkCreateBuffer, vkDestroyBuffer,
           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, values.size() * sizeof(float),
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device_, handle, &requirements);
  const VkDeviceMemory memory = allocate(requirements);
  check(vkBindBufferMemory(device_, handle, memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  std::ranges::copy(values, static_cast<float*>(mapped));
  return {handle, static_cast<float*>(mapped)};
}

VkShaderModule Program::module(const Words& code) {
  return make(
      vkCreateShaderModule, vkDestroyShaderModule,
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size() * 4, code.data()});
}

VkDescriptorSetLayout Program::set_layout(VkDescriptorType type, VkShaderStageFlags stages) {
  const VkDescriptorSetLayoutBinding binding = {0, type, 1, stages};
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
}

VkPipelineLayout Program::layout(const std::vector<VkDescriptorSetLayout>& sets,
                                 const std::vector<VkPushConstantRange>& ranges) {
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, count_of(sets),
               sets.data(), count_of(ranges), ranges.data()});
}

VkDescriptorPool Program::pool(VkDescriptorPoolSize size, VkDescriptorPoolCreateFlags flags) {
  return make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
              {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, flags, size.descriptorCount,
               1, &size});
}

VkDescriptorSet Program::buffer_set(VkDescriptorSetLayout layout, VkDescriptorType type,
                                    const std::vector<float>& values, Buffer* made) {
  const Buffer filled = buffer(values);
  if (made != nullptr) *made = filled;

  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                            pool({type, 2}), 1, &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device_, &info, &set));
  const bool is_dynamic = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                          type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  const VkDescriptorBufferInfo range = {filled.handle, 0,
                                        is_dynamic ? 4 * sizeof(float) : VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write = {
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, type, nullptr, &range};
  vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  return set;
}

VkPipeline Program::pipeline(const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline made{};
  check(vkCreateGraphicsPipelines(device_, {}, 1, &info, nullptr, &made));
  defer([=, this] { vkDestroyPipeline(device_, made, nullptr); });
  return made;
}

VkPipeline Program::pipeline(const VkComputePipelineCreateInfo& info) {
  VkPipeline made{};
  check(vkCreateComputePipelines(device_, {}, 1, &info, nullptr, &made));
  defer([=, this] { vkDestroyPipeline(device_, made, nullptr); });
  return made;
}

VkCommandBuffer Program::command_buffer(VkCommandBufferLevel level) {
  const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                            pool_, level, 1};
  VkCommandBuffer commands{};
  check(vkAllocateCommandBuffers(device_, &info, &commands));
  return commands;
}

void Program::submit(const Record& record) {
  const VkCommandBuffer commands = command_buffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  record(commands);
  check(vkEndCommandBuffer(commands));
  VkQueue queue{};
  vkGetDeviceQueue(device_, 0, 0, &queue);
  const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &info, {}));
  check(vkQueueWaitIdle(queue));
}

std::vector<std::string> Program::report() const {
  std::istringstream text(read_file(folder_ / "the répört.jsonl"));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::filesystem::path Program::dump() const {
  const std::vector<std::filesystem::path> folders(
      std::filesystem::directory_iterator(folder_ / "the dümp"), {});
  EXPECT_EQ(folders.size(), 1U);
  return folders.at(0);
}

std::string Program::sent(const std::string& stage) const {
  return disassemble(read_words(dump() / "after" / ("shader." + stage + ".spv")));
}

}  // namespace sinter::test
