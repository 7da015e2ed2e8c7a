/*!
[config]
name: Pointers alias, and addresses escape
# standard: CL2.0

[test]
name: pointers
kernel_name: pointers
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer int[18] 2 5 7 30 9 1065353216 4 13 40 11 6 8 3 12 5 5 9 2
arg_in: 1 buffer int[2] 1 2
!*/

typedef struct {
  int first;
  int rest[3];
} Row;

typedef struct {
  int* place;
} Holder;

constant int kTable[4] = {10, 20, 30, 40};

static void set(int* place, int value) { *place = value; }

__attribute__((noinline)) static void set_held(Holder holder) { *holder.place = 7; }

static int spoil(Row row) {
  row.first = 0;
  return row.rest[0];
}

kernel void pointers(global int* out, global const int* in) {
  global int* same = out + in[0] - 1;
  out[0] = 1;
  *same = 2;
  const int seen = out[0];
  out[0] = seen;

  int a = 1;
  int b = 2;
  *(in[0] ? &a : &b) = 3;
  out[1] = a + b;

  int held = 0;
  const Holder holder = {&held};
  held = 1;
  set_held(holder);
  out[2] = held;

  // The address of one element reaches the others.
  int array[4] = {10, 20, 30, 40};
  private int* element = &array[0];
  out[3] = element[in[1]];
  int grid[2][2] = {{1, 2}, {3, 4}};
  (&grid[0][0])[in[1] + 1] = 9;
  out[4] = grid[1][1];

  float number = in[0];
  out[5] = *(private int*)&number;
  int bytes = 0;
  ((private char*)&bytes)[0] = 4;
  out[6] = bytes;

  Row row = {6, {7, 8, 9}};
  const int copied = spoil(row);
  out[7] = row.first + copied;
  out[8] = kTable[in[1] + 1];

  int set_generically = 0;
  set(&set_generically, 11);
  out[9] = set_generically;
  int by_number = 0;
  const size_t address = (size_t)&by_number;
  by_number = 1;
  *(private int*)address = 6;
  out[10] = by_number;

  int* anywhere = in[0] ? (int*)(out + 11) : (int*)&a;
  out[11] = 1;
  *anywhere = 8;
  const int again = out[11];
  out[11] = again;

  int count = 0;
  for (private int* at = array; at != array + 3; ++at) count += *at != 0;
  out[12] = count;
  int2 pair = 0;
  vstore2((int2)(5, 7), 0, (private int*)&pair);
  out[13] = pair.x + pair.y;

  // So does the address of a lane.
  const int beyond = in[1];
  int2 pairs[2] = {(int2)(0, in[0]), (int2)(in[1], 3)};
  out[17] = ((private int*)pairs)[beyond];
  global int2* vectors = (global int2*)out + 7;
  ((global int*)vectors)[beyond] = 9;
  *vectors = 5;
}
