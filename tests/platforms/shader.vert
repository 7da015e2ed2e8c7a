#version 450
// For the trials of the packages.
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 ignored;

void main() {
  gl_Position = position;
  color = position.wzyx;
  ignored = position * 2.0;
}
