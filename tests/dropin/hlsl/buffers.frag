// Buffers of unknown length are returned, and an int is added to the words of one.
struct Light { float4 colour; float power; };
[[vk::binding(0)]] StructuredBuffer<Light> near;
[[vk::binding(1)]] StructuredBuffer<Light> far;
[[vk::binding(2)]] StructuredBuffer<float> weights;
[[vk::binding(3)]] RWByteAddressBuffer words;

#ifdef LEGAL
float4 main(nointerpolation uint k : K) : SV_Target {
  words.InterlockedAdd(4, 7u);
  return near[k & 3].colour * far[1].power + weights[k & 1];
}
#else
StructuredBuffer<Light> lights(bool is_near) {
  if (is_near) return near;
  return far;
}
StructuredBuffer<float> table() { return weights; }

float4 main(nointerpolation uint k : K) : SV_Target {
  words.InterlockedAdd(4, 7);
  return lights(true)[k & 3].colour * lights(false)[1].power + table()[k & 1];
}
#endif
