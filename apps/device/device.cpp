#include "device/device.hpp"

#include <algorithm>

#include "device/context.hpp"
#include "device/rig.hpp"

namespace sinter::device {

Result<Device> Device::open(const DeviceOptions& options) {
  return catch_unsupported([&] { return Device(std::make_unique<Context>(options)); });
}

Device::Device(std::unique_ptr<Context> context) : context_(std::move(context)) {}
Device::Device(Device&& other) noexcept = default;
Device& Device::operator=(Device&& other) noexcept = default;
Device::~Device() = default;

std::string Device::name() const { return context_->properties().deviceName; }

std::string Device::driver() const { return context_->driver(); }

Result<std::vector<std::uint32_t>> Device::run_compute(std::span<const std::uint32_t> spirv,
                                                       std::span<const std::uint32_t> words,
                                                       std::uint32_t workgroups) const {
  if (words.empty()) return Error{ErrorKind::InvalidInput, "the buffer is empty"};
  return catch_unsupported([&] {
    const auto bytes = std::as_bytes(words);
    Rig rig(*context_,
            {.resources = {{.bytes = bytes.size(), .read_back = true}},
             .descriptors = {{.stages = VK_SHADER_STAGE_COMPUTE_BIT, .resources = {0}}}});
    const Shader shader{VK_SHADER_STAGE_COMPUTE_BIT, {spirv.begin(), spirv.end()}};
    const Launch launch{rig.compile({&shader, 1}), {{workgroups, 1, 1}}};
    const Outputs outputs =
        rig.run({.resources = {Bytes(bytes.begin(), bytes.end())}}, {&launch, 1});
    std::vector<std::uint32_t> result(words.size());
    std::ranges::copy(outputs.front(), std::as_writable_bytes(std::span(result)).begin());
    return result;
  });
}

}  // namespace sinter::device
