// Plays a program that uses Sinter: it lowers a trial's state, and sets up the device from nothing
// but `LoweredState` and reflection.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "sinter/reflection.hpp"
#include "tests/blend/trial.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::blend {

struct Variant {
  LoweredState state;
  Reflection reflection;
  Words spirv;
};

/// Every member throws `std::runtime_error` if Sinter refuses, or its output is invalid.
class Application {
 public:
  explicit Application(bool uses_validation_layer);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;

  const device::Device& device() const { return device_; }
  bool has(const Format& format, VkFormatFeatureFlags features) const;
  bool can_draw_to(const Format& format, std::uint32_t samples) const;
  bool has_interlock() const;
  bool has_advanced_blending() const;
  /// The UINT formats that `format` can be drawn through, the one of the widest channels first.
  std::vector<const Format*> views_for(const Format& format, std::uint32_t samples) const;

  /// Measured when first asked for.
  const SrgbCurve& srgb_curve();

  /// Before it is lowered.
  Module prepare(const std::string& glsl, const std::string& stage, const FragmentShader& how);
  Variant lower(const std::string& glsl, const std::string& stage, const FragmentShader& how,
                const PipelineState& state);
  Variant lower(const Trial& trial);
  Drawn draw_lowered(const Trial& trial);
  /// With glslang's own output, which Sinter has not seen.
  Drawn draw_fixed_function(const Trial& trial);

  /// The validation layer's errors since the last call.
  std::vector<std::string> take_complaints();

 private:
  std::vector<std::string> complaints_;
  device::Device device_;
  Renderer renderer_;
  std::optional<SrgbCurve> srgb_curve_;
  /// By source.
  std::map<std::string, Module> optimised_;
};

}  // namespace sinter::test::blend
