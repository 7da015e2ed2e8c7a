// An array of bindings has two dimensions.
#include "resources.hlsli"

#ifdef LEGAL
[[vk::binding(5)]] Texture2D grid[6];

float4 main(float2 uv : UV) : SV_Target {
  return grid[3 * (pick & 1) + count % 3].Sample(smooth, uv) + 2 * grid[5].Sample(smooth, uv);
}
#else
[[vk::binding(5)]] Texture2D grid[2][3];

float4 main(float2 uv : UV) : SV_Target {
  Texture2D chosen = grid[pick & 1][count % 3];
  Texture2D last = grid[1][2];
  return chosen.Sample(smooth, uv) + 2 * last.Sample(smooth, uv);
}
#endif
