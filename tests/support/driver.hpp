// For suites that link sinter_device.
#pragma once

#include <string>

#include "device/device.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {

/// Lavapipe before Mesa 26 gets some valid shaders wrong, and crashes on others.
inline bool has_old_mesa() {
  static const std::string kDriver = or_throw(device::Device::open()).driver();
  return kDriver.starts_with("Mesa ") && std::stoi(kDriver.substr(kDriver.find(' '))) < 26;
}

}  // namespace sinter::test
