/* The integer emitters that are too rare or too long to be inline. */
#include "jit/arm64/floats.h"

void wt_a64_logical_immediate(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg from,
                              int32_t value)
{
    bool wide = instruction & A64_WIDE;
    uint32_t pattern = wt_a64_bit_pattern(wide, (uint64_t)(int64_t)value);
    if (pattern)
        a64_op(a, instruction ^ pattern, to, from, 0);
    else if (value == -1)
        a64_op(a, instruction | A64_NOT_SECOND, to, from, ZR);
    else
        a64_op(a, instruction, to, from, a64_source_or_zero(a, wide, wt_immediate(value), X17));
}

static bool is_power_of_two(int64_t value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

void wt_a64_multiply_immediate(wt_asm *a, bool wide, wt_reg to, wt_reg from, int32_t factor)
{
    if (is_power_of_two(factor))
        wt_emit_shift_by(a, WT_SHL, wide, to, wt_register(from),
                         (unsigned)__builtin_ctz((unsigned)factor));
    else if (is_power_of_two((int64_t)factor - 1))
        a64_op(a, A64_ADD | a64_width(wide) | (unsigned)__builtin_ctz((unsigned)factor - 1) << 10,
               to, from, from);
    else
        a64_op(a, A64_MUL | a64_width(wide), to, from,
               a64_source(a, wide, wt_immediate(factor), X17));
}

void wt_emit_shift(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                   wt_operand count)
{
    wt_reg from = a64_source(a, wide, value, X16);
    wt_reg by = a64_source(a, false, count, X17);
    if (op == WT_ROTL) {
        a64_op(a, A64_SUB, X17, ZR, by);
        by = X17;
    }
    a64_op(a, a64_instruction_for(op) | a64_width(wide), to, from, by);
}

void wt_emit_divide(wt_asm *a, const wt_division *division, wt_reg to, wt_operand left,
                    wt_operand right)
{
    uint32_t width = a64_width(division->wide);
    uint32_t divide = (division->sign == WT_SIGNED ? A64_SDIV : A64_UDIV) | width;
    wt_reg dividend = a64_source(a, division->wide, left, X16);
    wt_reg divisor = a64_source(a, division->wide, right, X17);
    a64_refer_to(a, A64_FIX_CONDITIONAL, A64_CBZ | width | divisor, division->by_zero);
    if (division->op == WT_REM) {
        a64_op(a, divide, WT_SCRATCH_REG, dividend, divisor);
        a64_op(a, A64_MSUB | width | dividend << 10, to, WT_SCRATCH_REG, divisor);
        return;
    }
    if (division->sign == WT_SIGNED) {
        /* If the divisor is -1, take 1 from the dividend, which overflows only for the lowest. */
        a64_add_immediate(a, A64_CMP_IMMEDIATE | width, ZR, divisor, -1);
        a64_op(a, A64_CCMP_IMMEDIATE | width | WT_EQUAL << 12, 0, dividend, 1);
        a64_jump_if(a, A64_OVERFLOW, division->overflow);
    }
    a64_op(a, divide, to, dividend, divisor);
}

void wt_emit_multiply_high(wt_asm *a, wt_signedness sign, wt_operand value, uint64_t factor)
{
    wt_a64_load_constant(a, true, X17, factor);
    a64_op(a, sign == WT_SIGNED ? A64_SMULH : A64_UMULH, WT_HIGH_PRODUCT_REG, wt_operand_tag(value),
           X17);
}

wt_condition wt_emit_test(wt_asm *a, bool wide, wt_operand left, wt_operand right)
{
    wt_swap(&left, &right, wt_is_immediate(left));
    wt_reg first = a64_source(a, wide, left, X16);
    if (wt_is_immediate(right))
        wt_a64_logical_immediate(a, A64_TST | a64_width(wide), ZR, first,
                                 wt_immediate_value(right));
    else
        a64_op(a, A64_TST | a64_width(wide), ZR, first, a64_source(a, wide, right, X17));
    return WT_NOT_EQUAL;
}

void wt_emit_select(wt_asm *a, wt_type type, wt_condition condition, wt_reg to, wt_operand if_true,
                    wt_operand if_false)
{
    if (wt_type_is_float(type)) {
        wt_a64_select_float(a, type, condition, to, if_true, if_false);
        return;
    }
    bool wide = wt_type_is_wide(type);
    if (if_true == wt_immediate(1)) {
        wt_swap(&if_true, &if_false, true);
        condition = wt_negate(condition);
    }
    bool is_one = if_false == wt_immediate(1);
    wt_reg first = a64_source_or_zero(a, wide, if_true, X16);
    wt_reg second = is_one ? ZR : a64_source_or_zero(a, wide, if_false, X17);
    a64_op(a, (is_one ? A64_CSINC : A64_CSEL) | a64_width(wide) | condition << 12, to, first,
           second);
}

void wt_emit_sum_in_scratch(wt_asm *a, wt_reg index, uint64_t offset)
{
    a64_offset(a, WT_SCRATCH_REG, index, (int64_t)offset);
}
