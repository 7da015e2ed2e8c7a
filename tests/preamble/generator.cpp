// Only integers decide branches, and floats stay small, so that rounding cannot hide a fault.
//
// A pattern stands for code by `$` and a letter: an int, a float, a vec2 or a bool in capitals, a
// variable of that type in lower case, and S for statements.

#include "tests/preamble/generator.hpp"

#include <initializer_list>
#include <random>
#include <string_view>

namespace sinter::test::preambles {
namespace {

constexpr std::string_view kResources = R"(
struct Pair { float scale; int step; };
layout(binding = 0) uniform Block {
  ivec4 n; vec4 x; Pair pairs[4]; layout(row_major) mat2 m; mat2 k; int last;
} u;
layout(push_constant) uniform Push { ivec2 n; vec2 x; } p;
layout(binding = 1) uniform sampler2D image;
const int table[4] = int[](5, -2, 9, 1);
)";

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed), reads_images_(seed % 4 == 0) {}

  /// `main` may call `work(int, float)`, whose arguments differ between invocations.
  std::string work() {
    return std::string(kResources) + expand(R"(
vec4 work(int di, float df) {
  int i0 = u.n.x, i1 = p.n.y, i2 = u.n.w, i3 = di;
  float f0 = u.x.x, f1 = p.x.y, f2 = u.x.w, f3 = df;
  vec2 v0 = u.x.yz, v1 = p.x, v2 = vec2(df, u.x.y), v3 = vec2(df, 1.0 - df);
  $S $S $S $S
  return vec4(f0 + f1 + f2 + f3, v0 + v1 + v2 + v3, (i0 + 3 * i1 + 5 * i2 + 7 * i3) & 255);
}
)",
                                            4);
  }

 private:
  using Patterns = std::initializer_list<std::string_view>;

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  std::string pick(Patterns patterns, int depth) {
    return expand(patterns.begin()[below(patterns.size())], depth - 1);
  }

  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '$') {
        text += pattern[at];
      } else if (const char letter = pattern[++at]; letter == 'S') {
        text += statements(depth);
      } else if (letter >= 'a') {
        // The last variable of each type starts as varying, and is chosen least.
        text += letter + std::to_string(below(8) == 0 ? 3 : below(3));
      } else {
        text += "(" + expression(letter, std::min(depth, 2)) + ")";
      }
    }
    return text;
  }

  std::string expression(char type, int depth) {
    if (type == 'B') {
      if (depth <= 0 || below(3) != 0) {
        return pick({"$I < $I", "($I & 1) == 0", "$i > 2", "u.n.y > p.n.x", "(di & 2) == 0"},
                    depth);
      }
      return pick({"$B && $B", "$B || $B", "!$B"}, depth);
    }
    if (type == 'I') {
      if (depth <= 0) return pick({"$i", "$i", "u.n.y", "u.n.z", "p.n.x", "u.last", "3"}, depth);
      return pick({"$I + $I", "$I * $I", "$I ^ ($I >> 1)", "min($I, $I)", "$B ? $I : $I", "$I / 3",
                   "u.pairs[$I & 3].step", "table[$I & 3]", "bitCount($I)", "u.n[$I & 3]",
                   "$I / (u.last & 15 | 2)", "($I & 4095) % (p.n.x & 7 | 1)"},
                  depth);
    }
    if (type == 'V') {
      if (depth <= 0) return pick({"$v", "$v.yx", "u.x.zx", "vec2($f, 0.5)"}, depth);
      return pick({"$V * $F", "$V - $V", "u.m * $V", "u.k * (u.m * $V)", "$V * u.m * u.k",
                   "vec2($F, $F)", "mix($V, $V, 0.25)", "$B ? $v * $F : $v", "($V - 0.5) * p.x"},
                  depth);
    }
    if (depth <= 0) return pick({"$f", "$f", "u.x.y", "p.x.x", "$v.y", "0.75"}, depth);
    if (reads_images_ && below(8) == 0) {
      return pick({"textureLod(image, u.x.xy, 1.0).g", "float(textureSize(image, 0).x) * $F"}, 1);
    }
    if (below(4) == 0) {
      return pick({"step(float($I & 3), 1.5)", "$F * (1.0 - step(1.5, float($I & 3)))",
                   "mix($F, $F, step(1.5, float($I & 3)))", "float($B) * $F", "abs($F * $F)",
                   "exp(clamp($F, -1.0, 1.0) * min(u.x.y, 2.0))", "log(2.0 + abs($F))",
                   "cos($F * 3.0 + $F)", "smoothstep(-abs($F) - 0.5, abs($F), $F)",
                   "mod(float($I & 15) * 0.5, 4.0)", "0.3 * $F + 0.6 * $F",
                   "$F / (3.0 * (1.0 + abs($F)))", "$F - 2.0 * df"},
                  depth);
    }
    return pick({"$F + $F", "$F - $F", "$F * $F", "-$F", "sin($F)", "$F / (1.0 + abs($F))",
                 "mix($F, $F, $F)", "max($F, $F)", "$B ? $F : $F", "dot($V, $V)", "float($I & 7)",
                 "u.pairs[$I & 3].scale", "($F + 0.5) * $F + $F", "u.m[$I & 1].y"},
                depth);
  }

  std::string statements(int depth) {
    std::string text;
    for (std::uint32_t count = 1 + below(2); count != 0; --count) text += statement(depth) + "\n";
    return text;
  }

  std::string statement(int depth) {
    if (depth <= 1 || below(2) == 0) {
      return pick({"$i = $I;", "$f = clamp($F, -2.0, 2.0);", "$v = clamp($V, -2.0, 2.0);",
                   "$v.x = sin($F);", "f3 = clamp(f3 * $F + $F, -2.0, 2.0);", "i3 += $I;"},
                  3);
    }
    return pick({"if ($B) { $S }", "if ($B) { $S } else { $S }", "if ($B) { $S } else { $S }",
                 "if ($B) { $S return vec4($F, $V, $I & 63); }",
                 "{ int d = $I & 3; if (d != 0) { $i = ($I & 255) / d; $S } }",
                 "switch ($I & 3) { case 0: $S case 1: $S break; case 3: default: $S }",
                 "switch ($I & 3) { case 2: if ($B) break; $S break; case 1: $S }",
                 "for (int j = 0; j < (u.n.z & 3); ++j) { $S if ($B) break; $S }",
                 "for (int k = 0; k < 5; ++k) f3 = clamp(f3 + sin($F * k), -2.0, 2.0);",
                 "do { $S if ($B) break; $S } while (false);"},
                depth);
  }

  std::mt19937 random_;
  bool reads_images_;
};

}  // namespace

