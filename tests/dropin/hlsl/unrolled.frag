// Constant branches and unrolled loops choose the resource, and the offset.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  return first.Sample(smooth, uv, int2(0, 0)) + second.Sample(smooth, uv, int2(1, 0)) * 2 +
         second.Sample(smooth, uv, int2(1, 1)) * 2;
}
#else
Texture2D choose(int which) {
  if (which == 0) return first;
  return second;
}

float4 main(float2 uv : UV) : SV_Target {
  Texture2D maps[2];
  [unroll] for (int k = 0; k < 2; ++k) maps[k] = choose(k);
  float4 sum = 0;
  [unroll] for (int i = 0; i < 2; ++i) {
    [unroll] for (int j = 0; j <= i; ++j) sum += maps[i].Sample(smooth, uv, int2(i, j)) * (i + 1);
  }
  return sum;
}
#endif
