#version 460
// has: OpTypeInt 8
// has: OpTypeFloat 64
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { int8_t a; uint16_t b; float16_t c; int64_t d; double e; };

void main() {
  int8_t small = int8_t(-100);
  small -= int8_t(100);
  a += small;
  b = a > 0 ? uint16_t(65535) + uint16_t(2) : b;
  c *= float16_t(0.1) * float16_t(3);
  d += int64_t(small) << 40;
  e = e * (1.0lf / 3.0lf) + double(c);
}
