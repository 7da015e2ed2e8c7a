// Lowers GLSL under JSON state, for tests of the result's text. tests/blend runs such results.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "json/files.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {

using testing::HasSubstr;
using testing::Not;

inline const std::string kColor = R"(
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
void main() { colour = given; })";

inline const std::string kInput =
    R"("destination": {"read": "inputAttachment", "set": 3, "binding": 0})";

/// State with one attachment, which has `fields`. `rest` follows it at the top level.
inline std::string attachment(const std::string& fields, const std::string& rest = "") {
  return R"({"attachments": [{)" + fields + "}]" + (rest.empty() ? "" : ", " + rest) + "}";
}

/// The fields that blend colour and alpha alike.
inline std::string blending(const std::string& format, const std::string& source,
                            const std::string& destination, const std::string& op = "ADD") {
  const auto field = [](const std::string& key, const std::string& value) {
    return '"' + key + "\": \"" + value + "\", ";
  };
  return field("format", format) + field("srcColorBlendFactor", source) +
         field("srcAlphaBlendFactor", source) + field("dstColorBlendFactor", destination) +
         field("dstAlphaBlendFactor", destination) + field("colorBlendOp", op) +
         field("alphaBlendOp", op) + R"("blendEnable": true, )" + kInput;
}

struct Lowered {
  /// If this is not empty, the rest are.
  std::string error;
  LoweredState state;
  Reflection reflection;
  std::string text;

  int count(const std::string& part) const {
    int found = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
  }
  std::string duty(const std::string& subject) const {
    for (const reflection::Duty& each : reflection.duties) {
      if (each.subject == subject) return each.action;
    }
    return "none";
  }
};

inline Lowered lowered(const Words& input, const std::string& json, Level level = Level::Speed,
                       const std::string& env = kDefaultEnv) {
  const Result<PipelineState> state = json::parse_state(json);
  if (!state) return {state.error().message};
  Module module = *Module::read(as_bytes(input));
  const Options options = {.level = level, .verify_each = true};
  EXPECT_TRUE(module.optimize(options));
  const Result<LoweredState> result = lower({&module, 1}, *state, options);
  if (!result) return {result.error().message};
  const Words words = *module.write();
  EXPECT_EQ(validation_error(words, env), "") << module.print();
  const Reflection reflection = *reflect(*Module::read(as_bytes(words)));
  for (const reflection::Duty& duty : reflection.duties) {
    EXPECT_NE(duty.topic, reflection::Duty::Topic::Other) << duty.subject << ": " << duty.action;
  }
  return {"", *result, reflection, module.print()};
}

inline Lowered lowered(const std::string& glsl, const std::string& json,
                       const std::string& stage = "frag") {
  return lowered(compile_glsl("#version 450\n" + glsl, stage), json);
}

}  // namespace sinter::test
