/* Where locals live. The most used get a register for the whole function, and a loop may trade
 * some of those for the ones that it uses more. */
#ifndef WT_JIT_COMPILE_HOMES_H
#define WT_JIT_COMPILE_HOMES_H

#include "jit/compile/compiler.h"

/* Reads the declarations, scans the code, and gives each local that it uses a home. */
void wt_homes_begin_function(wt_compiler *c);

/* Emits into `prologue` the code that fills those homes, and forgets the function's locals. */
void wt_homes_end_function(wt_compiler *c);

/* Gives the region for the loop that begins here, which may be the current one. */
uint32_t wt_homes_choose_for_loop(wt_compiler *c);

/* Emits the moves between two regions, which leave WT_OPERAND_REGS alone. */
void wt_homes_emit_transfer(wt_compiler *c, uint32_t from, uint32_t to);

/* Emits them from the current region, and makes the other current. */
void wt_homes_enter(wt_compiler *c, uint32_t region);

/* The homes that a call destroys. Their locals go to their slots and back. */
WT_INLINE wt_regset wt_exposed_homes(const wt_compiler *c)
{
    return WT_SHARED_REGS & ~c->temps;
}

void wt_homes_save(wt_compiler *c, wt_regset homes);
void wt_homes_restore(wt_compiler *c, wt_regset homes);

#endif
