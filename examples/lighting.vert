// Places a mesh for lighting.frag. As in many engines, it also writes what only other materials read.
#version 450

layout(binding = 2) uniform Object {
  mat4 model;
  mat4 view_projection;
} object;

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_tangent;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec3 tangent;

void main() {
  position = (object.model * vec4(in_position, 1.0)).xyz;
  normal = mat3(object.model) * in_normal;
  uv = in_uv;
  tangent = mat3(object.model) * in_tangent.xyz;
  gl_Position = object.view_projection * object.model * vec4(in_position, 1.0);
}
