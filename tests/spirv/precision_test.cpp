// What the passes add to carry a mediump value is mediump too.
#include <gtest/gtest.h>

#include <set>

#include "tests/spirv/binary.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

/// How many instructions of the kind are relaxed, and how many are not.
std::pair<int, int> count_relaxed(const Words& module, spv::Op wanted) {
  std::set<uint32_t> relaxed;
  std::pair<int, int> counts;
  for (const auto& [op, operands] : instructions_of(module)) {
    if (op == spv::OpDecorate && operands[1] == spv::DecorationRelaxedPrecision)
      relaxed.insert(operands[0]);
    if (op == wanted) ++(relaxed.contains(operands[1]) ? counts.first : counts.second);
  }
  return counts;
}

Words fragment_in(const std::string& precision, const std::string& code) {
  return compile_glsl("#version 450\nprecision " + precision + R"( float;
    layout(location = 0) in vec3 v;
    layout(location = 1) flat in int lane;
    layout(location = 0) out vec3 c;
    )" + code,
                      "frag");
}

constexpr const char* kTwoReturns = R"(
  vec3 tone(vec3 x) { if (x.x > 1.0) return x / (x + 1.0); return sqrt(x); }
  void main() { c = tone(v) * v; })";

TEST(Precision, FollowsTheValuesThatPassesCarry) {
  const std::pair<spv::Op, const char*> cases[] = {
      {spv::OpPhi, kTwoReturns},
      {spv::OpPhi, "void main() { if (v.x > 1.0) c = sin(v) / v; else c = sqrt(v); }"},
      {spv::OpPhi, R"(struct S { vec3 a; highp int b; };
        void main() { S s = S(v, 1); if (v.x > 1.0) s.a = sin(v) / v; c = s.a * v; })"},
      {spv::OpSelect, R"(float f(float x) { if (x > 1.0) return x * x; return x + 2.0; }
        void main() { c = f(v.x) * v; })"},
      {spv::OpVectorInsertDynamic, "void main() { c = v; c[lane] = 2.0; }"},
      {spv::OpCompositeInsert, "void main() { c = v; c.y = v.x * v.z; }"}};
  for (const auto& [op, code] : cases) {
    const Words output = optimized(fragment_in("mediump", code));
    EXPECT_EQ(validation_error(output), "");
    EXPECT_EQ(count_relaxed(output, op), std::pair(1, 0)) << disassemble(output);
    EXPECT_EQ(count_relaxed(optimized(fragment_in("highp", code)), op), std::pair(0, 1)) << code;
  }
}

TEST(Precision, FollowsReturnsThatAreMerged) {
  Module module = or_throw(Module::read(as_bytes(fragment_in("mediump", kTwoReturns))));
  constexpr std::string_view kPasses[] = {"merge-returns"};
  or_throw(run_passes(module, kPasses));
  EXPECT_EQ(count_relaxed(or_throw(module.write()), spv::OpPhi), std::pair(1, 0));
}

}  // namespace
}  // namespace sinter::test
