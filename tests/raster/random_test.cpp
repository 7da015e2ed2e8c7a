// Random scenes under random state. The reference is drawn with the device's own cull and clip
// distances, depth clamp, bias and range, and is then flipped and turned pixel by pixel.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

constexpr std::uint32_t kScenesPerRound = 40;
constexpr std::uint32_t kSceneVertices = 9;
/// The floats that values of the state may be read from, before those of the vertices.
constexpr std::size_t kStateFloats = 32;

/// Each vertex has a position, eight cull distances, and then a clip distance and a varying.
constexpr const char* kVertexData = R"(
  layout(binding = 0) uniform U { layout(offset = 128) vec4 data[36]; };
  layout(location = 0) out vec2 uv;
  layout(location = 1) out float copy[N];
  out gl_PerVertex { vec4 gl_Position; float gl_PointSize, gl_ClipDistance[1], gl_CullDistance[N]; };
  void write(int v) {
    gl_Position = data[4 * v];
    gl_PointSize = 6;
    for (int i = 0; i < N; ++i) gl_CullDistance[i] = copy[i] = data[4 * v + 1 + i / 4][i % 4];
    gl_ClipDistance[0] = data[4 * v + 3].x;
    uv = data[4 * v + 3].yz;
  })";

class RandomScene {
 public:
  explicit RandomScene(std::uint32_t seed) : random_(seed) {
    scene_.floats.resize(kStateFloats);
    scene_.vertices = kSceneVertices;
    scene_.extent = {kSide - 2 * below(8), kSide - 2 * below(8)};
    scene_.graphics.topology = static_cast<VkPrimitiveTopology>(below(6));
    choose_stages();
    for (std::uint32_t i = 0; i < kSceneVertices; ++i) add_vertex();
    choose_state();
  }

  /// Returns whether anything was drawn.
  bool check() {
    Picture expected = draw(reference_, scene_);
    if (state_.flip_y) expected = expected.upside_down(scene_.extent);
    expected = expected.transformed(transform_, scene_.extent);

    Scene real = {.graphics = {.topology = scene_.graphics.topology,
                               .clamp_depth = false,
                               .min_depth = scene_.graphics.min_depth,
                               .max_depth = scene_.graphics.max_depth},
                  .vertices = scene_.vertices,
                  .floats = scene_.floats,
                  .extent = transformed(transform_, scene_.extent)};
    real.graphics.flip_viewport = scene_.graphics.flip_viewport;
    if (is_mirror(transform_) != state_.flip_y.has_value()) {
      real.graphics.front_face = VK_FRONT_FACE_CLOCKWISE;
    }
    const Picture actual = draw(lowered(stages_, state_, kTreatments[below(3)]), real);

    // Culling alone is exact. Otherwise an edge may round the other way.
    const bool is_exact = transform_ == VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR && !state_.flip_y &&
                          !state_.depth_clamp && !state_.negative_one_to_one &&
                          !state_.clipping.as_varyings;
    int differences = 0;
    std::string example;
    for (std::size_t i = 0; i < actual.colours.size(); ++i) {
      const auto is_close = [](float a, float b) {
        return std::abs(a - b) <= 0.004F * std::max(1.0F, std::abs(b));
      };
      if (std::ranges::equal(actual.colours[i], expected.colours[i], is_close) &&
          is_close(actual.depths[i], expected.depths[i])) {
        continue;
      }
      ++differences;
      example = testing::PrintToString(std::tuple(i % kSide, i / kSide, actual.colours[i],
                                                  actual.depths[i], expected.colours[i],
                                                  expected.depths[i]));
    }
    EXPECT_LE(differences, is_exact ? 0 : 6) << example;
    return expected.area() != 0;
  }

