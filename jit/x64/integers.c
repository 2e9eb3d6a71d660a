/* The integer emitters that are too rare or too long to be inline. */
#include "jit/x64/emit.h"

void wt_x64_multiply_immediate(wt_asm *a, bool wide, wt_reg to, wt_operand left, int32_t factor)
{
    left = x64_first_operand(a, wide, left, wt_immediate(factor));
    wt_reg reg = wt_operand_tag(left);
    if (wt_is_register(left) && (factor == 2 || factor == 3 || factor == 5 || factor == 9))
        x64_op(a, X64_LEA | x64_width(wide), to,
               x64_indexed(reg, reg, (unsigned)__builtin_ctz((unsigned)factor - 1), 0));
    else
        x64_op_immediate(a, X64_IMUL_RMI | x64_width(wide), to, left, factor);
}

void wt_emit_shift(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                   wt_operand count)
{
    if (wt_shift_clobbers(a, op)) {
        wt_reg work = to == RCX || wt_operand_tag(count) == to ? WT_SCRATCH_REG : to;
        x64_load_int(a, wide, work, value);
        x64_load_int(a, false, RCX, count);
        x64_op(a, X64_GROUP_SHIFT_CL | x64_width(wide), x64_shift_for(op), wt_register(work));
        x64_load_int(a, wide, to, wt_register(work));
        return;
    }
    if (wt_is_memory(count) || (wt_is_immediate(value) && wt_operand_tag(count) == to)) {
        x64_load(a, false, WT_SCRATCH_REG, count);
        count = wt_register(WT_SCRATCH_REG);
    }
    if (wt_is_immediate(value)) {
        x64_load_immediate(a, wide, to, value);
        value = wt_register(to);
    }
    unsigned opcode = op == WT_SHL ? X64_SHLX : op == WT_SHR_S ? X64_SARX : X64_SHRX;
    x64_vex(a, opcode | x64_width(wide), to, wt_operand_tag(count), value);
}

static void clear(wt_asm *a, wt_reg reg)
{
    wt_emit_load(a, WT_I32, reg, wt_immediate(0));
}

/* idiv faults on the lowest number over -1, even for the remainder, so -1 is dealt with apart. */
static void divide_signed(wt_asm *a, const wt_division *division, wt_operand divisor)
{
    unsigned unary = X64_GROUP_UNARY | x64_width(division->wide);
    wt_label usual = wt_asm_new_label(a);
    wt_label done = wt_asm_new_label(a);
    wt_emit_jump_if(a, wt_emit_compare(a, WT_NOT_EQUAL, division->wide, divisor, wt_immediate(-1)),
                    usual);
    if (division->op == WT_DIV) {
        x64_op(a, unary, X64_NEG, wt_register(RAX));
        wt_emit_jump_if(a, X64_OVERFLOW, division->overflow);
    } else {
        clear(a, RDX);
    }
    wt_emit_jump(a, done);
    wt_asm_bind(a, usual);
    if (division->wide)
        x64_byte(a, X64_REX_W);
    x64_byte(a, X64_CDQ);
    x64_op(a, unary, X64_IDIV, divisor);
    wt_asm_bind(a, done);
}

void wt_emit_divide(wt_asm *a, const wt_division *division, wt_reg to, wt_operand left,
                    wt_operand right)
{
    bool wide = division->wide;
    if (!wt_is_register(right) || wt_operand_bit(right) & WT_DIVIDE_CLOBBERS) {
        x64_load_int(a, wide, WT_SCRATCH_REG, right);
        right = wt_register(WT_SCRATCH_REG);
    }
    wt_emit_jump_if(a, wt_emit_compare(a, WT_EQUAL, wide, right, wt_immediate(0)),
                    division->by_zero);
    x64_load_int(a, wide, RAX, left);
    if (division->sign == WT_SIGNED) {
        divide_signed(a, division, right);
    } else {
        clear(a, RDX);
        x64_op(a, X64_GROUP_UNARY | x64_width(wide), X64_DIV, right);
    }
    x64_load_int(a, wide, to, wt_register(division->op == WT_DIV ? RAX : RDX));
}

void wt_emit_multiply_high(wt_asm *a, wt_signedness sign, wt_operand value, uint64_t factor)
{
    x64_load_constant(a, RAX, factor);
    x64_op(a, X64_GROUP_UNARY | X64_W, sign == WT_SIGNED ? X64_IMUL : X64_MUL, value);
}

wt_condition wt_emit_test(wt_asm *a, bool wide, wt_operand left, wt_operand right)
{
    wt_swap(&left, &right, wt_is_immediate(left));
    left = x64_first_operand(a, wide, left, right);
    if (wt_is_immediate(right)) {
        bool is_byte = (uint32_t)wt_immediate_value(right) <= UINT8_MAX;
        x64_op(a, is_byte ? X64_GROUP_UNARY8 : X64_GROUP_UNARY | x64_width(wide), X64_TEST_MI,
               left);
        x64_bytes(a, right, is_byte ? 1 : 4);
    } else {
        wt_swap(&left, &right, wt_is_memory(left));
        x64_op(a, X64_TEST | x64_width(wide), wt_operand_tag(left), right);
    }
    return WT_NOT_EQUAL;
}

void wt_emit_select(wt_asm *a, wt_type type, wt_condition condition, wt_reg to, wt_operand if_true,
                    wt_operand if_false)
{
    /* One operand is loaded and the other may then replace it, which an immediate cannot. */
    if (wt_operand_tag(if_true) == to ||
        (wt_is_immediate(if_true) && wt_operand_tag(if_false) != to)) {
        wt_swap(&if_true, &if_false, true);
        condition = wt_negate(condition);
    }
    wt_emit_load_keeping_flags(a, type, to, if_false);
    if (wt_type_is_float(type)) {
        wt_label done = wt_asm_new_label(a);
        wt_emit_jump_if(a, wt_negate(condition), done);
        wt_x64_load_float(a, type, to, if_true);
        wt_asm_bind(a, done);
        return;
    }
    bool wide = wt_type_is_wide(type);
    if_true = x64_first_operand(a, wide, if_true, wt_register(to));
    x64_op(a, (X64_CMOV + condition) | x64_width(wide), to, if_true);
}

void wt_emit_sum_in_scratch(wt_asm *a, wt_reg index, uint64_t offset)
{
    if (offset <= INT32_MAX) {
        wt_emit_address_of(a, WT_SCRATCH_REG, wt_address(index, (int32_t)offset));
    } else {
        x64_load_constant(a, WT_SCRATCH_REG, offset);
        x64_alu_rm(a, X64_ADD, true, WT_SCRATCH_REG, wt_register(index));
    }
}
