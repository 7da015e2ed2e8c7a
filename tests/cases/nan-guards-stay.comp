// A comparison that keeps a NaN out is no min, max or step, and a choice keeps a denormal's bits.
// input: 0x7fc00000 0x40000000 5 0
// expect: 0x7fc00000 0x40000000 5 0 0 0 0x40000000 5 0x3f800000 1
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {
  float nan, two, tiny, zero, scrubbed, passed, nearest, least, lit;
  uint done;
};
void main() {
  scrubbed = nan > 0.0 ? nan : 0.0;
  passed = nan >= 0.5 ? 1.0 : 0.0;
  float best = two;
  if (nan < best) best = nan;
  nearest = best;
  least = tiny < two ? tiny : two;

  float cosine = dot(normalize(vec3(zero)), vec3(0, 0, 1));
  float light = 0.0;
  if (cosine > 0.0) light = cosine;
  lit = light + 1.0;
  done = 1;
}
