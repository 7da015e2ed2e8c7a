#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D maps[];
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) uniform samplerShadow compare;
layout(binding = 3, r32ui) uniform coherent uimage2D hits;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out mediump vec4 colour;

float cut_out(float alpha) {
  if (alpha < 0.1) discard;
  return alpha;
}

void main() {
  colour = texture(maps[nonuniformEXT(material)], interpolateAtOffset(uv, vec2(0.25)));
  for (float a = colour.a; a < 2.0; a += cut_out(a)) {
    colour.r += texture(sampler2DShadow(depth, compare), vec3(uv, a));
  }
  if (fwidth(colour.r) > 0.5) demote;
  if (!helperInvocationEXT()) imageAtomicAdd(hits, ivec2(gl_FragCoord.xy), 1u);
  colour.g += modf(colour.r, colour.b);
}
