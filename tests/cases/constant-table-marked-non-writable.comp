// input: 1 2 3 4 5
// expect: 1 2 3 4 5 0 0 0 48
// leaves no: OpTypePointer Function
// From SPIR-V 1.4 on, glslang marks the variable that it makes of a table NonWritable.
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint w[]; };
const uint weights[5] = uint[](1, 4, 6, 4, 1);

uint weight(int i) { return weights[i]; }

void main() {
  w[8] = w[0] * weight(0) + w[1] * weight(1) + w[2] * weight(2) + w[3] * weight(3) + w[4] * weight(4);
}
