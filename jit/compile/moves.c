#include "jit/compile/moves.h"

#include "jit/arch/emit.h"

/* Only cycles are left, so every source is a register. */
WT_COLD static void break_cycle(wt_moves *moves, wt_asm *a)
{
    struct wt_move *move = &moves->items[0];
    wt_reg scratch = wt_type_is_float(move->type) ? WT_FLOAT_SCRATCH_REG : WT_SCRATCH_REG;
    wt_emit_load(a, move->type, scratch, move->from);
    move->from = wt_register(scratch);
}

void wt_moves_emit(wt_moves *moves, wt_asm *a)
{
    while (moves->count) {
        wt_regset needed = 0;
        for (unsigned i = 0; i < moves->count; i++)
            needed |= wt_operand_bit(moves->items[i].from);

        unsigned blocked = 0;
        for (unsigned i = 0; i < moves->count; i++) {
            struct wt_move move = moves->items[i];
            if (needed & WT_REG_BIT(move.to))
                moves->items[blocked++] = move;
            else
                wt_emit_load(a, move.type, move.to, move.from);
        }
        if (blocked == moves->count)
            break_cycle(moves, a);
        moves->count = blocked;
    }
}
