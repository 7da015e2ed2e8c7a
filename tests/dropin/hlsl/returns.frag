// Paths that meet bring structs whose numbers differ and whose resources agree.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float2 uv : UV) : SV_Target {
  return second.Sample(smooth, uv) * (((pick & 1) != 0 ? 2 : 5) + (count & 3));
}
#else
struct Inner {
  Texture2D map;
  float gain;
};
struct Outer {
  Inner inner;
  SamplerState state;
};

Outer make(float gain) {
  Outer made;
  made.inner.map = second;
  made.inner.gain = gain;
  made.state = smooth;
  return made;
}

Outer choose() {
  if ((pick & 1) != 0) return make(2);
  return make(5);
}

Outer raise(Outer outer) {
  if (outer.inner.gain > 100) return make(0);
  outer.inner.gain += 1;
  return outer;
}

float4 main(float2 uv : UV) : SV_Target {
  Outer outer = choose();
  for (uint i = 0; i < (count & 3); ++i) outer = raise(outer);
  Texture2D map = outer.inner.map;
  return map.Sample(outer.state, uv) * outer.inner.gain;
}
#endif
