/* Sinter's C API, in C99. Its parts are in c/, sinter.hpp is a C++ header over it, and
 * docs/library.md is the guide.
 *
 * Errors. A function that can fail returns NULL, or else an error to pass to sinter_free. It then
 * sets its results to NULL, and the modules that it was to change can only be destroyed.
 *
 * Memory. Each result that is const is freed by sinter_free, with all that it points to. Sinter
 * keeps no pointer that it is given once the call has returned.
 *
 * Growth. A struct that starts with `struct_size` may gain members, whose default is zero, so start
 * it as `SinterOptions options = {sizeof options};`. So may one that Sinter returns a pointer to,
 * so reach it only through that pointer. No other struct ever changes.
 *
 * Threads. There is no mutable global state. Threads may work on different objects at once, and may
 * share one among calls that take it as const.
 *
 * A uint32_t whose comment names an enumeration of Vulkan or SPIR-V, or a prefix of this API's,
 * holds those values. Later releases may add more.
 */
#ifndef SINTER_SINTER_H
#define SINTER_SINTER_H

#include "sinter/c/basics.h"
#include "sinter/c/bindings.h"
#include "sinter/c/duty.h"
#include "sinter/c/link.h"
#include "sinter/c/module.h"
#include "sinter/c/optimize.h"
#include "sinter/c/pass.h"
#include "sinter/c/pipeline.h"
#include "sinter/c/preamble.h"
#include "sinter/c/reflection.h"
#include "sinter/c/state.h"
#include "sinter/c/values.h"

#endif
