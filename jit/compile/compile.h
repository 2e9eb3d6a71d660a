#ifndef WT_JIT_COMPILE_COMPILE_H
#define WT_JIT_COMPILE_COMPILE_H

#include "jit/module/module.h"

/* Validates and compiles a decoded module's functions, and seals its code. The code, and the
 * error if there is one, do not depend on the number of threads. */
WT_MUST_USE wt_error *wt_compile_module(wt_module *module);

#endif
