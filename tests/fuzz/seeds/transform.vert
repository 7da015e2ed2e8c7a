#version 460
layout(constant_id = 0) const int kBones = 2;
struct Bone {
  mat3x4 pose;
  float weight;
};
layout(binding = 0, row_major) uniform Scene { Bone bones[4]; };
layout(push_constant) uniform Push { mat4 view; };
layout(location = 0) in vec4 position;
layout(location = 0) out Varyings { vec3 normal; float fog[2]; } varyings;
invariant gl_Position;

const float kFalloff[3] = float[](1.0, 0.5, 0.25);

void main() {
  float weights[kBones + 1];
  vec3 sum = vec3(0.0);
  for (int i = 0; i < kBones; ++i) {
    Bone bone = bones[i];
    weights[i] = bone.weight * kFalloff[gl_VertexIndex % 3];
    sum += position * bone.pose * weights[i];
  }
  precise float fog = sum.x * sum.y + sum.z;
  varyings.normal = normalize(sum).zxy;
  varyings.fog = float[](fog, weights[0]);
  gl_Position = view * vec4(sum, 1.0);
}
