#include "../machine.h"

enum {
    WORD_LOG = 3,
    PUSH_BYTES = 16 /* sp must stay aligned */
};

const wt_reg argument_reg = X0, value_reg = X0;

void emit_constant(wt_asm *a, uint64_t value)
{
    wt_a64_load_constant(a, true, X0, value);
}

void emit_load(wt_asm *a, wt_operand from)
{
    a64_load(a, true, X0, from);
}

void emit_store_argument(wt_asm *a, wt_operand to)
{
    a64_store(a, true, to, X0);
}

void emit_push(wt_asm *a)
{
    a64_access_moving_sp(a, A64_STR, WORD_LOG, X0, -PUSH_BYTES);
}

void emit_arithmetic(wt_asm *a, char operation)
{
    uint32_t instruction = operation == '+' ? A64_ADD : operation == '-' ? A64_SUB : A64_UDIV;
    a64_access_moving_sp(a, A64_LDR, WORD_LOG, X1, PUSH_BYTES);
    a64_op(a, instruction | A64_WIDE, X0, X1, X0);
}

void emit_jump_if_zero(wt_asm *a, wt_label target)
{
    a64_refer_to(a, A64_FIX_CONDITIONAL, A64_CBZ | A64_WIDE | X0, target);
}

void emit_call(wt_asm *a, uint32_t range)
{
    wt_emit_call_range(a, range);
}

void emit_call_from_host(wt_asm *a)
{
    a64_op(a, A64_BLR, 0, X1, 0);
}
