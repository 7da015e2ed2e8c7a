// Makes a picture look like an old television's. Players may change the settings, but few do.
#version 450

layout(push_constant) uniform Settings {
  float curvature;
  float scanlines;
  float gamma;
  int glow_taps;
  vec2 texel;
  float time;
} settings;
layout(binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 fetch(vec2 at) { return pow(texture(picture, at).rgb, vec3(settings.gamma)); }

void main() {
  vec2 centred = uv - 0.5;
  vec2 at = 0.5 + centred * (1.0 + settings.curvature * dot(centred, centred));

  vec3 light = fetch(at);
  for (int i = 1; i <= settings.glow_taps; ++i) {
    vec2 reach = vec2(i * settings.texel.x, 0.0);
    light += 0.1 * exp(-0.5 * i * i) * (fetch(at - reach) + fetch(at + reach));
  }
  float beam = 0.5 + 0.5 * cos(6.2831853 * at.y / settings.texel.y + settings.time);
  colour = vec4(pow(light * mix(1.0, beam, settings.scanlines), vec3(1.0 / settings.gamma)), 1.0);
}
