// Small shaders around a test's few lines, and questions about where their code ends up.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/preamble/judge.hpp"

namespace sinter::test::preambles {

// `slow` is always worth hoisting, and shows as GlslAtan.
inline const std::string kUniforms = R"(
layout(binding = 0) uniform Block { vec4 a; ivec4 n; mat4 m; mat4 k; vec4 list[4]; vec4 last; } u;
layout(push_constant) uniform Push { vec4 a; ivec4 n; } p;
layout(binding = 1) uniform sampler2D image;
#define slow(x) atan(x)
)";

inline Source fragment(const std::string& body, const std::string& globals = "") {
  return {"frag", globals + kUniforms + R"(
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
void main() { o = v; )" +
                      body + " }"};
}

inline Source vertex(const std::string& body, const std::string& globals = "") {
  return {"vert", globals + kUniforms + R"(
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 v;
void main() { gl_Position = vec4(position.xy, 0, 1); v = position; )" +
                      body + " }"};
}

inline std::size_t count(const std::string& text, const std::string& part) {
  std::size_t found = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++found;
  }
  return found;
}

/// Whether `op` goes from the shader to its preamble, and the two then do what it did.
inline testing::AssertionResult moves(const std::string& op, const Source& source,
                                      const Settings& settings = {}) {
  const Hoisted hoisted = hoist({source}, settings);
  const std::string verdict = run(hoisted);
  return testing::AssertionResult(count(hoisted.stage, op) == 0 && count(hoisted.shader, op) != 0 &&
                                  verdict == "same")
         << verdict << hoisted.stage << hoisted.shader;
}

inline testing::AssertionResult stays(const std::string& op, const Source& source,
                                      const Settings& settings = {}) {
  const Hoisted hoisted = hoist({source}, settings);
  return testing::AssertionResult(count(hoisted.stage, op) != 0 && count(hoisted.shader, op) == 0)
         << hoisted.stage << hoisted.shader;
}

}  // namespace sinter::test::preambles
