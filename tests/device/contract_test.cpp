// Rewrites that break the float contract are differences, and those that it allows are not.
#include "tests/device/harness.hpp"
#include "tests/support/driver.hpp"

namespace sinter::device {
namespace {

class Contract : public OnDevice {
 protected:
  /// Each side computes one float from the uniforms.
  static Verdict compare(const std::string& before, const std::string& after) {
    const auto side = [](const std::string& expression) {
      return Sources{{"comp", R"(
        layout(binding = 0) uniform U { vec3 v; float x; float y; };
        layout(binding = 1) buffer B { float result; };
        void main() { result = )" +
                                  expression + "; }"}};
    };
    return verify_sources(side(before), side(after), {});
  }
};

TEST_F(Contract, AGuardMustKeepItsNanOut) {
  EXPECT_TRUE(is(compare("normalize(v).z > 0 ? normalize(v).z : 0", "max(normalize(v).z, 0)"),
                 Outcome::Different, "nan after"));
  EXPECT_TRUE(is(compare("x < y ? x : y", "min(y, x)"), Outcome::Different));
  EXPECT_TRUE(is(compare("x >= 0.5 ? 1 : 0", "step(0.5, x)"), Outcome::Different, "with NaNs"));
  EXPECT_TRUE(is(compare("clamp(fract(x), 0, 1)", "fract(x)"), Outcome::Different, "nan after"));
}

TEST_F(Contract, ASelectKeepsTheBitsOfADenormal) {
  if (test::has_old_mesa()) GTEST_SKIP() << "needs Mesa 26, whose min flushes denormals";
  const auto side = [](const std::string& least) {
    return Sources{{"comp", R"(layout(binding = 0) buffer B { uint w[]; };
      void main() {
        float a = uintBitsToFloat(w[0]), b = uintBitsToFloat(w[1]);
        w[2] = floatBitsToUint()" +
                                least + "); }"}};
  };
  EXPECT_TRUE(is(verify_sources(side("a < b ? a : b"), side("min(a, b)"), {.runs = 7}),
                 Outcome::Different));
}

// The driver itself absorbs the epsilon, unless it is told not to.
TEST_F(Contract, AnEpsilonMustSurvive) {
  EXPECT_TRUE(is(compare("1 / ((1 - x) + 1e-8)", "1 / (1 - x)"), Outcome::Different, "inf after"));
  EXPECT_TRUE(
      is(compare("min(1 / ((1 - x) + 1e-8), 1e9)", "min(1 / (1 - x), 1e9)"), Outcome::Different));
}

TEST_F(Contract, AnExactQuotientMustStayExact) {
  EXPECT_TRUE(is(compare("abs(y) < 1e3 && abs(y) > 1 ? floor(x / y) : 0",
                         "abs(y) < 1e3 && abs(y) > 1 ? floor(x * (1 / y)) : 0"),
                 Outcome::Different));
  EXPECT_TRUE(is(compare("floor(x / 41)", "floor(x * (1.0 / 41))"), Outcome::Different,
                 "with exact multiples"));
}

TEST_F(Contract, RegroupingMayNotCancel) {
  const auto ggx = [](const std::string& d) {
    return "x * x * x * x / (3.14159 * (" + d + ") * (" + d + "))";
  };
  EXPECT_TRUE(is(
      compare(ggx("(1 - y * y) + y * y * (x * x * x * x)"), ggx("1 + y * y * (x * x * x * x - 1)")),
      Outcome::Different));
}

TEST_F(Contract, MergedFactorsMayNotOverflow) {
  EXPECT_TRUE(is(compare("(x * 1e-30) * 1e-30", "0"), Outcome::Same));
  EXPECT_TRUE(is(compare("(x * 1e-20) * x", "(x * x) * 1e-20"), Outcome::Different, "inf after"));
}

TEST_F(Contract, InterpolationMayNotMakeANanOfAnInfinity) {
  const auto side = [](const std::string& passed, const std::string& shown) {
    const std::string far = "layout(binding = 0) uniform U { float far; };";
    return Sources{{"vert", far + R"(layout(location = 0) out float c;
      void main() {
        vec2 p = vec2((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex >> 1) * 4 - 1);
        gl_Position = vec4(p, 0, 1);
        c = )" + passed + "; }"},
                   {"frag", far + R"(layout(location = 0) in float c;
      layout(location = 0) out float colour;
      void main() { colour = )" +
                                shown + "; }"}};
  };
  EXPECT_TRUE(is(verify_sources(side("p.x + 2", "far - c"), side("far - (p.x + 2)", "c"), {}),
                 Outcome::Different, "inf before"));
}

// The NaN that interpolation makes of an infinity may become that infinity, but a true NaN is kept
// out.
TEST_F(Contract, AnInfiniteVaryingMayBecomeFlat) {
  const auto side = [](const std::string& qualifier, const std::string& shown) {
    return Sources{{"vert", R"(layout(binding = 0) uniform U { float far; };
      layout(location = 0) out float c;
      void main() {
        gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex >> 1) * 4 - 1, 0, 1);
        c = far; })"},
                   {"frag", "layout(location = 0) " + qualifier + R"( in float c;
      layout(location = 0) out float colour;
      void main() { colour = )" +
                                shown + "; }"}};
  };
  const std::string guarded = "c > 0.5 ? c : 0.5";
  EXPECT_TRUE(is(verify_sources(side("", guarded), side("flat", guarded), {}), Outcome::Same));
  EXPECT_TRUE(is(verify_sources(side("", guarded), side("flat", "c <= 0.5 ? 0.5 : c"), {}),
                 Outcome::Different, "nan after"));
  EXPECT_TRUE(
      is(verify_sources(side("flat", "isinf(c) ? 0.5 : " + guarded), side("flat", guarded), {}),
         Outcome::Different, "with infinities"));
}

TEST_F(Contract, OnlyAnUndefinedDerivativeIsExcused) {
  const auto side = [](const std::string& body) {
    return Sources{{"frag", R"(layout(binding = 0) uniform sampler2D map;
      layout(binding = 1) uniform U { float mode; };
      layout(location = 0) out vec4 colour;
      void main() {
        vec2 uv = gl_FragCoord.xy / vec2(31, 17);
        colour = vec4(0);
        #define LEAVE if (gl_FragCoord.x > 15) return;
        #define BRANCH if (mode > 0) uv += texelFetch(map, ivec2(0), 0).xy;
        #define CHOOSE uv += mode > 0 ? shift : vec2(0);
        vec2 shift = texelFetch(map, ivec2(0), 0).xy;)" +
                                body + "}"}};
  };
  const auto compare = [&](const std::string& before, const std::string& after) {
    return verify_sources(side(before), side(after));
  };
  for (const std::string use :
       {"colour = textureOffset(map, uv, ivec2(1), 0.25);", "colour.xy = dFdx(uv);"}) {
    // The pixel that has left keeps its old `uv` through a branch, but not through a select.
    const Verdict reshaped = compare("LEAVE BRANCH " + use, "LEAVE CHOOSE " + use);
    EXPECT_NE(reshaped.outcome, Outcome::Different) << reshaped.message;
    EXPECT_TRUE(is(compare("LEAVE BRANCH " + use,
                           "LEAVE CHOOSE " + use + "if (gl_FragCoord.x > 14) colour += 1;"),
                   Outcome::Different, "pixel (14, "));
    EXPECT_TRUE(
        is(compare("BRANCH " + use + "vec4 kept = colour; colour = vec4(0); LEAVE colour = kept;",
                   "LEAVE BRANCH " + use),
           Outcome::Different, "pixel (14, "));
  }
}

TEST_F(Contract, ANanMayBecomeANumberEvenBehindAGuard) {
  const std::pair<const char*, const char*> rewrites[] = {
      {"max(x * 0 + y, 0)", "max(y, 0)"},
      {"x - x == 0 ? y : 2", "y"},
      {"clamp(mix(y, x, 0.0), 0, 1)", "clamp(y, 0, 1)"},
      {"min(pow(x, 2), 9)", "min(x * x, 9)"},
      {"max(x, y)", "max(y, x)"},
      {"x / length(x)", "x / abs(x)"},
  };
  for (const auto& [before, after] : rewrites) {
    EXPECT_TRUE(is(compare(before, after), Outcome::Same)) << before;
  }
}

TEST_F(Contract, NoCoordinateCrashesTheDriver) {
  const Sources cube = {{"frag", R"(layout(binding = 0) uniform samplerCube sky;
    layout(location = 0) in vec3 direction;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(sky, direction); })"}};
  EXPECT_TRUE(is(verify_sources(cube, cube, {}), Outcome::Same));
}

}  // namespace
}  // namespace sinter::device
