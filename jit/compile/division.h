#ifndef WT_JIT_COMPILE_DIVISION_H
#define WT_JIT_COMPILE_DIVISION_H

#include "jit/compile/compiler.h"

/* `op` is WT_DIV or WT_REM. */
void wt_compile_division(wt_compiler *c, wt_type type, wt_binary_op op, wt_signedness sign);

#endif
