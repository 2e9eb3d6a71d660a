#ifndef WT_JIT_COMPILE_TABLES_H
#define WT_JIT_COMPILE_TABLES_H

#include "jit/compile/compiler.h"

/* Emits the bounds check, and gives the element's address, for which it loads `base`. */
wt_operand wt_table_element(wt_compiler *c, uint32_t table, wt_reg index, wt_reg base,
                            wt_trap trap);

#endif
