// What modern engines write: addresses, bindless arrays, and capabilities beyond Vulkan 1.0.
//
// K is 0 before a change and 1 after it.
#include "device/context.hpp"
#include "tests/device/harness.hpp"
#include "tests/support/result.hpp"

namespace sinter::device {
namespace {

struct Sample {
  std::string name;
  /// Part of the message about the difference.
  std::string place;
  Source source;
  /// A feature that the device must have, by its name in Vulkan.
  std::string feature;
  /// Whether it is newer than the oldest validation layer, which cannot read it.
  bool is_recent = false;
};

void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.name; }

std::string with_extensions(std::initializer_list<std::string> names) {
  std::string text;
  for (const std::string& name : names) text += "#extension GL_" + name + " : require\n";
  return text;
}

Source invocations(const std::string& declarations, const std::string& body) {
  return {"comp", declarations + R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Results { float results[]; };
    void main() { uint i = gl_GlobalInvocationID.x; )" +
                      body + "; }"};
}

Source with_addresses(const std::string& declarations, const std::string& body) {
  return invocations(with_extensions({"EXT_buffer_reference2", "EXT_buffer_reference_uvec2",
                                      "EXT_shader_explicit_arithmetic_types_int64"}) +
                         R"(layout(buffer_reference) buffer Floats { float v[]; };
                            layout(buffer_reference, buffer_reference_align = 4) buffer One { float v; };
                            layout(buffer_reference) buffer Node;
                            layout(buffer_reference) buffer Node { float v; Node next; };)" +
                         declarations,
                     body);
}

Sample addressed(const std::string& name, const std::string& pushed, const std::string& body,
                 const std::string& place = "set 0 binding 0", const std::string& more = "") {
  return {name, place,
          with_addresses(more + "layout(push_constant) uniform P {" + pushed + "};", body),
          "bufferDeviceAddress"};
}

Sample bindless(const std::string& name, const std::string& declarations, const std::string& body,
                const std::string& place = "set 0 binding 0") {
  return {name, place,
          invocations(with_extensions({"EXT_nonuniform_qualifier"}) +
                          "#define HEAP layout(set = 1, binding = 0)\n" + declarations,
                      body),
          "runtimeDescriptorArray"};
}

Sample capable(const std::string& feature, std::initializer_list<std::string> extensions,
               const std::string& body, const std::string& declarations = "",
               bool is_recent = false) {
  return {feature, "set 0 binding", invocations(with_extensions(extensions) + declarations, body),
          feature, is_recent};
}

std::string float_mode(const std::string& mode, const std::string& capability, int bits) {
  return "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [" +
         capability + "], " + mode + ", " + std::to_string(bits) + ");";
}