std::vector<Source> generate(std::uint32_t seed) {
  Generator generator(seed);
  if (seed % 3 != 0) {
    return {{"comp", generator.work() + R"(
layout(local_size_x = 16) in;
layout(binding = 2) writeonly buffer Results { vec4 results[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  results[i] = work(int(i), float(i) / 16.0);
})"}};
  }
  return {{"vert", generator.work() + R"(
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 fixed_part;
layout(location = 1) flat out vec4 part;
layout(location = 2) out vec4 lines;
void main() {
  gl_Position = vec4(position, 0, 1);
  fixed_part = work(u.last, u.x.z);
  part = work(gl_VertexIndex, position.x);
  lines = vec4(position.x * 2.0 + u.x.x, fixed_part.x - position.x, (position.x + 0.5) * p.x);
})"},
          {"frag", generator.work() + R"(
layout(location = 0) in vec4 fixed_part;
layout(location = 1) flat in vec4 part;
layout(location = 2) in vec4 lines;
layout(location = 0) out vec4 colour[4];
void main() {
  colour[0] = work(int(gl_FragCoord.x), gl_FragCoord.y / 16.0);
  colour[1] = fixed_part;
  colour[2] = part;
  colour[3] = lines;
})"}};
}

}  // namespace sinter::test::preambles
