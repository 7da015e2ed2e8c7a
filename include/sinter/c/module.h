/* Reading and writing modules. */
#ifndef SINTER_C_MODULE_H
#define SINTER_C_MODULE_H

#include "sinter/c/basics.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

/* A shader module in Sinter's IR. */
typedef struct SinterModule SinterModule;

typedef struct SinterBinary {
  const uint32_t* words;
  size_t word_count;
} SinterBinary;

typedef struct SinterText {
  /* It ends in a zero byte, which `length` does not count. */
  const char* text;
  size_t length;
} SinterText;

/* Reads up to 64 MiB of SPIR-V, of either byte order and any alignment. */
SINTER_API const SinterError* sinter_module_read(const void* spirv, size_t bytes,
                                                 SinterModule** module);
/* Reads the text that sinter_module_print gives. */
SINTER_API const SinterError* sinter_module_parse(const char* text, size_t length,
                                                  SinterModule** module);
/* For variants: read and optimise a shader once, and then copy it on any number of threads. */
SINTER_API const SinterError* sinter_module_copy(const SinterModule* module, SinterModule** copy);
/* Not const: exits that SPIR-V cannot spell are first rewritten in place. */
SINTER_API const SinterError* sinter_module_write(SinterModule* module,
                                                  const SinterBinary** binary);
SINTER_API const SinterError* sinter_module_print(const SinterModule* module,
                                                  const SinterText** text);
/* Takes NULL too. */
SINTER_API void sinter_module_destroy(SinterModule* module);

/* Removes every other entry point, as linking and lowering require. If there is none of this name
 * and ExecutionModel, the module is as it was. */
SINTER_API const SinterError* sinter_select_entry_point(SinterModule* module, const char* name,
                                                        uint32_t execution_model);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
