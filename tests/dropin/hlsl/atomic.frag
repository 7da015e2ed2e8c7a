// An atomic operation on an image that is a parameter.
#include "resources.hlsli"

[[vk::binding(5)]] RWTexture2D<uint> counts;

#ifdef LEGAL
float4 main() : SV_Target {
  InterlockedAdd(counts[uint2(1, 2)], 3);
  return 1;
}
#else
void tally(RWTexture2D<uint> image) { InterlockedAdd(image[uint2(1, 2)], 3); }

float4 main() : SV_Target {
  tally(counts);
  return 1;
}
#endif
