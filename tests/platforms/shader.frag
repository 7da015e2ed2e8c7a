#version 450
// For the trials of the packages.
layout(constant_id = 3) const int kSteps = 1;
layout(set = 1, binding = 2) uniform Params { vec4 tint; int count; };
layout(binding = 5) uniform sampler2D unused;
layout(location = 0) in vec4 color;
layout(location = 1) in vec4 ignored;
layout(location = 0) out vec4 result;

vec4 shade(vec4 c) { return c * tint * sin(1.0); }

void main() {
  result = vec4(0.0);
  for (int i = 0; i < count + kSteps; ++i) result += shade(color + float(i));
}