Source matrices(const std::string& side) {
  return invocations(with_extensions({"KHR_cooperative_matrix", "KHR_memory_scope_semantics"}) +
                         "layout(constant_id = 0) const uint side = " + side + ";",
                     R"(coopmat<float, gl_ScopeSubgroup, side, side, gl_MatrixUseAccumulator> m;
         coopMatLoad(m, results, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
         coopMatStore(m * (2.0 + K), results, 64, 8, gl_CooperativeMatrixLayoutRowMajor))");
}

std::vector<Sample> samples() {
  const std::string pushed = "push constants, address at byte ";
  return {
      addressed("pointer", "uint n; Floats to;", "to.v[i] += 1 + K", pushed + "8, word 0 (v)"),
      addressed("pointers_differ", "Floats from[2];", "results[i] = from[K].v[i]"),
      addressed("integer", "uint64_t address;", "if (i == 0) One(address).v = 2 + K", pushed + "0"),
      addressed("integer_offset", "uint64_t offset, base;",
                "uint64_t at = uint64_t(i) * 4 + base + 4 * offset; One(at).v = 2 + K",
                pushed + "8"),
      addressed("pair_with_carry", "uint skip; uvec2 pair;",
                R"(uint carry; uvec2 at = pair; at.x = uaddCarry(4 * (i + skip), at.x, carry);
                   at.y += carry; One(at).v = 2 + K)",
                pushed + "8"),
      addressed("two_words", "uint low, high;", "Floats(uvec2(low, high)).v[i] = 2 + K",
                pushed + "0"),
      addressed("shifted_words", "uvec4 words;",
                "Floats(uint64_t(words.w) << 32 | words.z).v[i] = 2 + K", pushed + "8"),
      addressed("through_calls", "Pair pair;",
                "Pair copy = pair; Floats(pick(copy, i)).v[i] = 2 + K", pushed,
                R"(struct Pair { uint64_t a, b; };
                   uint64_t pick(Pair p, uint i) { return i % 2 == 0 ? p.a : p.b; })"),
      addressed("arithmetic", "Node nodes;", "results[i] = nodes[i + K].next.v"),
      addressed("chain", "Node head;", "if (i == 0) head.next.next.v = 2 + K",
                pushed + "0, address at byte 8, address at byte 8, word 0 (v)"),
      // Lavapipe loads through a uniform address even where no invocation is active.
      addressed("list", "Node heads[2];",
                R"(int n = 0;
                   for (Node p = heads[i % 2]; uint64_t(p) != 0; p = p.next)
                     results[i] += ++n > 3 + K ? p.v : 0)"),
      addressed("stored_address", "Floats from[2];", "if (i == 0) kept = from[K]; results[i] = 2",
                "set 0 binding 1, word 0 (kept)", "layout(binding = 1) buffer S { Floats kept; };"),
      addressed("in_buffers", "uint n;", "results[i] = scene.v[i] + Floats(meshes[i].at).v[K]",
                "set 0 binding 0", R"(struct Mesh { float weight; uint64_t at; };
                   layout(binding = 1) uniform U { Floats scene; };
                   layout(binding = 2) buffer M { Mesh meshes[]; };)"),

      bindless("textures", R"(HEAP uniform texture2D flat_maps[]; HEAP uniform textureCube cubes[];
                 HEAP uniform utexture2D counts[]; layout(binding = 1) uniform sampler s;)",
               R"(results[i] = textureLod(sampler2D(flat_maps[0], s), vec2(i) / 9, 0).x +
                    textureLod(samplerCube(cubes[K], s), vec3(i, 1, 2), 0).x +
                    texelFetch(usampler2D(counts[0], s), ivec2(i), 0).x)"),
      bindless("depth", "HEAP uniform sampler2D maps[]; HEAP uniform sampler2DShadow shadows[];",
               R"(results[i] = textureLod(maps[0], vec2(i) / 9, 0)[1 + K] +
                    textureLod(shadows[1], vec3(i) / 33, 0))"),
      bindless("far_indices", "HEAP uniform sampler3D maps[];",
               R"(results[i] = texelFetch(maps[nonuniformEXT(i * 1001 + K)], ivec3(1), 0).x +
                    texelFetch(maps[70000], ivec3(1), 0).x)"),
      bindless("past_the_end", "HEAP buffer B { float v; } b[3];",
               "results[i] = b[nonuniformEXT(int(i) * -99999 + K)].v"),
      bindless("storage_images", R"(HEAP layout(r32ui) uniform uimage2D counts[];
                 HEAP layout(rgba8) uniform image3D volumes[];)",
               R"(imageAtomicAdd(counts[1], ivec2(0), 1);
                  imageStore(volumes[2], ivec3(i, 0, 0), vec4(K)))",
               "set 1 binding 0 (another type) element 2, pixel"),
      bindless("blocks", R"(HEAP buffer A { vec4 wide[]; } a[]; HEAP buffer B { float v[]; } b[];)",
               "a[3].wide[i] = vec4(i, 2, 3, 4); results[i] = b[3].v[4 * i + K]"),
      bindless("mutable", "HEAP uniform sampler2D maps[]; HEAP buffer B { float v[]; } b[];",
               "results[i] = b[0].v[i] + texelFetch(maps[K], ivec2(i), 0).x"),

      capable("shaderInt8", {"EXT_shader_explicit_arithmetic_types"},
              "bytes[i] += int8_t(1 + K); halves[i] *= float16_t(2)",
              R"(layout(binding = 1) buffer B { int8_t bytes[]; };
                 layout(binding = 2) buffer H { float16_t halves[]; };)"),
      capable("shaderBufferFloat32AtomicAdd", {"EXT_shader_atomic_float"},
              "atomicAdd(results[i], 1.0 + K)"),
      capable("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", {"KHR_shader_subgroup_arithmetic"},
              "results[i] = subgroupAdd(i + K)"),
      capable("shaderSignedZeroInfNanPreserveFloat32", {"EXT_spirv_intrinsics"},
              "results[i] += 1 + K", float_mode("4461", "4466", 32)),
      capable("shaderDenormFlushToZeroFloat32", {"EXT_spirv_intrinsics"}, "results[i] += 1 + K",
              float_mode("4460", "4465", 32)),
      capable("shaderDenormPreserveFloat16",
              {"EXT_spirv_intrinsics", "EXT_shader_explicit_arithmetic_types"},
              "results[i] = float16_t(results[i]) + float16_t(1 + K)",
              float_mode("4459", "4464", 16)),
      capable("shaderIntegerDotProduct", {"EXT_spirv_intrinsics"},
              "results[i] = packed_dot(i + 1, 2u + K, 0)",
              R"(spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"],
                                   capabilities = [6018, 6019], id = 4451)
                 uint packed_dot(uint a, uint b, spirv_literal int format);)"),
      capable("shaderSubgroupRotate", {"KHR_shader_subgroup_rotate"},
              "results[i] = subgroupRotate(i, 1 + K)", "", true),
      {"cooperativeMatrix", "set 0 binding 0, word 64", matrices("8"), "cooperativeMatrix", true},
  };
}

class Engines : public OnDevice {
 protected:
  static bool has(const std::string& feature) { return device().context().features().has(feature); }
  /// The oldest glslang and the oldest validation layer know none of the recent extensions.
  static bool can_compile_recent() { return test::spirv_tools_year() >= 2024; }
  static const Device& unchecked_device() {
    static const Device& kDevice = *new Device(test::or_throw(Device::open()));
    return kDevice;
  }
  static Verdict against_itself(const Source& source, const VerifyOptions& options = {.runs = 2},
                                const Device& on = device()) {
    const std::vector<Binary> binaries = load_all({source}, "#define K 0\n");
    return verify(on, binaries, binaries, options);
  }
};

