#version 450
// env: vulkan1.2
// has: NonUniform
// has: OpKill
// lacks: OpFunctionCall
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler linear;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3, r32ui) uniform uimage2D counts;
layout(binding = 4, input_attachment_index = 0) uniform subpassInput under;
layout(binding = 5) uniform sampler2D plain;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int index;
layout(location = 0) out mediump vec4 colour;

vec4 blur(texture2D image, sampler how, int taps) {
  vec4 sum = vec4(0);
  for (int i = 0; i < taps; ++i) {
    if (sum.a > 4.0) return sum;
    sum += textureLodOffset(sampler2D(image, how), uv * i, 0.0, ivec2(1, -1));
  }
  return sum / taps;
}

void main() {
  colour = texture(nonuniformEXT(sampler2D(textures[index], linear)), interpolateAtCentroid(uv));
  if (colour.a < 0.5) discard;
  vec4 texel;
  if (sparseTexelsResidentARB(sparseTextureARB(plain, uv, texel))) colour += texel;
  const ivec2 offsets[4] = {ivec2(0), ivec2(1), ivec2(2), ivec2(3)};
  colour += textureGatherOffsets(shadow, uv, 0.5, offsets) + subpassLoad(under);
  float whole;
  colour += blur(textures[0], linear, index) * modf(uv.x, whole) + whole;
  imageAtomicAdd(counts, ivec2(gl_FragCoord.xy), 1u);
}
