#version 460
// These types may be loaded, stored and converted, and no more.
// lacks: OpCapability Int16
// lacks: OpCapability Float16
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer Data { f16vec4 colour; uint16_t a; uint16_t b; uint8_t c; uint flag; };

void main() {
  colour = f16vec4(vec4(0.25) * 2.0);
  colour.y = colour.x;
  if (flag != 0) a = b; else a = uint16_t(7u);
  for (uint i = 0; i < flag; ++i) c = uint8_t(uint(c) + 1u);
  b = uint16_t(uint(a));
}
