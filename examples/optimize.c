/* Optimises a shader with the C API:  optimize IN.spv OUT.spv */
#include <sinter/sinter.h>
#include <stdio.h>
#include <stdlib.h>

static void check(const SinterError* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", error->message);
  sinter_free(error);
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  static char input[1 << 24];
  FILE* file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return EXIT_FAILURE;
  const size_t bytes = fread(input, 1, sizeof input, file);
  if (fclose(file) != 0 || bytes == sizeof input) return EXIT_FAILURE;

  const SinterOptions options = {.struct_size = sizeof options, .strip_debug = true};
  SinterModule* module = NULL;
  const SinterBinary* output = NULL;
  check(sinter_module_read(input, bytes, &module));
  check(sinter_optimize(module, &options));
  check(sinter_module_write(module, &output));
  sinter_module_destroy(module);

  printf("Sinter %s: %zu to %zu bytes\n", sinter_version(), bytes, 4 * output->word_count);
  file = fopen(argv[2], "wb");
  const bool written =
      file != NULL && fwrite(output->words, 4, output->word_count, file) == output->word_count;
  sinter_free(output);
  return written && fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
