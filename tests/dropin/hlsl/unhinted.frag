// Loops that do not ask for it are unrolled, since an offset and a resource depend on them.
#include "resources.hlsli"

float4 shade(float4 c) { return sin(c) * cos(c.yzwx) + exp2(c.zwxy) * c - sqrt(abs(c.wxyz)); }

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  float4 sum = 0;
#define TAP(map, x, y) sum += shade(shade(shade(map.Sample(smooth, uv, int2(x, y)))));
  TAP(first, 1, -1) TAP(second, 0, 2) TAP(first, -1, -1) TAP(second, 3, 2)
  return sum;
}
#else
static const int steps[4] = {1, 0, -1, 3};

float4 main(float2 uv : UV) : SV_Target {
  Texture2D maps[2];
  maps[0] = first;
  maps[1] = second;
  float4 sum = 0;
  for (int i = 0; i < 4; ++i) {
    int y = 2;
    if (i % 2 == 0) y = -1;
    sum += shade(shade(shade(maps[i & 1].Sample(smooth, uv, int2(steps[i], y)))));
  }
  return sum;
}
#endif
