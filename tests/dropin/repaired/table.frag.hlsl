// The offsets come from a table.
Texture2D src : register(t0); SamplerState smp : register(s1);
static const int2 ring[4] = { int2(1, 0), int2(0, 1), int2(-1, 0), int2(0, -1) };
float4 main(float2 uv : UV, uint n : N) : SV_Target {
  float4 s = 0;
  [unroll] for (int i = 0; i < 4; ++i) s += src.SampleLevel(smp, uv, 0, ring[i]);
  return s;
}
