#include "tests/link/fixture.hpp"

#include <array>
#include <stdexcept>

namespace sinter::test::pipelines {
namespace {

constexpr const char* kPrelude = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#define AT(n) layout(location = n)
layout(binding = 0) uniform Frame { vec4 a; vec4 b; ivec4 n; } u;
)";

}  // namespace

Source stage(const std::string& kind, const std::string& head, const std::string& body) {
  const bool has_mesh =
      kind == "task" || kind == "mesh" || head.find("perprimitiveEXT") != std::string::npos;
  const std::string extension = has_mesh ? "#extension GL_EXT_mesh_shader : enable\n" : "";
  return {kind, kPrelude + extension + head + "\nvoid main() {\n" + body + "\n}\n"};
}
Source vert(const std::string& head, const std::string& body) {
  return stage("vert", "AT(0) in vec4 p; AT(1) in vec4 q;" + head, "gl_Position = p;" + body);
}
Source frag(const std::string& head, const std::string& colour) {
  return stage("frag", "AT(0) out vec4 o;" + head, "o = (" + colour + ") * gl_FragCoord.x;");
}
Source tesc(const std::string& head, const std::string& body) {
  return stage("tesc", "layout(vertices = 3) out;\n#define ID gl_InvocationID\n" + head,
               "gl_out[ID].gl_Position = gl_in[ID].gl_Position; gl_TessLevelOuter[ID] = 2;"
               "if (ID == 0) gl_TessLevelInner[0] = 2;" +
                   body);
}
Source tese(const std::string& head, const std::string& body) {
  return stage("tese", "layout(triangles) in;" + head,
               "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position,"
               "gl_in[2].gl_Position) * gl_TessCoord;" +
                   body);
}

Judge& judge() {
  static Judge shared(3);
  return shared;
}

std::string summary(const LinkedInterface& interface) {
  constexpr std::array kFates = {":removed", ":constant", ":forward", ":back",
                                 ":merged",  "",          ":kept"};
  std::string text;
  for (const Varying& row : interface.varyings) {
    text += (text.empty() ? "" : " ") + (row.from ? row.name : "new");
    text += kFates[static_cast<std::size_t>(row.fate)];
    if (row.to)
      text += ">" + std::to_string(row.to->location) + "." + std::to_string(row.to->component);
    if (row.made_flat) text += ":flat";
  }
  return text;
}

Outcome check(const Sources& sources, LinkOptions options, Driver driver) {
  return check_binaries(compile(sources, kEnv), std::move(options), driver);
}

Outcome check_binaries(const Stages& before, LinkOptions options, Driver driver) {
  options.optimizer.verify_each = true;
  Result<Linked> linked = link_stages(before, options);
  if (!linked) throw std::runtime_error(linked.error().message);
  const Judgement judgement = judge().judge(before, *linked, kEnv);
  EXPECT_EQ(judgement.fault, "");
  EXPECT_TRUE(judgement.is_same || driver == Driver::MayLackFeature)
      << testing::PrintToString(judgement.tally);
  return {*std::move(linked)};
}

}  // namespace sinter::test::pipelines
