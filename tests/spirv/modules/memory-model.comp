#version 460
// has: MakePointerAvailable
// has: OpGroupNonUniformIAdd
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) coherent buffer Data { uint flag; volatile uint word; };

void main() {
  [[dont_unroll, dependency_length(2)]]
  while (atomicLoad(flag, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 0) {
    [[dont_flatten]] if (word > 3) word = subgroupAdd(word);
  }
}
