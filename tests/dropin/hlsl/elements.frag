// A choice between elements of one array is a choice of index.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  uint index = (pick & 1) != 0 ? 2 : 0;
  float4 sum = 0;
  for (uint i = 0; i < (count & 3); ++i) {
    sum += many[index].SampleLevel(smooth, uv, 0);
    index = i;
  }
  return sum + 2 * many[index].SampleLevel(smooth, uv, 0);
}
#else
float4 main(float2 uv : UV) : SV_Target {
  Texture2D map = many[0];
  if ((pick & 1) != 0) map = many[2];
  float4 sum = 0;
  for (uint i = 0; i < (count & 3); ++i) {
    sum += map.SampleLevel(smooth, uv, 0);
    map = many[i];
  }
  return sum + 2 * map.SampleLevel(smooth, uv, 0);
}
#endif
