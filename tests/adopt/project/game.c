/* Passes its embedded shader through Sinter to stdout. */
#include <sinter/sinter.h>
#include <stdio.h>

#include "scale.comp.spv.h"

int main(void) {
  SinterModule* module = NULL;
  const SinterBinary* binary = NULL;
  if (sinter_module_read(scale_comp_spv, sizeof scale_comp_spv, &module) != NULL) return 1;
  if (sinter_module_write(module, &binary) != NULL) return 1;
  fwrite(binary->words, 4, binary->word_count, stdout);
  sinter_free(binary);
  sinter_module_destroy(module);
  return 0;
}
