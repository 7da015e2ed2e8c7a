#version 450
#include <factor.glsl>
layout(binding = 0) buffer Data { uint words[]; };
void main() { words[0] *= FACTOR; }
