#version 450
// Samplers, pointers and 16-bit storage values that are live across returns from loops.
// lacks: OpFunctionCall
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) uniform sampler2D textures[4];
layout(binding = 1) buffer Data { float16_t halves[8]; int index; uint counts[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

int search(sampler2D where, inout vec4 sum) {
  for (int y = 0; y < index; ++y) {
    for (int x = 0; x < index; ++x) {
      sum += texelFetch(where, ivec2(x, y), 0);
      switch (int(sum.x)) {
        case 0: return x;
        case 1: continue;
        case 2: if (sum.y > 1.0) return y;
      }
    }
  }
  return -1;
}

void main() {
  halves[search(textures[index], colour)] = halves[search(textures[0], colour)];
  counts[index] += search(textures[1], colour);
  colour += texture(textures[nonuniformEXT(index)], uv * (index > 2 ? search(textures[2], colour) : 1));
}
