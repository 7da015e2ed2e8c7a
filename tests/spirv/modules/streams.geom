#version 450
// has: OpEmitStreamVertex
// has: XfbStride 16
layout(points) in;
layout(points, max_vertices = 4) out;
layout(location = 0, stream = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 16) out vec4 captured;

void emit(float offset) {
  captured = gl_in[0].gl_Position + offset;
  EmitStreamVertex(1);
}

void main() {
  emit(0.0);
  emit(1.0);
  EndStreamPrimitive(1);
}
