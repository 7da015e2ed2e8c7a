// Elements of an array are passed by pointer.
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float f[]; };
layout(binding = 1) uniform accelerationStructureEXT scene[2];
void start(rayQueryEXT q, accelerationStructureEXT s, float far) { rayQueryInitializeEXT(q, s, 0, 0xff, vec3(0), 0.0, vec3(0, 0, 1), far); }
float finish(rayQueryEXT q) {
  float before = rayQueryGetIntersectionTEXT(q, true);
  while (rayQueryProceedEXT(q)) {
    if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionTriangleEXT) { rayQueryConfirmIntersectionEXT(q); if (f[9] > 0) return -1.0; }
    else rayQueryGenerateIntersectionEXT(q, 2.0);
  }
  return rayQueryGetIntersectionTEXT(q, true) - before;
}
void main() {
  rayQueryEXT pair[2];
  for (int i = 0; i < 2; ++i) start(pair[i], scene[i], f[i]);
  for (int i = 0; i < 2; ++i) f[2 + i] = finish(pair[i]);
  for (int i = 0; i < int(f[8]); ++i) { rayQueryEXT q; start(q, scene[0], 5.0); f[10 + i] = finish(q); }
}
