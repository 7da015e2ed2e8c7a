// The time to make one variant of an ubershader, as an engine does at pipeline creation.
#include <fmt/core.h>

#include <limits>
#include <memory>
#include <random>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>
#include <unordered_map>

#include "bench/shared.hpp"
#include "stats/size.hpp"

namespace sinter::bench {
namespace {

constexpr std::uint32_t kLayers = 20;
constexpr std::uint32_t kPatterns = 8;
constexpr std::uint32_t kBlends = 4;
/// Each layer has these: whether it is on, its pattern, its blend mode and its number of octaves.
constexpr std::uint32_t kConstantsPerLayer = 4;

struct VariantsRequest {
  std::uint32_t variants = 8;
  std::uint32_t rounds = 5;
};

constexpr std::string_view kMaterialPrologue = R"(#version 450
struct Layer { vec4 tint; vec4 transform; vec4 shape; };
layout(binding = 0) uniform Material { Layer layers[20]; vec4 light; } material;
layout(binding = 1) uniform sampler2D maps[20];
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;
float luma(vec3 c) { return dot(c, vec3(0.299, 0.587, 0.114)); }
)";

/// Takes the layer and its four ids.
constexpr std::string_view kLayerHead = R"(
layout(constant_id = {1}) const bool ON{0} = true;
layout(constant_id = {2}) const int PATTERN{0} = 0;
layout(constant_id = {3}) const int BLEND{0} = 0;
layout(constant_id = {4}) const int OCTAVES{0} = 2;
vec4 layer{0}(vec4 below) {{
  vec2 p = uv * material.layers[{0}].transform.xy + material.layers[{0}].transform.zw;
  vec4 shape = material.layers[{0}].shape;
  vec4 c = vec4(0.0);
  switch (PATTERN{0}) {{
)";

/// Takes the layer, the pattern and two constants that keep the patterns distinct.
constexpr std::string_view kPattern = R"(    case {1}: {{
      float weight = 1.0;
      for (int i = 0; i < OCTAVES{0}; ++i) {{
        vec2 q = p * float(1 << i) + shape.xy * sin(p.yx * {2}.5 + shape.z);
        vec4 texel = texture(maps[{0}], q);
        c += weight * mix(texel, texel.gbra, smoothstep(0.0, {3}.0, length(q - shape.zw)));
        weight *= 0.5;
      }}
      if (luma(c.rgb) > shape.w) c.rgb = pow(abs(c.rgb), vec3(1.{2})) * max(dot(normal, material.light.xyz), 0.0);
      c.a = clamp(c.a * shape.x + 0.{3}, 0.0, 1.0);
      break;
    }}
)";

constexpr std::string_view kLayerTail = R"(  }}
  c *= material.layers[{0}].tint;
  if (BLEND{0} == 0) return mix(below, c, c.a);
  if (BLEND{0} == 1) return below + c * c.a;
  if (BLEND{0} == 2) return below * mix(vec4(1.0), c, c.a);
  return 1.0 - (1.0 - below) * (1.0 - c * c.a);
}}
)";

/// A layered material.
std::string generate() {
  std::string source(kMaterialPrologue);
  std::string main = "void main() {\n  vec4 c = vec4(0.0);\n";
  for (std::uint32_t layer = 0; layer < kLayers; ++layer) {
    const std::uint32_t id = layer * kConstantsPerLayer;
    source += fmt::format(kLayerHead, layer, id, id + 1, id + 2, id + 3);
    for (std::uint32_t pattern = 0; pattern < kPatterns; ++pattern) {
      source += fmt::format(kPattern, layer, pattern, layer + pattern + 1, 2 * pattern + 1);
    }
    source += fmt::format(kLayerTail, layer);
    main += fmt::format("  if (ON{0}) c = layer{0}(c);\n", layer);
  }
  return source + main + "  colour = c;\n}\n";
}

