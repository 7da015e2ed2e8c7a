/* Preloaded into piglit's tester, this builds the SPIR-V in $SINTER_MODULE in place of a source. */
#include <stdio.h>
#include <stdlib.h>

void* clCreateProgramWithIL(void* context, const void* il, size_t length, int* error);

void* clCreateProgramWithSource(void* context, unsigned count, const char** sources,
                                const size_t* lengths, int* error) {
  static char module[1 << 24];
  FILE* file = fopen(getenv("SINTER_MODULE"), "rb");
  if (file == NULL) abort();
  const size_t length = fread(module, 1, sizeof module, file);
  fclose(file);
  return clCreateProgramWithIL(context, module, length, error);
}
