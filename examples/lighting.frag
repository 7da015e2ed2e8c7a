// A textured surface under a few point lights, tone-mapped for display.
#version 450

#ifndef LIGHT_COUNT
#define LIGHT_COUNT 4
#endif

layout(constant_id = 0) const float GLOSS = 32.0;

struct Light {
  vec3 position;
  float radius;
  vec3 colour;
};

layout(binding = 0) uniform Scene {
  vec3 eye;
  float exposure;
  Light lights[LIGHT_COUNT];
} scene;
layout(binding = 1) uniform sampler2D albedo_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

struct Surface {
  vec3 albedo;
  vec3 normal;
  vec3 to_eye;
  float gloss;
};

float square(float x) { return x * x; }

// 1 at the light, and smoothly down to 0 at its radius.
float falloff(float range, float radius) {
  if (range >= radius) return 0.0;
  return square(1.0 - square(range / radius));
}

vec3 shade(Surface surface, vec3 to_light) {
  float facing = dot(surface.normal, to_light);
  if (facing <= 0.0) return vec3(0.0);
  vec3 halfway = normalize(to_light + surface.to_eye);
  float highlight = pow(max(dot(surface.normal, halfway), 0.0), surface.gloss);
  return facing * (surface.albedo + highlight);
}

vec3 tone_map(vec3 radiance, float exposure) { return 1.0 - exp(-radiance * exposure); }

void main() {
  Surface surface;
  vec4 texel = texture(albedo_map, uv);
  surface.albedo = texel.rgb;
  surface.normal = normalize(normal);
  surface.to_eye = normalize(scene.eye - position);
  surface.gloss = GLOSS;

  vec3 radiance = 0.03 * surface.albedo;
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    Light light = scene.lights[i];
    vec3 offset = light.position - position;
    float range = length(offset);
    radiance += falloff(range, light.radius) * light.colour * shade(surface, offset / range);
  }
  colour = vec4(tone_map(radiance, scene.exposure), texel.a);
}
