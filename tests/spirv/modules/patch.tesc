#version 450
// has: OpControlBarrier
layout(vertices = 3) out;
layout(location = 0) out vec4 corner[];
layout(location = 1) patch out vec4 centre;

void main() {
  corner[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position;
  barrier();
  if (gl_InvocationID != 0) return;
  centre = corner[0] + corner[1] + corner[2];
  for (int i = 0; i < 3; ++i) gl_TessLevelOuter[i] = length(corner[i]);
}
