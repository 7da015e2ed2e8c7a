// The offsets are constant once the helper is inlined.
Texture2D src : register(t0);
float4 at(int2 p, int2 o) { return src.Load(int3(p, 0), o); }
float4 main(float4 p : SV_Position) : SV_Target { return at(int2(p.xy), int2(1, 0)) + at(int2(p.xy), int2(0, -1)); }
