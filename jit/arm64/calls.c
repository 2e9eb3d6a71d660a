/* Table jumps and stack arguments. */
#include "jit/arm64/emit.h"

void wt_emit_table_jump(wt_asm *a, wt_label table, wt_reg index, wt_reg spare)
{
    a64_refer_to(a, A64_FIX_ADDRESS, A64_ADR | X16, table);
    a64_access(a, A64_LDRS_64, 2, spare, a64_indexed(X16, index) | A64_SCALED);
    a64_op(a, A64_ADD | A64_WIDE, X16, X16, spare);
    a64_op(a, A64_BR, 0, X16, 0);
}

void wt_emit_grow_stack(wt_asm *a, uint32_t bytes)
{
    if (bytes)
        a64_offset(a, SP, SP, -(int64_t)bytes);
}

void wt_emit_push_argument(wt_asm *a, wt_type type, wt_operand value)
{
    a64_storable from = a64_prepare_store(a, type, value);
    a64_access_moving_sp(a, from.instruction, a64_log_bytes(type), from.reg, -WT_STACK_UNIT_BYTES);
}

void wt_emit_pop_result(wt_asm *a, wt_type type, wt_operand to)
{
    a64_access_moving_sp(a, A64_LDR_FLOAT, a64_log_bytes(type), V30, WT_STACK_UNIT_BYTES);
    a64_access(a, A64_STR_FLOAT, a64_log_bytes(type), V30, to);
}
