/* Moves into registers that take effect all at once, as for a call's arguments. */
#ifndef WT_JIT_COMPILE_MOVES_H
#define WT_JIT_COMPILE_MOVES_H

#include "frames/assembler.h"
#include "jit/compile/abi.h"

/* Set `count` to 0 to begin. No register is a target twice, and no address involves a target. */
typedef struct wt_moves {
    unsigned count;
    struct wt_move {
        wt_operand from;
        wt_type type;
        wt_reg to;
    } items[WT_REG_COUNT];
} wt_moves;

WT_INLINE void wt_moves_add(wt_moves *moves, wt_type type, wt_reg to, wt_operand from)
{
    moves->items[moves->count] = (struct wt_move){from, type, to};
    moves->count += wt_operand_tag(from) != to;
}

void wt_moves_emit(wt_moves *moves, wt_asm *a);

#endif
