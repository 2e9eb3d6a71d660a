/* Table jumps and stack arguments. */
#include "jit/x64/emit.h"

void wt_emit_table_jump(wt_asm *a, wt_label table, wt_reg index, wt_reg spare)
{
    x64_load_label(a, WT_SCRATCH_REG, table);
    x64_op(a, X64_MOVSXD, spare, x64_indexed(WT_SCRATCH_REG, index, 2, 0));
    x64_alu_rm(a, X64_ADD, true, spare, wt_register(WT_SCRATCH_REG));
    x64_op(a, X64_GROUP_BRANCH, X64_JMP, wt_register(spare));
}

void wt_emit_grow_stack(wt_asm *a, uint32_t bytes)
{
    if (bytes)
        x64_alu_mi(a, X64_SUB, true, wt_register(RSP), (int32_t)bytes);
}

void wt_emit_push_argument(wt_asm *a, wt_type type, wt_operand value)
{
    if (wt_type_is_float(type)) {
        wt_emit_grow_stack(a, WT_MAX(wt_type_bytes(type), WT_STACK_UNIT_BYTES));
        wt_emit_store(a, type, wt_stack_slot(0), value);
    } else if (wt_is_immediate(value)) {
        x64_push_immediate(a, wt_immediate_value(value));
    } else if (wt_is_memory(value)) {
        /* Pushing eight bytes of a four-byte slot would stall behind the store to it. */
        x64_load(a, wt_type_is_wide(type), WT_SCRATCH_REG, value);
        x64_push(a, WT_SCRATCH_REG);
    } else {
        x64_push(a, wt_operand_tag(value));
    }
}

void wt_emit_pop_result(wt_asm *a, wt_type type, wt_operand to)
{
    if (type == WT_V128) {
        wt_emit_store(a, type, to, wt_stack_slot(0));
        x64_alu_mi(a, X64_ADD, true, wt_register(RSP), (int32_t)wt_type_bytes(type));
    } else {
        x64_op(a, X64_POP_M, 0, to);
    }
}
