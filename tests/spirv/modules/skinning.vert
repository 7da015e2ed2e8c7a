#version 450
// env: vulkan1.0
// has: Invariant
// lacks: OpFunctionCall
layout(set = 0, binding = 0) uniform Camera { mat4 view; layout(row_major) mat3x4 bones[4]; } camera;
layout(set = 1, binding = 3) uniform sampler2D unused_texture;
layout(push_constant) uniform Push { vec4 clip; } push;
layout(location = 0) in vec4 position;
layout(location = 1) in ivec2 joints;
layout(location = 2) in vec2 unused_input;
layout(location = 0) out Varyings { vec3 world; flat int joint; } varyings;
layout(location = 5) out float never_written;
invariant gl_Position;

vec3 skin(int joint) { return position * camera.bones[joint & 3]; }

void main() {
  vec3 world = vec3(0);
  for (int i = 0; i < 2; ++i) world += skin(joints[i]);
  varyings.world = world;
  varyings.joint = joints.x;
  gl_ClipDistance[0] = dot(push.clip, position);
  gl_Position = camera.view * vec4(world, 1);
}
