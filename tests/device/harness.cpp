#include "tests/device/harness.hpp"

#include <optional>
#include <utility>

#include "tests/support/result.hpp"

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
    binaries.push_back(test::or_throw(load_binary(test::as_bytes(compile(source, prelude)))));
  }
  return binaries;
}

const Device& OnDevice::device() {
  if (shared.device) return *shared.device;
  auto opened = Device::open(
      {.on_validation_error = [](std::string_view text) { shared.errors.emplace_back(text); }});
  return shared.device.emplace(test::or_throw(std::move(opened)));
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
