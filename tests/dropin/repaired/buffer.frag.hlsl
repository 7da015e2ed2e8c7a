// A buffer is returned.
StructuredBuffer<float4> colours;
StructuredBuffer<float4> palette() { return colours; }
float4 main(nointerpolation uint k : K) : SV_Target { return palette()[k]; }
