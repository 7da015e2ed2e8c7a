// HLSL that has no legal form. CASE picks the reason.
Texture2D first;
Texture2D second;
SamplerState smooth;
uint pick;

float4 main(float2 uv : UV) : SV_Target {
  Texture2D map;
#if CASE == 1
  map = first;
  if (pick != 0) map = second;
#elif CASE == 2
  Texture2D maps[2];
  maps[0] = first;
  maps[1] = second;
  map = maps[pick];
#elif CASE == 4
  map = first;
  [unroll] for (int i = 0; i < pick; ++i) uv += map.SampleLevel(smooth, uv, 0, int2(i, 0)).xy;
#endif
  return map.Sample(smooth, uv);
}
