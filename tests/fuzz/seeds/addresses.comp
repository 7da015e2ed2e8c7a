#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_debug_printf : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x_id = 0) in;
layout(buffer_reference) buffer Link;
layout(buffer_reference, std430) coherent buffer Link {
  Link next;
  f16vec2 value;
};
layout(binding = 0) buffer Lists { uint total; Link heads[]; };
shared float partial[gl_WorkGroupSize.x];

void main() {
  float16_t sum = 0.0hf;
  for (Link link = heads[gl_LocalInvocationIndex % heads.length()]; uint64_t(link) != 0;
       link = link.next) {
    sum += link.value.x * 2.0hf;
  }
  partial[gl_LocalInvocationIndex] = sum;
  barrier();
  debugPrintfEXT("%f", partial[0]);
  atomicStore(total, uint(partial[0]), gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
