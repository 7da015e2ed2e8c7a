#version 450

layout(constant_id = 0) const int kCount = 3;
layout(constant_id = 1) const float kGain = 1.5;
layout(constant_id = 2) const bool kFlat = true;
layout(constant_id = 3) const uint kUnused = 7;

layout(location = 0) in vec4 tint;
layout(location = 1) in vec4 unused_in;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unused_out;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2D unused_map;

struct Light {
  vec4 sum;
  float weight;
};
Light light;

vec4 shade(vec2 at) {
  if (at.x < 0.0) return tint;
  return texture(map, at);
}

void main() {
  light = Light(vec4(0.0), kGain);
  for (int i = 0; i < 1; ++i) light.sum += shade(tint.xy);
  colour = light.sum * light.weight + tint;
  if (kFlat) colour.a = float(kCount * 2);
}
