/*!
[config]
name: Floats keep their bits

[test]
name: floats
kernel_name: floats
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer int[9] 1 0 1 1 3 2 16777218 0 2
arg_in: 1 buffer float[4] inf -0.0 16777216.0 2.25
!*/

kernel void floats(global int* out, global const float* in) {
  float zero = 0.0f;
  float one = 1.0f;
  float tiny = as_float(1);
  float half_way = 2.5f;
  int odd = 16777217;
  out[0] = isnan(in[0] * zero);
  out[1] = as_int(in[1] + zero);
  out[2] = (in[2] + one) + one == in[2];
  out[3] = as_int(tiny * one);
  out[4] = convert_int_rtp(half_way);
  out[5] = convert_int_rte(half_way);
  out[6] = convert_float_rtp(odd);
  out[7] = as_int(zero - zero * in[3]);
  out[8] = in[3];
}