 private:
  std::uint32_t below(std::uint32_t end) { return static_cast<std::uint32_t>(random_() % end); }
  bool chance(std::uint32_t in) { return below(in) == 0; }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(100000)) / 100000;
  }
  bool has_points() const { return scene_.graphics.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST; }
  bool has_polygons() const {
    return scene_.graphics.topology >= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  }

  void add_stage(const std::string& stage, const std::string& source) {
    static std::map<std::string, device::Shader> compiled;
    if (!compiled.contains(source)) compiled.emplace(source, shader(stage, source));
    stages_.push_back(compiled.at(source));
  }

  void choose_stages() {
    distances_ = std::array{1U, 3U, 7U}[below(3)];
    const std::string size = "const int N = " + std::to_string(distances_) + ";";
    const std::string numbering =
        "layout(location = 0) out int n; void main() { n = gl_VertexIndex; }";
    const std::uint32_t last = below(4);
    const std::string inputs = size + kVertexData + "layout(location = 0) in int n[];";
    if (last == 0 && has_polygons()) {
      scene_.graphics.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
      add_stage("vert", numbering);
      add_stage("tesc", R"(layout(vertices = 3) out;
        layout(location = 0) in int n[]; layout(location = 0) out int m[];
        void main() {
          m[gl_InvocationID] = n[gl_InvocationID];
          gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 1;
        })");
      add_stage("tese", inputs + R"(layout(triangles) in;
        void main() { write(n[int(gl_TessCoord.y + 2 * gl_TessCoord.z + 0.5)]); })");
    } else if (last == 1) {
      const std::string kinds = has_points()     ? "(points) in; layout(points"
                                : has_polygons() ? "(triangles) in; layout(triangle_strip"
                                                 : "(lines) in; layout(line_strip";
      add_stage("vert", numbering);
      add_stage("geom", inputs + "layout" + kinds + R"(, max_vertices = 3) out;
        void main() { for (int i = 0; i < n.length(); ++i) { write(n[i]); EmitVertex(); } })");
    } else {
      add_stage("vert", size + kVertexData + "void main() { write(gl_VertexIndex); }");
    }
    const std::array<std::string, 4> bodies = {
        "o = gl_FragCoord;", "o = vec4(uv, D[N - 1], D[int(gl_FragCoord.x) % N]);",
        "o = vec4(uv, gl_FrontFacing, 1); gl_FragDepth = 0.5 + uv.x;",
        has_points()     ? "o = vec4(gl_PointCoord, uv);"
        : has_polygons() ? "o = vec4(dFdxFine(uv.x), dFdyFine(uv.x), "
                           "interpolateAtOffset(uv, vec2(0.375, -0.25)));"
                         : "o = uv.xyxy;"};
    const std::string rest = R"(
      layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;
      void main() {)" + bodies[below(4)] +
                             "}";
    // Lavapipe gives a fragment shader the wrong cull distances if there are clip distances too.
    add_stage("frag", size + "layout(location = 1) in float D[N];" + rest);
    reference_ = stages_;
    stages_.pop_back();
    add_stage("frag", size + "in float gl_CullDistance[N];\n#define D gl_CullDistance" + rest);
  }

  void add_vertex() {
    const bool is_behind = has_polygons() && chance(12);
    const float w = between(0.5F, 2) * (is_behind ? -1.0F : 1.0F);
    const float reach = has_polygons() ? 1.3F : 0.85F;
    std::vector<float>& floats = scene_.floats;
    for (const std::uint32_t pixels : {scene_.extent.width, scene_.extent.height}) {
      const float half = static_cast<float>(pixels) / 2;
      const float place = between(-reach, reach);
      // A whole side of a point could otherwise tie with the centres of pixels.
      floats.push_back(w * (has_points() ? (std::floor(place * half) + 0.25F) / half : place));
    }
    floats.insert(floats.end(), {w * between(-1.3F, 1.6F), w});
    // About a third of the primitives are culled, and 0 culls nothing.
    const std::uint32_t in = has_points() ? 3 * distances_ : 2 + distances_ / 3;
    for (int i = 0; i < 8; ++i)
      floats.push_back(chance(in) ? between(-2, 0) : between(0, 2) * static_cast<float>(below(2)));
    floats.insert(floats.end(), {between(-0.5F, 2), between(-1, 1), between(-1, 1), 0});
  }

  state::Value supply(float number) {
    const std::uint32_t index = supplied_++;
    scene_.floats[index] = number;
    const auto from = static_cast<From>(below(4));
    return {.from = from,
            .values = {from == From::Literal ? number : 0},
            .constant_id = index,
            .offset = 4 * index};
  }

  void choose_state() {
    device::Graphics& graphics = scene_.graphics;
    state_.culling.as_varyings = true;
    graphics.clamp_depth = false;
    if (chance(5)) return;
    state_.clipping.as_varyings = chance(3);
    graphics.negative_one_to_one = state_.negative_one_to_one = chance(3);
    if (chance(3)) state_.flip_y = supply(static_cast<float>(scene_.extent.height));
    if (!chance(3)) {
      transform_ = static_cast<VkSurfaceTransformFlagBitsKHR>(1U << below(8));
      const VkExtent2D real = transformed(transform_, scene_.extent);
      graphics.flip_viewport = chance(3);
      state_.pre_rotation = {transform_, supply(static_cast<float>(real.width)),
                             supply(static_cast<float>(real.height)), graphics.flip_viewport};
    }
    if (chance(3)) return;
    graphics.clamp_depth = true;
    state::DepthClamp& depth = state_.depth_clamp.emplace();
    if (chance(2)) depth.min_depth = supply(graphics.min_depth = between(0, 1));
    if (chance(2)) depth.max_depth = supply(graphics.max_depth = between(0, 1));
    if (!has_polygons() || chance(2)) return;
    depth.depth_bias_slope_factor = supply(graphics.depth_bias_slope = between(-2, 2));
    if (chance(2))
      depth.depth_bias_clamp = supply(graphics.depth_bias_clamp = between(-0.1F, 0.1F));
  }

  std::mt19937 random_;
  Scene scene_;
  Stages stages_;
  Stages reference_;
  State state_;
  VkSurfaceTransformFlagBitsKHR transform_ = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
  std::uint32_t distances_ = 0;
  std::uint32_t supplied_ = 0;
};

TEST(Random, ScenesMatchTheDevice) {
  const int round = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  const std::uint32_t first = static_cast<std::uint32_t>(round) * kScenesPerRound;
  std::uint32_t drawn = 0;
  for (std::uint32_t seed = first; seed < first + kScenesPerRound; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    if (RandomScene(seed).check()) ++drawn;
  }
  EXPECT_GE(drawn, kScenesPerRound * 3 / 4);
}

}  // namespace
}  // namespace sinter::test