class Engine : public Engines, public testing::WithParamInterface<Sample> {};

TEST_P(Engine, IsSameOnceOptimisedAndDifferentOnceChanged) {
  const Sample& sample = GetParam();
  if (!has(sample.feature) || (sample.is_recent && !can_compile_recent())) {
    GTEST_SKIP() << "needs " << sample.feature;
  }
  const Device& on = sample.is_recent ? unchecked_device() : device();
  const std::vector<Binary> before = load_all({sample.source}, "#define K 0\n");
  const auto spirv =
      test::or_throw(optimize(test::as_bytes(before[0].spirv), {.strip_debug = true}));
  const Binary optimised = test::or_throw(load_binary(test::as_bytes(spirv)));
  EXPECT_TRUE(is(verify(on, before, {&optimised, 1}, {.runs = 2}), Outcome::Same));
  const std::vector<Binary> changed = load_all({sample.source}, "#define K 1\n");
  EXPECT_TRUE(is(verify(on, before, changed, {.runs = 2}), Outcome::Different, sample.place));
}

INSTANTIATE_TEST_SUITE_P(Each, Engine, testing::ValuesIn(samples()),
                         [](const auto& sample) { return sample.param.name; });

TEST_F(Engines, AnAddressIsNeverInvented) {
  if (!has("bufferDeviceAddress")) GTEST_SKIP() << "needs bufferDeviceAddress";
  const std::string pushed = "layout(push_constant) uniform P { uint64_t a; uint low; };";
  const Sources good = {with_addresses(pushed, "One(a).v = 1")};
  for (const std::string address : {"0ul", "4096ul", "a * 2", "uint64_t(low)", "uvec2(low, 1)",
                                    "i > 0 ? a : uint64_t(i)", "unpackUint2x32(a).yx"}) {
    const Sources bad = {with_addresses(pushed, "One p = One(" + address + "); p.v = 1")};
    EXPECT_TRUE(is(verify_sources(bad, good), Outcome::Inconclusive, "address")) << address;
    EXPECT_TRUE(is(verify_sources(good, bad), Outcome::Inconclusive, "address")) << address;
  }
}

TEST_F(Engines, ARefusalNamesWhoLacksWhat) {
  const auto refusal = [](const std::string& needs) {
    const Source source = invocations(with_extensions({"EXT_spirv_intrinsics"}) +
                                          "spirv_execution_mode(" + needs + ", 17, 8, 1, 1);",
                                      "results[i] = 2");
    return against_itself(source);
  };
  EXPECT_TRUE(is(refusal("capabilities = [5249]"), Outcome::Inconclusive,
                 "needs VK_NV_sample_mask_override_coverage, which the device lacks"));
  EXPECT_TRUE(is(refusal("extensions = [\"SPV_NEW_unheard_of\"]"), Outcome::Inconclusive,
                 "Sinter was built with the headers of"));
  const Source query =
      invocations(with_extensions({"EXT_ray_query"}) +
                      "layout(binding = 1) uniform accelerationStructureEXT scene;",
                  "rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 1, vec3(0), 0, vec3(1), 1)");
  EXPECT_TRUE(
      is(against_itself(query), Outcome::Inconclusive,
         has("rayQuery") ? "Sinter cannot provide an acceleration structure" : "device lacks"));
}

TEST_F(Engines, GivenConstantsSetTheSizes) {
  const Source source = {"comp", R"(
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const uint words = 1 << 24;
    shared uint tile[words];
    layout(binding = 0) buffer B { uint last; };
    void main() {
      tile[gl_LocalInvocationIndex] = 1000;
      if (gl_LocalInvocationIndex == 7) last = tile[7];
    })"};
  const auto with = [&](std::uint64_t width) {
    return against_itself(source, {.runs = 2, .frozen = {{{0U, width}, {1U, std::uint64_t{8}}}}});
  };
  EXPECT_TRUE(is(against_itself(source), Outcome::Inconclusive, "more shared memory"));
  EXPECT_TRUE(is(with(8), Outcome::Same));
  EXPECT_TRUE(is(with(1 << 20), Outcome::Inconclusive, "workgroup of this size"));
}

TEST_F(Engines, CooperativeMatricesKeepAShapeThatTheDeviceHas) {
  if (!has("cooperativeMatrix") || !can_compile_recent()) GTEST_SKIP() << "needs cooperativeMatrix";
  // Other constants change after the eighth run.
  EXPECT_TRUE(is(against_itself(matrices("8"), {.runs = 10}, unchecked_device()), Outcome::Same));
  EXPECT_TRUE(is(against_itself(matrices("3")), Outcome::Inconclusive,
                 "no cooperative matrix of 3 by 3 32-bit floats"));
}

}  // namespace
}  // namespace sinter::device
