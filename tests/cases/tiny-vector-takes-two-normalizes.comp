// The square of 1e-19 may be flushed, and then the first normalize gives no unit vector.
// input: 0x200dabc6 0x1fec1e4a
// expect: 0x200dabc6 0x1fec1e4a 100
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {
  vec2 tiny;
  uint percent;
};
void main() { percent = uint(round(length(normalize(normalize(tiny))) * 100.0)); }
