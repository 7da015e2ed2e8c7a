// Structs of resources as locals, parameters and results.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  return first.Sample(smooth, uv) * 2 + second.Sample(smooth, uv) * 3;
}
#else
struct Material {
  Texture2D map;
  SamplerState state;
  float gain;
};

Material make(Texture2D map, float gain) {
  Material made;
  made.map = map;
  made.state = smooth;
  made.gain = gain;
  return made;
}

float4 shade(Material material, float2 uv) {
  return material.map.Sample(material.state, uv) * material.gain;
}

float4 main(float2 uv : UV) : SV_Target {
  Material a = make(first, 2);
  Material b = a;
  b.map = second;
  b.gain = 3;
  return shade(a, uv) + shade(b, uv);
}
#endif
