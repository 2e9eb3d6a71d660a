/* Blocks and branches.
 *
 * Wherever paths merge, the last of the label's values is in the result register and the others
 * are in their spill slots. That is also how a call gives back its results. */
#ifndef WT_JIT_COMPILE_CONTROL_H
#define WT_JIT_COMPILE_CONTROL_H

#include "jit/compile/compiler.h"

/* Opens the block that is the function's body. */
void wt_begin_body(wt_compiler *c);

/* Called when a br comes next. State machines, and every function that Go compiles, set a local
 * to a constant and go back to a br_table on it. Such a br goes straight to the table's target. */
WT_INLINE void wt_note_set_before_branch(wt_compiler *c, wt_local_id local, wt_operand value)
{
    c->next_state.local = wt_is_immediate(value) ? local : 0;
    c->next_state.value = (uint32_t)wt_immediate_value(value);
}

/* Pushes values that are where a merge leaves them. */
void wt_push_merged(wt_compiler *c, const wt_type *types, uint32_t count);

#endif
