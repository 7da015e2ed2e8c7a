/*!
[config]
name: Barriers order local memory, also from within a function

[test]
name: barriers
kernel_name: barriers
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[8] 10 10 10 10 4 1 2 3
arg_in: 1 buffer int[4] 1 2 3 4
!*/

__attribute__((noinline)) static void wait_for_all(void) { barrier(CLK_LOCAL_MEM_FENCE); }

kernel void barriers(global int* out, global const int* in) {
  local int shared[4];
  const size_t own = get_local_id(0);
  shared[own] = in[own];
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) shared[own] += shared[own + step];
  }
  wait_for_all();
  out[own] = shared[0];
  wait_for_all();
  shared[own] = 0;
  wait_for_all();
  shared[(own + 1) % 4] = in[own];
  wait_for_all();
  out[4 + own] = shared[own];
}
