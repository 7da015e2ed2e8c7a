// `sinter stats`, as a user runs it. Machine code differs between drivers, so only its relations
// are asserted.
#include <cmath>
#include <nlohmann/json.hpp>

#include "stats/effect.hpp"
#include "stats/relay.hpp"
#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;

constexpr std::string_view kVertex = R"(#version 450
layout(location = 0) in dvec4 wide;
layout(location = 2) in vec4 place;
layout(location = 0) out vec2 uv;
layout(location = 0, component = 2) out float unused;
layout(location = 1) out mat3 basis;
void main() { gl_Position = place; uv = place.xy; basis = mat3(place.z); }
)";

constexpr std::string_view kControl = R"(#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 from[];
layout(location = 0) out vec4 to[];
layout(location = 1) patch out vec4 whole;
void main() { to[gl_InvocationID] = WORK(from[gl_InvocationID]); whole = from[0]; }
)";

constexpr std::string_view kEvaluation = R"(#version 450
layout(quads) in;
layout(location = 0) in vec4 from[];
layout(location = 1) patch in vec4 whole;
layout(location = 0) out vec4 to;
void main() { gl_Position = gl_in[0].gl_Position; to = WORK(from[3] * whole); }
)";

/// Its second output is `steps` sines of its input.
std::string fragment(int steps) {
  std::string text = R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 first;
layout(location = 3) out vec4 second;
void main() { first = vec4(1); second = uv.xyxy;)";
  for (int i = 0; i < steps; ++i) text += "second = sin(second);";
  return text + "}";
}

class Stats : public Cli {
 protected:
  Stats() { succeeds("mkdir -p old/deep new/deep"); }

  json stats(const std::string& arguments) const {
    return json::parse(succeeds("sinter stats --json " + arguments));
  }
  int instructions(const std::string& arguments) const {
    return stats(arguments + " --gpu navi21")["totals"]["Instructions"]["before"];
  }
};

// The driver keeps `sums` in registers only if it can count the trips of the inner loop.
TEST_F(Stats, OptimisingSendsNoArrayToScratchMemory) {
  write("a.comp", R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint kTile = 24;
layout(binding = 0) buffer B { vec4 v[]; };
layout(push_constant) uniform P { uint rows, steps; };
void main() {
  const uint id = gl_GlobalInvocationID.x;
  vec4 sums[kTile];
  [[unroll]] for (uint i = 0; i < kTile; ++i) sums[i] = vec4(0);
  for (uint k = 0; k < steps; ++k) {
    [[unroll]] for (uint i = 0; i < kTile; ++i) {
      if (id * kTile + i >= rows) break;
      sums[i] += v[k * kTile + i] * v[id];
    }
  }
  [[unroll]] for (uint i = 0; i < kTile; ++i) v[id * kTile + i] = sums[i];
})");
  succeeds("sinter opt a.comp -o a.comp.spv");
  const json totals = stats("a.comp.spv --gpu navi21")["totals"];
  EXPECT_EQ(totals.at("Scratch size").at("before"), 0);
}

TEST_F(Stats, CountsLocationsWhetherUsedOrNot) {
  write("a.vert", kVertex);
  const json totals = stats("a.vert")["totals"];
  EXPECT_EQ(totals["Input Locations"]["before"], 3);
  EXPECT_EQ(totals["Output Locations"]["before"], 4);
  write("a.tesc", kControl);
  EXPECT_EQ(stats("a.tesc -DWORK=")["totals"]["Output Locations"]["before"], 2);
}

TEST_F(Stats, CountsTheBytesOfAStrippedModule) {
  succeeds("sinter opt -O0 --strip-debug a.spv -o stripped.spv; sinter opt -O0 a.spv -o named.spv");
  const json bytes = stats("named.spv stripped.spv")["totals"]["SPIR-V bytes"];
  EXPECT_EQ(bytes["before"], read("stripped.spv").size());
  EXPECT_EQ(bytes["after"], bytes["before"]);
}

