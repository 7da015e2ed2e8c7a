// An array of bindings is passed whole, and indexed at run time.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  return many[pick % 3].Sample(smooth, uv) + 2 * many[2].Sample(smooth, uv);
}
#else
float4 last(Texture2D maps[3], float2 uv) { return maps[2].Sample(smooth, uv); }

float4 shade(Texture2D maps[3], float2 uv) {
  return maps[pick % 3].Sample(smooth, uv) + 2 * last(maps, uv);
}

float4 main(float2 uv : UV) : SV_Target { return shade(many, uv); }
#endif
