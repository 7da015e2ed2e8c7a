// VK_LAYER_SINTER_timer: writes to stderr the CPU time of each call that goes into making
// pipelines.

#include <cstdio>
#include <ctime>

#include "tests/layer/layers/plumbing.hpp"

namespace sinter::test {
namespace {

long long thread_nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

template <auto kNext>
struct Timed;
template <class... Arguments,
          VkResult (VKAPI_PTR* layer::DeviceFunctions::*kNext)(VkDevice, Arguments...)>
struct Timed<kNext> {
  static VkResult call(LayerDevice& device, VkDevice handle, Arguments... arguments) {
    const long long start = thread_nanoseconds();
    const VkResult result = (device.next.*kNext)(handle, arguments...);
    std::fprintf(stderr, "creation nanoseconds: %lld\n", thread_nanoseconds() - start);
    return result;
  }
};

}  // namespace

bool accepts_device(const VkDeviceCreateInfo& /*info*/) { return true; }

#define SINTER_TIME(name) SINTER_HOOK(name, Timed<&layer::DeviceFunctions::name>::call)

layer::Hooks own_hooks() {
  return {SINTER_TIME(CreateShaderModule), SINTER_TIME(CreateDescriptorSetLayout),
          SINTER_TIME(CreatePipelineLayout), SINTER_TIME(CreateGraphicsPipelines),
          SINTER_TIME(CreateComputePipelines)};
}

}  // namespace sinter::test