TEST_F(Stats, StagesOfOneNameAreOnePipeline) {
  write("old/deep/né e.vert", kVertex);
  write("old/deep/né e.frag.glsl", fragment(1));
  write("old/né e.frag", "the compiled stage beside this one counts");
  write_words(dir_ / "old/né e.frag.spv", compile_glsl(fragment(1), "frag"));
  write("old/common.glsl", "no stage");
  const json pipelines = stats("old --gpu navi21")["pipelines"];
  ASSERT_EQ(pipelines.size(), 2);
  EXPECT_EQ(pipelines[0]["name"], "deep/né e");
  EXPECT_EQ(pipelines[0]["before"]["executables"].size(), 2);
  EXPECT_EQ(pipelines[1]["before"]["executables"].size(), 1);
}

TEST_F(Stats, ComparesFolders) {
  for (const auto& [name, before, after] :
       {std::tuple("better", 9, 1), {"same", 3, 3}, {"worse", 4, 5}, {"worst", 1, 20}}) {
    write("old/" + std::string(name) + ".frag", fragment(before));
    write("new/" + std::string(name) + ".frag", fragment(after));
  }
  const json report = stats("old new --gpu navi21");
  EXPECT_EQ(report["mostHurt"], json({"worst", "worse"}));
  double product = 1;
  double sum = 0;
  for (const json& pipeline : report["pipelines"]) {
    const double after = pipeline["after"]["figures"]["Instructions"];
    product *= after / pipeline["before"]["figures"]["Instructions"].get<double>();
    sum += after;
  }
  const json total = report["totals"]["Instructions"];
  EXPECT_EQ(total["after"], sum);
  EXPECT_NEAR(total["geomean"], std::pow(product, 0.25), 1e-12);
  EXPECT_EQ(total["helped"], 1);
  EXPECT_EQ(total["hurt"], 2);

  const std::string table = succeeds("sinter stats old new --gpu vega10");
  EXPECT_THAT(table, ContainsRegex("4 pipelines on .*VEGA10"));
  EXPECT_THAT(table,
              ContainsRegex("\nInstructions +[0-9]+ +[0-9]+ +\\+[0-9.]+% +[-+0-9.]+% +1 +2\n"));
  EXPECT_THAT(
      table,
      ContainsRegex("Overall: 1 helped, 2 hurt, 1 unchanged\n\nMost hurt .*\nworst .*\nworse "));
  EXPECT_THAT(succeeds("sinter stats old new"), ContainsRegex("\nworst +SPIR-V instructions"));
}

TEST_F(Stats, ScratchHurtsWhateverTheInstructions) {
  write("old/a.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer B { float v[]; };
    void main() {
      float x = v[gl_LocalInvocationIndex];
      #define TEN(s) s s s s s s s s s s
      TEN(TEN(x = sin(x) + cos(x);))
      v[gl_LocalInvocationIndex] = x;
    })");
  write("new/a.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer B { float v[]; };
    void main() {
      float table[500];
      for (int i = 0; i < int(v[0]); ++i) table[i] = v[i];
      v[gl_LocalInvocationIndex] = table[gl_LocalInvocationIndex];
    })");
  const json report = stats("old new --gpu navi21");
  EXPECT_EQ(report["totals"]["Instructions"]["helped"], 1);
  EXPECT_EQ(report["overall"], json({{"helped", 0}, {"hurt", 1}, {"unchanged", 0}}));
  EXPECT_EQ(report["pipelines"][0]["effect"], "hurt");
  EXPECT_EQ(report["pipelines"][0]["decidedBy"], "Scratch size");
  EXPECT_EQ(report["mostHurt"], json({"a"}));
  EXPECT_EQ(stats("new old --gpu navi21")["pipelines"][0]["effect"], "helped");
}

