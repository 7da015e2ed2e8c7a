#version 450
#include <tint.glsl>
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 colour;
void main() { colour = shade * TINT; }
