/* Bit counts, extensions, the other unary operations, and conversions. */
#include "jit/arm64/floats.h"
#include "jit/arm64/vectors.h"

static void count_ones(wt_asm *a, bool wide, wt_reg to, wt_reg value)
{
    a64_op(a, A64_FMOV_FROM_INT | (wide ? A64_WIDE | A64_DOUBLE : 0), V30, value, 0);
    a64_op(a, A64_V_CNT, V30, V30, 0);
    a64_op(a, A64_V_ADDV, V30, V30, 0);
    a64_op(a, A64_FMOV_TO_INT, to, V30, 0);
}

static void jump_if_float(wt_asm *a, wt_type type, wt_reg value, wt_condition condition,
                          double bound, wt_label target)
{
    wt_value limit = type == WT_F32 ? (wt_value){.f32 = (float)bound} : (wt_value){.f64 = bound};
    wt_emit_constant(a, type, V31, (int64_t)wt_bits_for(type, limit.v128));
    a64_jump_if(a, wt_emit_float_compare(a, condition, type, wt_register(value), wt_register(V31)),
                target);
}

/* The machine saturates. No float is the highest 64-bit integer, so that result is an overflow. */
void wt_emit_truncate(wt_asm *a, wt_signedness sign, wt_type to_type, wt_type from_type, wt_reg to,
                      wt_reg value, wt_label is_nan, wt_label overflow)
{
    uint32_t precision = a64_precision(from_type);
    a64_op(a, A64_FCMP | precision, 0, value, value);
    a64_jump_if(a, A64_OVERFLOW, is_nan);
    if (to_type == WT_I32) {
        a64_op(a, A64_FCVTZS | A64_WIDE | precision, to, value, 0);
        a64_op(a, A64_CMP | A64_WIDE | (sign == WT_SIGNED ? A64_SXTW : A64_UXTW), ZR, to, to);
        a64_jump_if(a, WT_NOT_EQUAL, overflow);
        if (sign == WT_SIGNED)
            a64_move(a, false, to, to);
        return;
    }
    a64_op(a, (sign == WT_SIGNED ? A64_FCVTZS : A64_FCVTZU) | A64_WIDE | precision, to, value, 0);
    a64_add_immediate(a, A64_CMP_IMMEDIATE | A64_WIDE, ZR, to, -1);
    a64_jump_if(a, sign == WT_SIGNED ? A64_OVERFLOW : WT_EQUAL, overflow);
    if (sign == WT_SIGNED)
        jump_if_float(a, from_type, value, WT_LESS, (double)INT64_MIN, overflow);
    else
        jump_if_float(a, from_type, value, WT_LESS_EQUAL, -1, overflow);
}

void wt_emit_unary(wt_asm *a, wt_unary_op op, wt_type to_type, wt_type from_type, wt_reg to,
                   wt_reg value)
{
    static const uint32_t instructions[] = {
        [WT_ABS] = A64_FABS,          [WT_NEG] = A64_FNEG,         [WT_SQRT] = A64_FSQRT,
        [WT_NEAREST] = A64_FRINTN,    [WT_FLOOR] = A64_FRINTM,     [WT_CEIL] = A64_FRINTP,
        [WT_TRUNC] = A64_FRINTZ,      [WT_CONVERT_S] = A64_SCVTF,  [WT_CONVERT_U] = A64_UCVTF,
        [WT_SATURATE_S] = A64_FCVTZS, [WT_SATURATE_U] = A64_FCVTZU};
    bool wide = wt_type_is_wide(to_type);
    /* Each has at most one integer type, and one float type that it must name. */
    uint32_t sizes = a64_width(to_type == WT_I64 || from_type == WT_I64) |
                     a64_precision(wt_type_is_float(from_type) ? from_type : to_type);
    switch (op) {
    case WT_CLZ:
        a64_op(a, A64_CLZ | sizes, to, value, 0);
        break;
    case WT_CTZ:
        a64_op(a, A64_RBIT | sizes, to, value, 0);
        a64_op(a, A64_CLZ | sizes, to, to, 0);
        break;
    case WT_POPCNT:
        count_ones(a, wide, to, value);
        break;
    case WT_EXTEND8 ... WT_EXTEND32:
        a64_move_bits(a, A64_SBFM, wide, to, value, 0, (8U << (op - WT_EXTEND8)) - 1);
        break;
    case WT_RESIZE:
        a64_op(a, (wide ? A64_FCVT_TO_DOUBLE : A64_FCVT_TO_SINGLE) | sizes, to, value, 0);
        break;
    case WT_REINTERPRET:
        a64_op(a, (wt_type_is_float(to_type) ? A64_FMOV_FROM_INT : A64_FMOV_TO_INT) | sizes, to,
               value, 0);
        break;
    default:
        a64_op(a, instructions[op] | sizes, to, value, 0);
    }
}