TEST(Effect, TheMostImportantFigureDecides) {
  const std::vector<std::string> ranked = {"Scratch size",       "Spilled VGPRs",
                                           "Spilled SGPRs",      "Subgroups per SIMD",
                                           "Inverse Throughput", "Instructions"};
  // One figure gets worse, and all that matter less get better.
  const auto effect = [&](std::size_t worse, double by) {
    device::Figures before;
    device::Figures after;
    for (std::size_t i = ranked.size(); i-- > 0;) {
      const double loss = i == worse ? by : -5.0 * static_cast<double>(i > worse);
      before.add(ranked[i], 10);
      after.add(ranked[i], ranked[i] == device::kOccupancy ? 10 - loss : 10 + loss);
    }
    after.add(device::kSpirvInstructions, 1);
    return device::effect_of(before, after);
  };
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    EXPECT_EQ(effect(i, 1).kind, device::Effect::Kind::Hurt) << ranked[i];
    EXPECT_EQ(effect(i, 1).figure, ranked[i]);
    EXPECT_TRUE(effect(i, 2).is_worse_than(effect(i, 1))) << ranked[i];
    EXPECT_TRUE(i == 0 || effect(i - 1, 1).is_worse_than(effect(i, 9))) << ranked[i];
  }
  EXPECT_EQ(effect(ranked.size(), 0).kind, device::Effect::Kind::Unchanged);
}

TEST_F(Stats, TheWorkOfALoneStageIsNotHidden) {
  write("a.vert", R"(#version 450
    layout(location = 5) in vec4 from;
    layout(location = 7) out vec4 to;
    void main() { gl_Position = vec4(0, 0, 0, 1); to = WORK(from); })");
  write("a.tesc", kControl);
  write("a.tese", kEvaluation);
  write("a.geom", R"(#version 450
    layout(triangles) in;
    layout(points, max_vertices = 1) out;
    layout(location = 0) in vec4 from[];
    layout(location = 0) out vec4 to;
    void main() { to = WORK(from[1]); EmitVertex(); })");
  write("a.frag", R"(#version 450
    layout(location = 2) in vec4 from;
    layout(location = 5) out vec4 to;
    void main() { to = WORK(from); })");
  write("a.comp", R"(#version 450
    layout(binding = 3) buffer Data { vec4 data; };
    void main() { data += WORK(data); })");
  for (const std::string stage : {"vert", "tesc", "tese", "geom", "frag", "comp"}) {
    EXPECT_GE(instructions("a." + stage + " -DWORK=sin"),
              instructions("a." + stage + " -DWORK=") + 4)
        << stage;
  }
}

TEST(Relay, IsValid) {
  for (const auto& [stage, source] : {std::pair("tesc", kControl), {"tese", kEvaluation}}) {
    std::string text(source);
    text.erase(text.find("WORK"), 4);
    const auto binary = device::load_binary(as_bytes(compile_glsl(text, stage)));
    const auto relay =
        device::make_tessellation_relay({{*binary, binary->reflection.entry_points[0]}});
    EXPECT_EQ(validation_error(relay.value().spirv), "") << stage;
  }
}

TEST_F(Stats, APreambleIsReportedApart) {
  write("old/p.frag", fragment(2));
  succeeds("cp old/p.frag new/; cp a.spv new/p.preamble.spv");
  const json report = stats("old new --gpu navi21");
  EXPECT_EQ(report["pipelines"].size(), 1);
  EXPECT_EQ(report["totals"]["Instructions"]["geomean"], 1);
  ASSERT_EQ(report["preambles"].size(), 1);
  EXPECT_EQ(report["preambles"][0]["name"], "p");
  EXPECT_EQ(report["preambles"][0]["after"]["figures"]["Instructions"], instructions("a.spv"));
  EXPECT_THAT(succeeds("sinter stats old new"), ContainsRegex("Preambles.*\nCount +0 +1\n"));
}

