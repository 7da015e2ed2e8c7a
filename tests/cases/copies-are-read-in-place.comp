// input: 3 2 5 0 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49
// expect: 3 2 5 0 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 34 16 26 17 33 14 13 33
// leaves no: OpTypePointer Function
// Each function copies part of a buffer in another way, and reads one word of its copy.
#version 460
layout(local_size_x = 1) in;
struct Record { uint id; uint samples[19]; };
layout(std430, binding = 0) readonly buffer In { uint head[4]; Record records[2]; };
layout(std430, binding = 0) buffer Data { uint w[]; };

uint by_value(Record r, uint i) { return r.samples[i]; }

uint in_a_loop(uint first, uint i) {
  uint t[20];
  for (int j = 0; j < 20; ++j) t[j] = w[first + j];
  return t[i];
}

uint reversed(uint i) {
  uint t[19];
  for (uint j = 0; j <= 18; ++j) t[j] = records[0].samples[18 - j];
  return t[i];
}

uint up_to_a_bound(uint n, uint i) {
  uint t[20];
  for (uint j = 0; j < n; ++j) t[j] = w[8 + j];
  return t[i];
}

uint in_two_loops(uint i, uint k) {
  uint t[4][10];
  for (uint a = 0; a < 4; ++a)
    for (uint b = 0; b < 10; ++b) t[a][b] = w[4 + a * 10 + b];
  return t[i][k];
}

uint one_by_one(uint i) {
  uint t[4];
  t[2] = w[8]; t[0] = w[4]; t[3] = w[10]; t[1] = w[6];
  return t[i];
}

uint constructed(uint first, uint i) {
  uint t[3] = uint[](w[first], w[first + 1], w[first + 2]);
  return t[i];
}

struct Context { Record both[2]; uint scale; };
uint in_a_larger_struct(uint i, uint k) {
  Context c;
  c.both = records;
  c.scale = 1;
  return by_value(c.both[i], k) * c.scale;
}

void main() {
  uint three = w[0], two = w[1], five = w[2];
  uint results[8] = uint[](
      by_value(records[two - 1], three), in_a_loop(five, five), reversed(three),
      up_to_a_bound(five, three), in_two_loops(two, three), one_by_one(two),
      constructed(five, two), in_a_larger_struct(two - 1, two));
  w[44] = results[0]; w[45] = results[1]; w[46] = results[2]; w[47] = results[3];
  w[48] = results[4]; w[49] = results[5]; w[50] = results[6]; w[51] = results[7];
}
