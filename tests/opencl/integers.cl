/*!
[config]
name: Integers, vectors and control flow

[test]
name: integers
kernel_name: integers
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer int[16] 7 7 0 1 127 44 36 84 4 15 3 255 2 5 7 20
arg_in: 1 buffer int[4] -2 -2147483648 1 300
!*/

// The comparison is on the signed, widened value, in each copy of the unrolled loop.
static int widened_below_one(int first) {
  int mask = 0;
  for (int i = 0; i < 4; ++i) {
    const int x = first + i;
    if ((long)x < 1) mask |= 1 << i;
  }
  return mask;
}

// It has two ways in.
static int irreducible(int n, int skips) {
  int sum = 0;
  if (skips) goto middle;
  while (n > 0) {
    sum += 2;
  middle:
    sum += 1;
    --n;
  }
  return sum;
}

// Several cases lead straight to one phi.
static int shared_cases(int n, global int* counter) {
  int chosen = 5;
  switch (n) {
    case 1:
    case 3: break;
    case 2: chosen = *counter = 7;
    case 4:
    case 5: chosen += *counter += 2; break;
    default: chosen = *counter = 9;
  }
  return chosen;
}

kernel void integers(global int* out, global const int* in) {
  out[0] = widened_below_one(in[0]);
  out[1] = widened_below_one(-2);
  out[2] = widened_below_one(in[2]);
  out[3] = (long)in[1] < 1;
  out[4] = convert_char_sat(300);
  out[5] = (uchar)in[3];

  const int8 eight = (int8)(in[2], 2, 3, 4, 5, 6, 7, 8);
  const int4 halves = eight.lo + eight.hi;
  out[6] = halves.x + halves.y + halves.z + halves.w;
  const uchar16 sixteen = (uchar16)((uchar)in[3]) + (uchar16)(40);
  out[7] = sixteen.sf;
  int3 three = (int3)(in[2], 2, 0);
  three.z = three.x + three.y;
  const int4 joined = (int4)(three.zy, in[2], three.x);
  out[8] = joined.x + joined.w;

  out[9] = irreducible(5, !in[2]);
  int found = -1;
  for (int row = 0; row < in[3]; ++row) {
    for (int column = 0; column < row; ++column) {
      if (row * column == 6) {
        found = row;
        goto done;
      }
    }
  }
done:
  out[10] = found;
  out[11] = (uint)in[0] >> 8 & 255;

  out[12] = 0;
  out[13] = shared_cases(in[2], out + 12);
  out[14] = shared_cases(in[2] + 4, out + 12);
  // Clang copies the constant part from a global in the private address space.
  const struct {
    int index;
    int tens[6];
  } table = {in[2], {10, 20, 30, 40, 50, 60}};
  out[15] = table.tens[table.index];
}