TEST_F(Stats, WhatCannotBeComparedIsLeftOutOfBothSides) {
  succeeds(
      "for n in fine gone broken; do cp a.spv old/$n.spv; done; cp a.spv new/fine.spv; "
      "echo junk > new/broken.spv");
  write("old/other.vert", kVertex);
  write("new/other.frag", fragment(1));
  const Finished run = shell("sinter stats old new --json");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("gone: left out: it is only in BEFORE"));
  EXPECT_THAT(run.err, HasSubstr("new/broken.spv: not SPIR-V"));
  EXPECT_THAT(run.err, HasSubstr("other: left out: the stages differ"));
  const json report = json::parse(run.out);
  EXPECT_EQ(report["leftOut"].size(), 3);
  EXPECT_EQ(report["totals"]["SPIR-V bytes"]["before"],
            stats("a.spv")["totals"]["SPIR-V bytes"]["before"]);
}

// Only a geometry stage may emit a vertex, and RADV does not survive one that is not.
TEST_F(Stats, ADriversCrashCostsOnePipeline) {
  write_words(dir_ / "old/m.spv", assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpEmitVertex
    OpReturn
    OpFunctionEnd)"));
  succeeds("cp a.spv old/a.spv; cp a.spv old/z.spv");
  const Finished run = shell("sinter stats old --gpu navi21");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("m: left out: the driver crashed"));
  EXPECT_THAT(run.out, HasSubstr("2 pipelines (1 left out)"));
}

TEST_F(Stats, TakesAddressesAndBindlessArrays) {
  write("address.comp", R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Out { float v; };
    layout(push_constant) uniform P { Out p; };
    void main() { p.v = WORK(p.v); })");
  write("heap.frag", R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D flat_maps[];
    layout(binding = 0) uniform samplerCube cube_maps[];
    layout(location = 0) in vec3 at;
    layout(location = 0) out vec4 colour;
    void main() {
      colour = WORK(texture(flat_maps[int(at.z)], at.xy) + texture(cube_maps[1], at));
    })");
  for (const std::string file : {"address.comp", "heap.frag"}) {
    EXPECT_GT(instructions(file + " -DWORK=sin"), instructions(file + " -DWORK=")) << file;
  }
}

TEST_F(Stats, TheDriverGetsTheGivenConstants) {
  write("s.comp", R"(#version 450
    layout(constant_id = 3) const int steps = 1;
    layout(constant_id = 4) const bool on = true;
    layout(binding = 0) buffer B { float v; };
    void main() { for (int i = 0; on && i < steps; ++i) v = sin(v); })");
  const int usual = instructions("s.comp");
  EXPECT_GT(instructions("s.comp --spec 3=6"), usual);
  EXPECT_LT(instructions("s.comp --spec on=false"), usual);
  EXPECT_LT(instructions("s.comp --spec steps=-1"), usual);
  // BEFORE's names serve for both sides, and a pipeline may lack the constant.
  succeeds("cp s.comp a.spv old/; cp a.spv new/; sinter opt s.comp -O0 --strip-debug -o new/");
  EXPECT_EQ(stats("old new --gpu navi21 --spec steps=6")["totals"]["Instructions"]["geomean"], 1);
  fails("sinter stats s.comp --gpu navi21 --spec 9=1", "no shader has the specialisation constant");
  fails("sinter stats s.comp --gpu navi21 --spec 3=0.5", "3");
  fails("sinter stats s.comp --spec 3=1", "needs --gpu or --device");
}

TEST_F(Stats, MistakesAreNamed) {
  fails("sinter stats missing.spv", "missing.spv: ");
  fails("sinter stats old", "old: there is no shader");
  fails("sinter stats a.spv a.spv a.spv", "one or two paths");
  fails("sinter stats a.spv --gpu navi21 --device amd", "cannot go together");
  fails("sinter stats a.spv --device lavapipe", "lacks VK_KHR_pipeline_executable_properties");
  const Finished run = shell("sinter stats a.spv --gpu voodoo2");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("cannot compile for 'voodoo2'"));
}

}  // namespace
}  // namespace sinter::test
