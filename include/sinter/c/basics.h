/* Errors, and what every other part uses. sinter.h states the rules that hold for all. */
#ifndef SINTER_C_BASICS_H
#define SINTER_C_BASICS_H

/* NOLINTBEGIN: the checks are for C++ */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SINTER_API __attribute__((visibility("default")))
#else
#define SINTER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
SINTER_API const char* sinter_version(void);

enum {
  /* The input is malformed, or past a documented limit. */
  SINTER_ERROR_INVALID_INPUT,
  /* The input may be valid, but uses something that Sinter cannot handle. Use it unchanged. */
  SINTER_ERROR_UNSUPPORTED,
  SINTER_ERROR_INVALID_OPTION,
  /* A fault in Sinter, or memory ran out. */
  SINTER_ERROR_INTERNAL
};

typedef struct SinterError {
  uint32_t kind; /* SINTER_ERROR_ */
  /* One line that names the cause. */
  const char* message;
} SinterError;

/* Takes NULL too. */
SINTER_API void sinter_free(const void* result);

typedef struct SinterOptional {
  bool has_value;
  uint32_t value;
} SinterOptional;

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
