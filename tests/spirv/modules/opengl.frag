#version 450
// env: opengl4.5
// has: OriginLowerLeft
// has: AtomicCounter
layout(location = 3) uniform vec4 tint = vec4(1, 0, 0, 1);
layout(location = 4) uniform float unused[2];
layout(binding = 0, offset = 4) uniform atomic_uint counter;
layout(binding = 1) uniform sampler2DRect image;
layout(location = 0) out vec4 colour;

void main() {
  colour = tint * texture(image, gl_FragCoord.xy) * float(atomicCounterIncrement(counter));
}
