/* Blocks and branches.
 *
 * Wherever paths merge, the last of the label's values is in the result register and the others
 * are in their spill slots. That is also how a call gives back its results. */
#ifndef WT_JIT_COMPILE_CONTROL_H
#define WT_JIT_COMPILE_CONTROL_H

#include "jit/compile/compiler.h"

/* Opens the block that is the function's body. */
void wt_begin_body(wt_compiler *c);

/* Pushes values that are where a merge leaves them. */
void wt_push_merged(wt_compiler *c, const wt_type *types, uint32_t count);

#endif
