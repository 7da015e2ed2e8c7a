#version 450
// env: vulkan1.1
// has: OpSpecConstantOp
// has: BuiltIn WorkgroupSize
// has: OpBranchConditional
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int kCount = 4;
layout(constant_id = 2) const bool kClear = false;
layout(constant_id = 3) const float kUnused = 1.5;
const ivec2 kPair = ivec2(2, kCount);
layout(binding = 0) buffer Data { int words[]; };
shared int tile[gl_WorkGroupSize.x];

void main() {
  int scratch[kCount * 2];
  scratch[0] = kPair.y;
  scratch[5] = words.length();
  tile[gl_LocalInvocationIndex] = scratch[0] + scratch[5];
  barrier();
  if (kClear) atomicExchange(words[0], tile[0]);
}
