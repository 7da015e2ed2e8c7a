// input: 1 5 7
// expect: 0x1 0x5 0x7 0xc
// Unrolling leaves an index of -1 in a branch that never runs, which must still be valid SPIR-V.
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint first; uint w[]; };

void main() {
  uint sum = 0;
  [[unroll]] for (int i = 0; i < 3; ++i) {
    if (i >= int(first)) sum += w[i - 1];
  }
  w[2] = sum;
}
