// The offsets are constant once the loop is unrolled, though it may end early.
Texture2D src : register(t0); SamplerState smp : register(s1);

float4 main(float2 uv : UV, uint n : N) : SV_Target {
  float4 s = 0;
  [unroll] for (int j = 0; j < 3 && j < n; ++j) s += src.SampleLevel(smp, uv, 0, int2(j, 0));
  return s;
}
