// Drivers give a bound for a NaN, and which one depends on the order of min and max.
// input: 0x7fc00000
// expect: 0x7fc00000 0 0 0x40400000 0x40400000 1
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {
  float nan;
  uint escaped, bytes;
  float high, clamped;
  uint done;
};
void main() {
  escaped = uint(floatBitsToUint(clamp(fract(nan), 0.0, 1.0)) > floatBitsToUint(1.0));
  bytes = packUnorm4x8(clamp(vec4(nan), 0.0, 1.0));
  high = max(min(nan, 3.0), 2.0);
  clamped = clamp(min(nan, 3.0), 2.0, 3.0);
  done = 1;
}
