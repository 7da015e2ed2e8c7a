// input: 1 2 0 0 10 11 12 13
// expect: 1 2 0 0 10 97 12 13 11 198 98 12 77 11
// Each copy is read after its source, or the copy itself, has changed.
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint head[4]; uint source[20]; };
layout(std430, binding = 0) buffer Data { uint w[]; };
shared uint tile[20];

void main() {
  uint one = w[0], two = w[1];

  // Through another variable for the same buffer.
  uint a[20] = source;
  w[5] = 99;
  w[8] = a[one];

  // Late in a loop.
  uint b[20] = source, sum = 0;
  for (uint i = 0; i < two; ++i) {
    sum += b[one];
    w[5] = 98;
  }
  w[9] = sum;

  // By an atomic.
  uint c[20] = source;
  atomicAdd(w[5], -1);
  w[10] = c[one];

  // The second round copies less, and reads what the first left.
  uint d[20], last = 0;
  for (uint pass = 0; pass < two; ++pass) {
    for (uint i = 0; i < 3 - two * pass; ++i) d[i] = source[i];
    last = d[two];
  }
  w[11] = last;

  // The copy changes late in a loop.
  uint e[20] = source;
  for (uint i = 0; i < two; ++i) {
    last = e[one];
    e[1] = 77;
  }
  w[12] = last;

  // Workgroup memory, beyond a barrier.
  for (uint i = 0; i < 20; ++i) tile[i] = 10 + i;
  barrier();
  uint f[20] = tile;
  barrier();
  tile[one] = 0;
  w[13] = f[one] + tile[1];
}