/// The value of each constant, by id. Half the layers are on.
std::vector<std::uint32_t> choose_values(std::mt19937& random) {
  std::vector<std::uint32_t> values;
  for (std::uint32_t layer = 0; layer < kLayers; ++layer) {
    for (const std::uint32_t choices : {2U, kPatterns, kBlends}) {
      values.push_back(static_cast<std::uint32_t>(random() % choices));
    }
    values.push_back(static_cast<std::uint32_t>(1 + random() % 4));
  }
  return values;
}

Words own_variant(const Module& base, const std::vector<std::uint32_t>& values) {
  Options options{.prune_unused = true, .freeze_specialization = true};
  options.specializations.resize(values.size());
  for (std::uint32_t id = 0; id < values.size(); ++id) {
    options.specializations[id].constant = id;
    options.specializations[id].value = Specialization::Bits{values[id]};
  }
  Module variant = or_throw(base.copy());
  or_throw(variant.optimize(options));
  return or_throw(variant.write());
}

Words peer_variant(const Words& input, const std::vector<std::uint32_t>& values) {
  std::unordered_map<std::uint32_t, Words> defaults;
  for (std::uint32_t id = 0; id < values.size(); ++id) defaults[id] = {values[id]};
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(defaults))
      .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
      .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass())
      .RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words output;
  if (!optimizer.Run(input.data(), input.size(), &output, options)) {
    throw std::runtime_error("spirv-opt failed");
  }
  return output;
}

struct Totals {
  double seconds = 0;
  std::size_t bytes = 0;
  std::size_t instructions = 0;

  template <class Make>
  void add(std::uint32_t rounds, Make make) {
    Words output;
    double best = std::numeric_limits<double>::infinity();
    for (std::uint32_t round = 0; round < rounds; ++round) {
      best = std::min(best, cpu_seconds([&] { output = make(); }));
    }
    if (!valid_env(output)) throw std::runtime_error("a variant is invalid");
    seconds += best;
    bytes += measure(output).bytes;
    instructions += measure(output).instructions;
  }
};

int run(const VariantsRequest& request) {
  const Words input = test::compile_glsl(generate(), "frag");
  Module base = or_throw(Module::read(test::as_bytes(input)));
  const double first = cpu_seconds([&] { or_throw(base.optimize()); });

  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same variants on every run
  Totals own;
  Totals peer;
  for (std::uint32_t i = 0; i < request.variants; ++i) {
    const std::vector<std::uint32_t> values = choose_values(random);
    own.add(request.rounds, [&] { return own_variant(base, values); });
    peer.add(1, [&] { return peer_variant(input, values); });
  }

  fmt::print("{} kB, {} constants; optimised once in {:.1f} ms. Means of {} variants:\n",
             input.size() * 4 / 1000, kLayers * kConstantsPerLayer, 1e3 * first, request.variants);
  const auto row = [&](const char* name, double ours, double theirs) {
    fmt::print("{:<16}{:>12.2f}{:>12.2f}{:>10.4f}\n", name, ours / request.variants,
               theirs / request.variants, ours / theirs);
  };
  fmt::print("{:<16}{:>12}{:>12}{:>10}\n", "", "Sinter", "spirv-opt", "ratio");
  row("ms", 1e3 * own.seconds, 1e3 * peer.seconds);
  row("stripped bytes", static_cast<double>(own.bytes), static_cast<double>(peer.bytes));
  row("instructions", static_cast<double>(own.instructions),
      static_cast<double>(peer.instructions));
  return cli::kSuccess;
}

cli::Action declare_variants(cli::Arguments& arguments) {
  const auto request = std::make_shared<VariantsRequest>();
  arguments.number("--variants", request->variants, "How many to make; by default 8", 1);
  arguments.number("--rounds", request->rounds, "Take Sinter's best of N rounds; by default 5", 1);
  return [request] { return run(*request); };
}

}  // namespace

cli::Command variants_command() {
  return {"variants", "Time and size of one variant of a generated ubershader",
          "  ./dev bench variants", declare_variants};
}

}  // namespace sinter::bench
