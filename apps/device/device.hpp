// A Vulkan device to run shaders on. The loader is opened by `Device::open`, not at start-up.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::device {

class Context;

enum class Purpose : std::uint8_t {
  Results,
  /// The device only compiles, and keeps statistics of its code. It needs no memory, nor a GPU.
  Statistics,
  /// The device must have timestamps, and buffers are in its own memory.
  Timing,
};

struct DeviceOptions {
  /// Part of the device's name, in any letter case. Empty takes a GPU if there is one.
  std::string name;
  /// If set, the Khronos validation layer is required, and its errors are sent here.
  std::function<void(std::string_view)> on_validation_error;
  Purpose purpose = Purpose::Results;
};

/// Has every feature enabled that the device offers to shaders. For one thread at a time.
class Device {
 public:
  static Result<Device> open(const DeviceOptions& options = {});

  Device(Device&& other) noexcept;
  Device& operator=(Device&& other) noexcept;
  ~Device();

  std::string name() const;
  /// As the driver describes itself, such as "Mesa 22.3.6 (LLVM 15.0.6)".
  std::string driver() const;

  /// Binds `words` as a storage buffer at set 0, binding 0, dispatches `workgroups` of the compute
  /// shader's `main` along x, and returns the buffer. The shader must be valid and must end.
  Result<std::vector<std::uint32_t>> run_compute(std::span<const std::uint32_t> spirv,
                                                 std::span<const std::uint32_t> words,
                                                 std::uint32_t workgroups = 1) const;

  const Context& context() const { return *context_; }

 private:
  explicit Device(std::unique_ptr<Context> context);

  std::unique_ptr<Context> context_;
};

}  // namespace sinter::device
