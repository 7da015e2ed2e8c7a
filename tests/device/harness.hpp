#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/spirv.hpp"
#include "verify/verify.hpp"

namespace sinter::device {

struct Source {
  /// Such as "frag".
  std::string stage;
  /// Without its #version line.
  std::string glsl;
};
using Sources = std::vector<Source>;

test::Words compile(const Source& source, const std::string& prelude = "");
std::vector<Binary> load_all(const Sources& sources, const std::string& prelude = "");

/// Runs on a device that all tests share, and fails a test that upsets the validation layer.
class OnDevice : public testing::Test {
 protected:
  static const Device& device();
  /// Returns the layer's errors since the last call.
  static std::vector<std::string> take_validation_errors();

  static Verdict verify_sources(const Sources& before, const Sources& after,
                                const VerifyOptions& options = {.runs = 8}) {
    return verify(device(), load_all(before), load_all(after), options);
  }

  void TearDown() override;
};

/// Holds if the verdict has this outcome, and its message holds `text`.
testing::AssertionResult is(const Verdict& verdict, Outcome outcome, const std::string& text = "");

}  // namespace sinter::device
