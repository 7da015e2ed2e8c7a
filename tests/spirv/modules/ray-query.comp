#version 460
// has: OpRayQueryConfirmIntersectionKHR
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { float distance; };
rayQueryEXT query;

void main() {
  rayQueryInitializeEXT(query, scene, 0, 0xFF, vec3(0), 0.0, vec3(1), 9.0);
  while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
  distance = rayQueryGetIntersectionTEXT(query, true);
}
