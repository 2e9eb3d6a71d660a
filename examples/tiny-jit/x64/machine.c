#include "../machine.h"

const wt_reg argument_reg = RDI, value_reg = RAX;

void emit_constant(wt_asm *a, uint64_t value)
{
    x64_load_constant(a, RAX, value);
}

void emit_load(wt_asm *a, wt_operand from)
{
    x64_load(a, true, RAX, from);
}

void emit_store_argument(wt_asm *a, wt_operand to)
{
    x64_store(a, true, to, RDI);
}

void emit_push(wt_asm *a)
{
    x64_push(a, RAX);
}

void emit_arithmetic(wt_asm *a, char operation)
{
    x64_load(a, true, RCX, wt_register(RAX));
    x64_pop(a, RAX);
    if (operation == '/') {
        x64_load_constant(a, RDX, 0);
        x64_op(a, X64_GROUP_UNARY | X64_W, X64_DIV, wt_register(RCX));
    } else {
        x64_alu_rm(a, operation == '+' ? X64_ADD : X64_SUB, true, RAX, wt_register(RCX));
    }
}

void emit_jump_if_zero(wt_asm *a, wt_label target)
{
    x64_op(a, X64_TEST | X64_W, RAX, wt_register(RAX));
    wt_emit_jump_if(a, WT_EQUAL, target);
}

void emit_call(wt_asm *a, uint32_t range)
{
    x64_load(a, true, RDI, wt_register(RAX));
    wt_emit_call_range(a, range);
}

void emit_call_from_host(wt_asm *a)
{
    x64_op(a, X64_GROUP_BRANCH, X64_CALL, wt_register(RSI));
}
