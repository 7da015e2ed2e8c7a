#version 450
// env: vulkan1.1
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec4 corner[];

void main() {
  vec4 corners[3] = {corner[0], corner[1], corner[2]};
  gl_Position = mat3x4(corners[0], corners[1], corners[2]) * gl_TessCoord;
}
