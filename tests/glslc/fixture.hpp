// A scratch folder of sources for sinter-glslc.
#pragma once

#include "tests/cli/fixture.hpp"

namespace sinter::test {

class Glslc : public Cli {
 protected:
  Glslc() {
    for (const char* name : {"a.vert", "b.frag", "c.glsl", "d/e.comp", "f.frag.glsl", "g.vs"}) {
      write(name, "#version 450\nvoid main() {}\n");
    }
    write("d/outer.vert", R"(// A comment.
#version 450
#include "near.h"
#include <far.h>
void main() { gl_PointSize = NEAR + FAR; }
)");
    write("d/near.h", "#define NEAR 1\n");
    write("lib/far.h", "const float FAR = 2;\n");
    write("warn.vert", "#version 450\n#extension GL_none : enable\nvoid main() {}\n");
    write("bad.vert",
          "#version 450\n#extension GL_none : enable\nvoid main() {\nx = 1;\ny = 2; }\n");
    write("loose.frag", R"(#version 450
layout(constant_id = 3) const int kUnused = 1;
uniform sampler2D combined; uniform texture2D picture; uniform sampler linear;
layout(binding = 9) uniform sampler2D unused;
uniform U { float a; vec3 b; }; buffer B { vec4 c; }; layout(rgba8) uniform image2D image;
in vec2 uv; in vec2 dead; out vec4 colour;
void main() {
  colour = texture(combined, uv) + max(a, b.x) + c + texture(sampler2D(picture, linear), uv) +
           imageLoad(image, ivec2(gl_MaxDrawBuffers));
})");
    write("s.hlsl", R"(
Texture2D picture : register(t1); SamplerState pick : register(s2); Texture2D unused : register(t7);
cbuffer C : register(b3) { float a; float3 b; }; RWTexture2D<float4> image : register(u4);
struct Material { Texture2D albedo; };
float4 shade(Material m) { return m.albedo.Sample(pick, 0); }
float4 Pixel() : SV_Target { Material m = { picture }; return shade(m) + b.x + image[int2(0, 0)]; }
float4 main(float4 p : POSITION) : SV_Position { return p; })");
  }
};

}  // namespace sinter::test
