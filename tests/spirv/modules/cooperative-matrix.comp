#version 460
// needs: 2024
// has: OpCooperativeMatrixMulAddKHR
// lacks: OpFunctionCall
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { int steps; float16_t cells[]; };
#define MATRIX(use) coopmat<float16_t, gl_ScopeSubgroup, 16, 16, use>

MATRIX(gl_MatrixUseA) load(int at) {
  MATRIX(gl_MatrixUseA) a;
  coopMatLoad(a, cells, at, 16, gl_CooperativeMatrixLayoutRowMajor);
  return a;
}

void main() {
  MATRIX(gl_MatrixUseB) b = MATRIX(gl_MatrixUseB)(1.0);
  MATRIX(gl_MatrixUseAccumulator) sum = MATRIX(gl_MatrixUseAccumulator)(0.0);
  b[1] = b[3] + float16_t(2);
  for (int i = 0; i < steps; ++i) sum = coopMatMulAdd(load(i), b, sum);
  for (int i = 0; i < sum.length(); ++i) sum[i] += 1.0hf;
  if (steps > 2) sum = sum * float16_t(1) + sum;
  coopMatStore(sum, cells, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
