#include "tests/device/harness.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

namespace sinter::device {
namespace {

struct Shared : testing::Environment {
  std::optional<Device> device;
  std::vector<std::string> errors;

  void TearDown() override {
    device.reset();
    EXPECT_THAT(errors, testing::IsEmpty()) << "while closing the device";
  }
};

Shared& shared = *static_cast<Shared*>(testing::AddGlobalTestEnvironment(new Shared));

}  // namespace

// For Vulkan 1.1, whose SPIR-V the oldest validation layer knows in full.
test::Words compile(const Source& source, const std::string& prelude) {
  return test::compile_glsl("#version 460\n" + prelude + source.glsl, source.stage, "vulkan1.1");
}

std::vector<Binary> load_all(const Sources& sources, const std::string& prelude) {
  std::vector<Binary> binaries;
  for (const Source& source : sources) {
    auto binary = load_binary(test::as_bytes(compile(source, prelude)));
    if (!binary) throw std::runtime_error(binary.error().message);
    binaries.push_back(*std::move(binary));
  }
  return binaries;
}

const Device& OnDevice::device() {
  if (shared.device) return *shared.device;
  auto opened = Device::open(
      {.on_validation_error = [](std::string_view text) { shared.errors.emplace_back(text); }});
  if (!opened) throw std::runtime_error(opened.error().message);
  return shared.device.emplace(*std::move(opened));
}

std::vector<std::string> OnDevice::take_validation_errors() {
  return std::exchange(shared.errors, {});
}

void OnDevice::TearDown() {
  const std::vector<std::string> errors = take_validation_errors();
  if (!errors.empty()) ADD_FAILURE() << errors.front();
}

testing::AssertionResult is(const Verdict& verdict, Outcome outcome, const std::string& text) {
  return testing::AssertionResult(verdict.outcome == outcome &&
                                  verdict.message.find(text) != std::string::npos)
         << "status " << static_cast<int>(verdict.outcome) << ": " << verdict.message;
}

}  // namespace sinter::device
